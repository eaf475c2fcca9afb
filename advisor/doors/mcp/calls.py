"""Answer one tool call. This runs in a thread, and knows nothing of the protocol."""

from dataclasses import asdict
from datetime import datetime

from advisor.core import moments, plain
from advisor.core.errors import cancelled
from advisor.core.records import Json
from advisor.doors.availability import Available, Unavailable
from advisor.doors.mcp import brief, tools, workspaces
from advisor.doors.mcp.call import Call
from advisor.doors.mcp.tools import Given
from advisor.engine import failures
from advisor.engine.envelope import Envelope
from advisor.jobs import background, history, results, running
from advisor.jobs.request import Request
from advisor.kinds import registry
from advisor.store.consultations import Scope
from advisor.system import config


def answer(name: str, arguments: Json, call: Call) -> Json:
    try:
        tool = tools.named(name)
        given = tool.checked(arguments)
        if tool.kind:
            return _consult(tool.kind, given, call)
        return _WITHOUT_A_MODEL[name](given, call)
    except Exception as error:
        if name == "preflight":
            return asdict(Unavailable.because(error))
        return brief.of(Envelope.refusal(failures.describe(error), kind=None))


def _consult(kind: str, given: Given, call: Call) -> Json:
    seating = given.read(tools.Seating)
    mode = given.read(tools.Mode)
    settings = config.load()
    request = Request(
        kind=kind,
        arguments=given.read(registry.get(kind).arguments),
        folder=str(workspaces.for_consulting(call.origin, seating.workspace, settings).folder),
        seat=settings.picked(seating.tier, seating.preset),
        parent=call.origin.parent,
    )
    if mode.dry_run:
        return running.preview(request).to_json()
    if call.withdrawn.is_set():
        raise cancelled()
    if mode.background:
        return brief.of(background.start(request))
    envelope = background.attend(
        request, call.patience, call.progress, withdrawn=call.withdrawn, closed=call.closed
    )
    return _handed_over(envelope, call)


def _preflight(_given: Given, call: Call) -> Json:
    settings = config.load()
    available = Available.to(call.origin.parent, settings)
    return asdict(available) | {"settings_revision": settings.revision}


def _result(given: Given, call: Call) -> Json:
    arguments = given.read(tools.Result)
    workspace = workspaces.for_history(call.origin)
    wait = min(arguments.wait, call.patience)
    return _handed_over(results.fetch(arguments.id, workspace, wait, call.watch), call)


def _cancel(given: Given, call: Call) -> Json:
    identifier = given.read(tools.Cancel).id
    return brief.of(results.cancel(identifier, workspaces.for_history(call.origin)))


def _history(given: Given, call: Call) -> Json:
    arguments = given.read(tools.History)
    workspace = None if arguments.all else workspaces.for_history(call.origin)
    now = datetime.now().astimezone()
    since = moments.parse(arguments.since, now) if arguments.since else None
    scope = Scope(workspace=workspace, kind=arguments.kind)
    found = history.listing(scope, arguments.limit, arguments.search, since)
    return dict(plain.dump(found))


def _handed_over(envelope: Envelope, call: Call) -> Json:
    if not call.is_gone:
        results.taken(envelope)
    return brief.of(envelope)


_WITHOUT_A_MODEL = {
    "preflight": _preflight,
    "result": _result,
    "cancel": _cancel,
    "history": _history,
}
