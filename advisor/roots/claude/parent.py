"""Identify the Claude Code thread that asks."""

import os
from pathlib import Path

from advisor.core.records import Json, Parent
from advisor.hosts import claude, traces
from advisor.roots.contract import Origin, no_parent

THREAD_VARIABLE = "CLAUDE_CODE_SESSION_ID"
_HEAD = 8 << 20


def identify(thread_id: str, transcript: Path) -> Parent:
    with transcript.open("rb") as stream:
        # The first lines may be summaries or snapshots, which name no session.
        while stream.tell() < _HEAD and (line := stream.readline(_HEAD)):
            if (traces.record(line) or {}).get("sessionId") == thread_id:
                return Parent("claude", thread_id, transcript=str(transcript))
    raise no_parent(thread_id, "its transcript does not name it")


def origin(meta: Json, client: str) -> Origin | None:
    # Any program started from a session inherits these variables, so the name must agree.
    if client != "claude-code":
        return None
    session = _session()
    thread_id = traces.string(session.get("sessionId")) or os.environ.get(THREAD_VARIABLE)
    project = traces.string(session.get("cwd")) or os.environ.get("CLAUDE_PROJECT_DIR")
    return Origin(Parent("claude", thread_id), Path(project) if project else None)


def _session() -> Json:
    """A server outlives /clear, /resume and a move to a work tree, but its environment stays."""
    # On first use, the script that made our environment stands between the host and us.
    host_pid = os.environ.get("ADVISOR_HOST_PID") or os.getppid()
    try:
        return traces.record((claude.home() / f"sessions/{host_pid}.json").read_bytes()) or {}
    except OSError:
        return {}
