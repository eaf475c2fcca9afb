"""The owner's opt-in digest of a workspace's last consultations."""

from collections.abc import Sequence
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

MOST = 5
ADDED_KEYS = {"continuity": int}
_LONGEST = 300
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
            earlier = answers.recent(db, session.workspace.root, MOST)
    except AdvisorError:
        return message
    # A completion's answer retells a record, which this seat may not be allowed to see.
    earlier = [kept for kept in earlier if Envelope.from_line(kept.envelope).kind != "completion"]
    longer = message + _LEAD + "\n".join(_summary(kept) for kept in earlier)
    if not earlier or text.size(longer + exhibit.render(exhibits)) > session.room(form):
        return message
    session.report.add("continuity", len(earlier))
    return longer


def _summary(kept: answers.Kept) -> str:
    response = Envelope.from_line(kept.envelope).response or ""
    without_heading = response.split("\n", 1)[-1]
    asked = secrets.excerpt(kept.question or "", _LONGEST)
    return f"- Asked: {asked}\n  Answered: {secrets.excerpt(without_heading, _LONGEST)}"
