"""Review the uncommitted change, unless that has been done."""

from dataclasses import dataclass

from advisor.core.errors import AdvisorError
from advisor.core.text import encodable
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.kinds.review.findings import Review
from advisor.kinds.review.run import change_of, review
from advisor.store import consultations, database

REVIEWED = "already_reviewed"
_LONGEST_CLAIM = 20_000


@dataclass(frozen=True, kw_only=True)
class Arguments:
    closing: str
    force: bool = False


def run(session: Session, arguments: Arguments) -> Answer[Review]:
    change = change_of(session, [], "worktree")
    if not arguments.force and _last_fingerprint(session) == change.fingerprint:
        raise AdvisorError("usage", "This change has been reviewed.", "Add --force.", REVIEWED)
    session.report.question = "Review of worktree"
    return review(session, change, focus="", claim=_bounded(arguments.closing))


def _last_fingerprint(session: Session) -> str | None:
    """Of the latest review, unless it or a part of it failed."""
    scope = consultations.Scope(workspace=session.workspace.root, kind="gate")
    with database.transaction() as db:
        last = consultations.latest(db, scope)
        entries = [last, *consultations.members(db, last.id)] if last else []
    if last and last.ending and all(one.ending and not one.ending.error for one in entries):
        return last.ending.fingerprint
    return None


def _bounded(closing: str) -> str:
    """Cut between words, so that no secret is cut short of the shape that masks it."""
    closing = encodable(closing)
    if len(closing) <= _LONGEST_CLAIM:
        return closing
    return closing[:_LONGEST_CLAIM].rpartition(" ")[0] + " [the rest is left out]"
