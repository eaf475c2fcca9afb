"""The completion gate: review what a turn left uncommitted, against what the agent says it did."""

import threading
from pathlib import Path

from advisor.core.errors import AdvisorError
from advisor.core.records import Parent
from advisor.core.text import encodable
from advisor.engine import consult, envelope
from advisor.engine.ledger import GATE
from advisor.exhibits import gather
from advisor.exhibits.workspace import Workspace, is_workspace
from advisor.kinds import review as kind
from advisor.system import config, database, store
from advisor.workflows import results, review
from advisor.workflows.request import Request

HOOK_TIMEOUT = 600
_TIME_LIMIT = HOOK_TIMEOUT - 60
_LONGEST_CLAIM = 20_000
_MOST_SHOWN = 10


def judge(
    folder: Path, closing: str, session: str | None, force: bool, stop: threading.Event
) -> str | None:
    """What to tell the agent if its turn must go on, else None."""
    settings = config.load()
    workspace = Workspace.around(folder, settings)
    if not (is_workspace(workspace.root) and workspace.in_git):
        return None
    request = Request(workspace, settings.named(settings.gate_seat), Parent("hook", session))
    try:
        plan = review.plan(request, claim=_bounded(closing), name=GATE, claimed=False)
    except AdvisorError as error:
        if error.code == "project_denied" or error.detail == gather.EMPTY:
            return None
        raise
    with database.transaction() as db:
        if not force and store.last_fingerprint(db, workspace.root, GATE) == plan.fingerprint:
            return None
    admitted = consult.admit(plan, store_needed=True)
    try:
        report = consult.carry_out(admitted, lambda _who, _what: None, stop, _TIME_LIMIT)
        results.keep(report)
    finally:
        admitted.lease.release()
    blocking = kind.severe(report["advice"], settings.block_on) if report["advice"] else []
    if not blocking:
        for failure in filter(None, map(envelope.error_of, [report, *report.get("members", ())])):
            raise failure
        return None
    return "\n".join(
        [
            f"An independent review of your uncommitted change has {len(blocking)} serious "
            "finding(s). Each quotes real code, but is an opinion, not an order. Check each; then "
            "fix it, or tell the user why it is wrong.",
            *(f"- {kind.describe(finding)[:1000]}" for finding in blocking[:_MOST_SHOWN]),
            f"All findings: `result {plan.id}`. To discuss them: `follow-up`.",
        ]
    )


def _bounded(closing: str) -> str:
    """Cut between words, so that no secret is cut short of the shape that masks it."""
    closing = encodable(closing)
    if len(closing) <= _LONGEST_CLAIM:
        return closing
    return closing[:_LONGEST_CLAIM].rpartition(" ")[0] + " [the rest is left out]"
