"""The hooks' slow path: ask the advisor, and remember how far the turn has come."""

from pathlib import Path

from advisor.core.records import Parent
from advisor.doors.hooks import copying
from advisor.doors.hooks.events import Event, Reply
from advisor.engine.envelope import Envelope, new_id
from advisor.jobs import running
from advisor.jobs.request import Request
from advisor.kinds.gate import outcome as gate_outcome
from advisor.kinds.gate.run import Arguments as GateArguments
from advisor.kinds.plan import outcome as plan_outcome
from advisor.kinds.plan.run import Arguments as PlanArguments
from advisor.system import config, signals
from advisor.system.config import Settings
from advisor.turns.notes import BLOCKED, FIX_CHECKED, Note, Notes
from advisor.turns.state import State

# A minute less than the hosts are told to wait for a hook.
TIME_LIMIT = 540


def turn(event: Event, notes: Notes, note: Note, end: State, force: bool) -> Reply:
    settings = config.load()
    by_hand = force or not event.thread
    if by_hand:
        # The note of a turn that is under way stays as it is.
        note.thread = new_id()
    judged_before, note.judged = note.judged, end
    notes.save(note)
    if note.assumed:
        notes.sweep()
    else:
        # Now, so that the next prompt need not wait for it.
        copying.keep(notes, note)

    arguments = GateArguments(thread=note.thread, closing=event.closing, force=force)
    envelope = _consult("gate", arguments, note.root, event, settings)
    outcome = gate_outcome.of(envelope, note, settings.block_on)

    if note.stage == BLOCKED:
        note.stage = FIX_CHECKED
    elif outcome.objection:
        note.stage = BLOCKED
        note.if_unfixed = outcome.if_unfixed
    if outcome.failed:
        note.judged = judged_before
    elif not envelope.error:
        note.review = envelope.consultation_id
    if by_hand:
        notes.forget(note)
    else:
        notes.save(note)
    return Reply(outcome.message, outcome.objection, outcome.failed)


def plan(event: Event, notes: Notes, written: str) -> Reply:
    settings = config.load()
    folder = event.folder or str(Path.cwd())
    envelope = _consult("plan", PlanArguments(plan=written), folder, event, settings)
    outcome = plan_outcome.of(envelope, settings.block_on)
    if outcome.objection:
        notes.mark_plan_challenged(event.thread, event.turn)
    return Reply(outcome.message, outcome.objection, outcome.failed)


def _consult(
    kind: str, arguments: object, folder: str, event: Event, settings: Settings
) -> Envelope:
    request = Request(
        kind=kind,
        arguments=arguments,
        folder=folder,
        seat=settings.named(settings.gate_seat),
        parent=Parent(event.host, event.thread or None, transcript=event.transcript or None),
        needs_store=True,
        time_limit=TIME_LIMIT,
    )
    return running.run(request, stop=signals.defer())
