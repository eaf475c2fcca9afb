"""The owner's opt-in digest of a workspace's last consultations."""

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import INPUT_LIMIT, Json
from advisor.engine.plan import Plan, Script
from advisor.exhibits.secrets import excerpt
from advisor.exhibits.workspace import is_workspace
from advisor.system import database, store

MOST = 5
_CLIP = 300


def with_digest(plan: Plan, wanted: bool) -> Plan:
    """A digest is a courtesy: without a store, or without room, the plan goes ahead as it is."""
    root = plan.workspace.root
    if not (wanted and plan.settings.continuity and is_workspace(root)):
        return plan
    try:
        with database.transaction() as db:
            earlier = store.recent_texts(db, root, MOST)
    except AdvisorError:
        return plan
    assert isinstance(plan.work, Script)
    lines = [
        f"- Asked: {excerpt(asked, _CLIP)}\n  Answered: {excerpt(_answer(got), _CLIP)}"
        for asked, got in earlier
    ]
    lead = "\n\nBackground only: a digest of earlier consultations here, newest first.\n"
    prompt = plan.work.prompt + lead + "\n".join(lines)
    if not earlier or text.size(prompt) > INPUT_LIMIT:
        return plan
    return plan._replace(work=plan.work._replace(prompt=prompt), digested=len(earlier))


def _answer(report: Json) -> str:
    """The response without its heading line."""
    return str(report["response"]).split("\n", 1)[-1]
