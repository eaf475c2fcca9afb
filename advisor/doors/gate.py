"""What the Stop hook does when there is something to review."""

import threading
from pathlib import Path

from advisor.core.records import Parent
from advisor.exhibits import gather
from advisor.exhibits.workspace import Workspace, is_workspace
from advisor.jobs import running
from advisor.jobs.request import Request
from advisor.kinds.gate.run import REVIEWED, Arguments
from advisor.kinds.review.findings import Review
from advisor.system import config

HOOK_TIMEOUT = 600
_TIME_LIMIT = HOOK_TIMEOUT - 60
_MOST_SHOWN = 10


def judge(
    folder: Path, closing: str, session: str | None, force: bool, stop: threading.Event
) -> str | None:
    """What to tell the agent if its turn must go on, else None."""
    settings = config.load()
    workspace = Workspace.around(folder, settings)
    if not (is_workspace(workspace.root) and workspace.in_git):
        return None
    request = Request(
        kind="gate",
        arguments=Arguments(closing=closing, force=force),
        folder=str(folder),
        seat=settings.named(settings.gate_seat),
        parent=Parent("hook", session),
        needs_store=True,
        time_limit=_TIME_LIMIT,
    )
    envelope = running.run(request, stop=stop)
    if error := envelope.error:
        if error.code == "project_denied" or error.detail in (gather.EMPTY, REVIEWED):
            return None
        raise error.as_error()
    blocking = envelope.advice_as(Review).severe(settings.block_on)
    if not blocking:
        for member in envelope.members:
            if member.error:
                raise member.error.as_error()
        return None
    return "\n".join(
        [
            f"An independent review of your uncommitted change has {len(blocking)} serious "
            "finding(s). Each quotes real code, but is an opinion, not an order. Check each; then "
            "fix it, or tell the user why it is wrong.",
            *(f"- {finding.describe()[:1000]}" for finding in blocking[:_MOST_SHOWN]),
            f"All findings: `result {request.id}`. To discuss them: `follow-up`.",
        ]
    )
