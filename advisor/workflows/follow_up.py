"""Go on in an earlier consultation's thread, seat and workspace."""

from advisor import backends
from advisor.core.errors import AdvisorError
from advisor.core.records import Seat
from advisor.engine import inspection
from advisor.engine.plan import Plan, single_turn
from advisor.exhibits import exhibit
from advisor.exhibits.workspace import Workspace
from advisor.kinds import ask, decision
from advisor.kinds.kind import prose
from advisor.system import database, store
from advisor.system.config import Settings
from advisor.workflows import debate, history
from advisor.workflows.request import Request, question


def plan(request: Request, identifier: str, written: str) -> Plan:
    asked = question(written, "The message")
    earlier, thread_id = _resumable(identifier)
    caller = request.workspace
    # The message comes from where the caller is, and the exhibits from where the thread began.
    caller.admit_text_from(caller.folder)
    workspace = Workspace.at(earlier.workspace, earlier.folder, caller.settings)
    workspace.admit()
    _check_vendor(earlier.seat, caller.settings)
    _check_thread(earlier.seat, thread_id)
    if caller.folder.is_relative_to(workspace.root):
        workspace = workspace._replace(folder=caller.folder)
    request = request._replace(workspace=workspace, seat=earlier.seat)
    exhibits = request.exhibits()
    prompt = asked + exhibit.render(exhibits)
    if earlier.kind == "debate":
        script = debate.next_round(thread_id, prompt)
    elif earlier.kind in ("decision", "panel"):
        script = single_turn(decision.kind(), prompt, decision.render)
    else:
        # A resumed thread keeps its first instructions, so the new fields are explained here.
        guide = f"\n\nAnswer this with these fields:\n{prose('ask')}"
        script = single_turn(ask.kind(), prompt + guide, ask.render)
    made = request.plan(script.kind.name, script, asked, exhibits)
    return made._replace(follows=earlier.id, resume=thread_id)


def _resumable(identifier: str) -> tuple[store.Entry, str]:
    with database.transaction() as db:
        history.settle(db)
        earlier = history.find(db, identifier)
        members = store.members(db, earlier)
    if members:
        raise AdvisorError(
            "usage",
            f"{earlier.id} has {len(members)} threads, one for each member.",
            "Follow up on one of them: " + ", ".join(member.id[:8] for member in members) + ".",
        )
    if earlier.ending is None:
        raise AdvisorError("usage", f"{earlier.id} is still running.", "Wait for its `result`.")
    if earlier.ending.outcome != "accepted" or not earlier.ending.thread_id:
        message = f"{earlier.id} did not complete, so it has no proven thread."
        raise AdvisorError("not_found", message, "Consult afresh.")
    return earlier, earlier.ending.thread_id


def _check_vendor(seat: Seat, settings: Settings) -> None:
    vendors = {(one.backend, one.provider) for one in settings.seats.values()}
    if seat.source != "fixed-role" and (seat.backend, seat.provider) not in vendors:
        raise AdvisorError(
            "config_invalid",
            f"{settings.path} no longer has a seat on {seat.provider or seat.backend}.",
            "Consult afresh, on a seat that it names.",
        )


def _check_thread(seat: Seat, thread_id: str) -> None:
    """Proof covers a whole thread, so after one bad turn another would be paid for in vain."""
    backend = backends.get(seat.backend)
    try:
        inspection.inspect(backend.recall(thread_id), inspection.Expected(seat), backend)
    except AdvisorError as error:
        # A compressed transcript, or one that ends in a cancelled turn, is mended by resuming it.
        if error.detail != "evidence_missing":
            message = "An earlier turn of this thread failed its proof, so it cannot go on."
            raise AdvisorError(error.code, message, "Consult afresh.", error.detail) from None
