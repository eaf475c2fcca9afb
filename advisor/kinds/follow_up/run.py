"""Find the thread, check that it may go on, and hand over to its kind."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from advisor import backends
from advisor.backends.contract import Evidence
from advisor.core.errors import AdvisorError
from advisor.core.records import Seat
from advisor.engine import inspection, settling
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits.workspace import Workspace
from advisor.kinds import registry
from advisor.kinds.arguments import Attaching, described, screened_question
from advisor.store import consultations
from advisor.store.consultations import Entry
from advisor.system.config import Settings


@dataclass(frozen=True, kw_only=True)
class Arguments(Attaching):
    id: Annotated[str, described("consultation_id")]
    message: str


def run(session: Session, arguments: Arguments) -> Answer[Any]:
    message = screened_question(session, arguments.message, "The message")
    earlier, thread_id = _completed(arguments.id)
    follow_up = registry.get(earlier.kind).follow_up
    if follow_up is None:
        raise AdvisorError("usage", f"`{earlier.kind}` has no follow-up.", "Ask afresh.")
    session.seat = earlier.seat
    session.report.kind = follow_up.kind
    session.report.question = message
    session.report.follows = earlier.id
    session.workspace = _workspace(earlier, caller=session.workspace)
    _check_vendor(earlier.seat, session.settings)
    session.resume(thread_id, _proven_so_far(earlier.seat, thread_id))
    return follow_up.run(session, message, arguments.exhibits(session))


def _completed(identifier: str) -> tuple[Entry, str]:
    """The consultation, and its thread."""
    with settling.settled_store() as db:
        earlier = consultations.find(db, identifier)
        members = consultations.members(db, earlier.id)
    if members:
        raise AdvisorError(
            "usage",
            f"{earlier.id} has {len(members)} threads, one for each member.",
            "Follow up on one of them: " + ", ".join(member.id[:8] for member in members) + ".",
        )
    if earlier.ending is None:
        raise AdvisorError("usage", f"{earlier.id} is still running.", "Wait for its `result`.")
    if earlier.ending.outcome != "accepted" or not earlier.ending.thread_id:
        message = f"{earlier.id} did not complete with an advisor, so it has no proven thread."
        raise AdvisorError("not_found", message, "Consult afresh.")
    return earlier, earlier.ending.thread_id


def _workspace(earlier: Entry, caller: Workspace) -> Workspace:
    """The message comes from where the caller is, and the exhibits from where the thread began."""
    caller.admit_text_from(caller.folder)
    root = Path(earlier.workspace)
    original = Workspace.at(root, Path(earlier.folder), caller.settings)
    original.admit()
    if caller.folder.is_relative_to(root):
        return Workspace.at(root, caller.folder, caller.settings)
    return original


def _check_vendor(seat: Seat, settings: Settings) -> None:
    vendors = {_vendor(one) for one in settings.seats.values()}
    if seat.source == "fixed-role" or _vendor(seat) in vendors:
        return
    vendor = seat.base_url or seat.provider or seat.backend
    if seat.key_env:
        vendor += f" with the key {seat.key_env}"
    raise AdvisorError(
        "config_invalid",
        f"{settings.path} no longer has a seat on {vendor}.",
        "Consult afresh, on a seat that it names.",
    )


def _vendor(seat: Seat) -> tuple[str | None, ...]:
    return seat.backend, seat.provider, seat.base_url, seat.key_env


def _proven_so_far(seat: Seat, thread_id: str) -> Evidence | None:
    """Proof covers a whole thread, so after one bad turn another would be paid for in vain."""
    backend = backends.get(seat.backend)
    try:
        evidence = backend.recall(thread_id)
        inspection.inspect(evidence, inspection.Expected(seat), backend)
    except AdvisorError as error:
        # A compressed transcript, or one that ends in a cancelled turn, is mended by resuming it.
        if error.detail == "evidence_missing":
            return None
        if error.code != "runtime_unverified":
            raise
        message = "An earlier turn of this thread failed its proof, so it cannot go on."
        raise AdvisorError(error.code, message, "Consult afresh.", error.detail) from None
    return evidence
