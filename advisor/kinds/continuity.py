"""The owner's opt-in digest of a workspace's last consultations."""

from collections.abc import Sequence
from pathlib import Path
from sqlite3 import Connection
from typing import Any

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.engine.envelope import Envelope
from advisor.engine.form import Form
from advisor.engine.session import Session
from advisor.exhibits import exhibit, secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.workspace import is_workspace
from advisor.store import answers, database

_MOST = 5
ADDED_KEYS = {"continuity": int}
_LONGEST = 300
# The one is text from the web, and the other states facts of a record.
_NEVER_DIGESTED = ("research", "completion")
_LEAD = "\n\nBackground only: a digest of earlier consultations here, newest first.\n"


def with_digest(
    session: Session, form: Form[Any], message: str, exhibits: Sequence[Exhibit]
) -> str:
    """A digest is a courtesy: without a store, or without room, the message goes as it is."""
    if not (session.settings.continuity and is_workspace(session.workspace.root)):
        return message
    try:
        with database.transaction() as db:
            answers.expire(db)
            earlier = digestible(db, session.workspace.root)
    except AdvisorError:
        return message
    longer = message + _LEAD + "\n".join(_summary(kept) for kept in earlier)
    if not earlier or text.size(longer + exhibit.render(exhibits)) > session.room(form):
        return message
    session.report.add("continuity", len(earlier))
    return longer


def digestible(db: Connection, workspace: Path) -> list[answers.Kept]:
    """An answer can retell a record, which the next seat may not be allowed to see."""
    recent = answers.recent(db, workspace, _MOST, but_for=_NEVER_DIGESTED)
    return [kept for kept in recent if not _may_know_a_record(db, kept)]


def _may_know_a_record(db: Connection, kept: answers.Kept | None) -> bool:
    """A follow-up knows all that its thread was shown, and that may no longer be stored."""
    while kept:
        envelope = Envelope.from_line(kept.envelope)
        if any(listed.role == "record" for listed in envelope.exhibits):
            return True
        if not envelope.follows:
            return False
        kept = answers.get(db, envelope.follows)
    return True


def _summary(kept: answers.Kept) -> str:
    response = Envelope.from_line(kept.envelope).response or ""
    without_heading = response.split("\n", 1)[-1]
    asked = secrets.excerpt(kept.question or "", _LONGEST)
    return f"- Asked: {asked}\n  Answered: {secrets.excerpt(without_heading, _LONGEST)}"
