"""Review what a turn changed, against its closing message and its record."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import Parent
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits import record, secrets
from advisor.exhibits.record import env_files
from advisor.exhibits.subject import Subject
from advisor.kinds.review import reviewing
from advisor.kinds.review.findings import Review
from advisor.roots import history
from advisor.roots.events import History
from advisor.store import consultations, database
from advisor.system import leases, paths
from advisor.turns import change
from advisor.turns.authorship import Authorship
from advisor.turns.notes import Note, Notes

# The details of the errors that say why no call was made.
NO_CHANGE = "no_change"
ALREADY_REVIEWED = "already_reviewed"

_LONGEST_CLOSING = 20_000
_LONGEST_IN_HISTORY = 200


@dataclass(frozen=True, kw_only=True)
class Arguments:
    # Its note has the tree at the turn's start, and as it is now.
    thread: str
    closing: str
    force: bool = False


def run(session: Session, arguments: Arguments) -> Answer[Review]:
    notes = Notes(str(paths.home()))
    note = notes.load(arguments.thread)
    if not note or note.judged is None:
        raise AdvisorError("not_found", "The note of this turn is gone.", "Run `advisor review`.")
    turn = _latest_turn(note)
    record_tells_all = not (arguments.force or note.has_subagents_work)
    if record_tells_all and turn and turn.called_tools is False:
        raise _no_call(NO_CHANGE, "The agent called no tool.")

    with _scratch_folder(session) as folder:
        found = change.of_turn(
            workspace=session.workspace,
            notes=notes,
            note=note,
            end=note.judged,
            authorship=_authorship(notes, note, turn),
            folder=folder,
        )
        session.report.add("by_others", found.by_others)
        if not found.subject.exhibits:
            raise _no_call(NO_CHANGE, "The turn changed nothing.")
        if not arguments.force and _was_reviewed(session, note, found.subject):
            raise _no_call(ALREADY_REVIEWED, "This change has been reviewed.")
        said = record.of_history(
            _with_its_request(turn, note), note.host, session.workspace, session.seat
        )
        if said.withheld:
            session.report.warn(said.withheld)
        claim = _bounded(env_files.masked_in_message(arguments.closing, session.workspace.root))
        review = reviewing.review(session, found.subject, claim=claim, extra=said.exhibits)
    if claim.strip():
        session.report.question += f": {text.shortened(claim, _LONGEST_IN_HISTORY)}"
    return review.as_answer()


def _latest_turn(note: Note) -> History | None:
    return history.of_turn(_parent(note))


def _with_its_request(turn: History | None, note: Note) -> History | None:
    """A turn that had no prompt works on what the user asked for last, such as a goal."""
    if turn and turn.unprompted_since and (thread := history.of_thread(_parent(note))):
        return replace(turn, events=(*thread.requests[-1:], *turn.events))
    return turn


def _work_since(moment: float, note: Note) -> History | None:
    """Another agent may take several turns during one of ours."""
    turns = note.turns_since(moment)
    if turns == 1:
        return _latest_turn(note)
    thread = history.of_thread(_parent(note))
    return thread.latest_turns(turns) if thread else None


def _parent(note: Note) -> Parent:
    return Parent(note.host, note.thread, transcript=note.transcript)


def _authorship(notes: Notes, note: Note, turn: History | None) -> Authorship:
    if note.assumed or note.has_subagents_work:
        return Authorship()
    others = (_work_since(note.started, other) for other in notes.alongside(note))
    return Authorship(turn, tuple(filter(None, others)))


def _was_reviewed(session: Session, note: Note, subject: Subject) -> bool:
    """By this turn's last review or, for an uncommitted change, by the gate's last one here."""
    last: consultations.Entry | None
    with database.transaction() as db:
        if note.review:
            last = consultations.find(db, note.review)
        elif note.assumed:
            here = consultations.Scope(workspace=session.workspace.root, kind="gate")
            last = consultations.latest(db, here)
        else:
            return False
        if not last or not last.ending:
            return False
        parts = [last, *consultations.members(db, last.id)]
    completed = all(part.ending and not part.ending.error for part in parts)
    return completed and last.ending.fingerprint == subject.fingerprint


@contextmanager
def _scratch_folder(session: Session) -> Iterator[Path]:
    """Under a lease, so that the next run sweeps it away if this one is killed."""
    lease = leases.claim(f"turn-{session.report.id}", paths.home() / leases.RUN)
    assert lease, "a new id is free"
    try:
        yield paths.private_folder(lease.folder / "repository")
    finally:
        lease.release()


def _bounded(closing: str) -> str:
    """Masked before it is cut, so that no secret loses the shape that it is known by."""
    masked, _ = secrets.mask(text.encodable(closing[: 10 * _LONGEST_CLOSING]))
    if len(masked) <= _LONGEST_CLOSING:
        return masked
    return masked[:_LONGEST_CLOSING] + " [the rest is left out]"


def _no_call(detail: str, why: str) -> AdvisorError:
    return AdvisorError("usage", why, "There is nothing to do.", detail)
