"""The acceptance checks of the advice that a thread has had."""

from advisor.core.errors import AdvisorError
from advisor.engine.envelope import Envelope
from advisor.engine.session import Session
from advisor.exhibits import exhibit, secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.store import answers, consultations, database

_NAME = "(earlier acceptance checks)"
_MOST_CONSULTATIONS = 5
_MOST_CHECKS = 8
_LONGEST = 300
# Their advice has acceptance checks. A panel's is in its members.
_KINDS = ("decision", "panel")


def earlier(session: Session) -> list[Exhibit]:
    if not session.parent or not session.parent.thread_id:
        return []
    try:
        kept = _kept(session.parent.thread_id, str(session.workspace.root))
    except AdvisorError as error:
        session.report.warn(f"The checks of earlier advice were not sent. {error.message}")
        return []
    parts = [part for part in map(_part, kept) if part][-_MOST_CONSULTATIONS:]
    return [exhibit.from_text(_NAME, "\n".join(parts), role="rules")] if parts else []


def _kept(parent: str, workspace: str) -> list[answers.Kept]:
    with database.transaction() as db:
        answers.expire(db)
        asked = [one for one in consultations.asked_by(db, parent) if one.kind in _KINDS]
        # A follow-up's advice replaces what its thread said before.
        latest = {one.ending.thread_id: one for one in asked if one.ending}
        found = [answers.get(db, one.id) for one in latest.values() if one.workspace == workspace]
    return [kept for kept in found if kept]


def _part(kept: answers.Kept) -> str | None:
    advice = Envelope.from_line(kept.envelope).advice
    if not isinstance(advice, dict) or "acceptance_checks" not in advice:
        return None
    lines = [f"Advised: {secrets.excerpt(advice['recommendation'], _LONGEST)}"]
    for check in advice["acceptance_checks"][:_MOST_CHECKS]:
        lines.append(f"- {secrets.excerpt(check, _LONGEST)}")
    return "\n".join(lines)
