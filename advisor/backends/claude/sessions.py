"""Find a Claude Code transcript, and identify a parent."""

import os
from pathlib import Path

from advisor.backends import failures, traces
from advisor.backends.claude import host
from advisor.core.records import Parent

_HEAD = 8 << 20


def transcripts(thread_id: str, sessions: Path | None) -> list[Path]:
    projects = sessions or host.home() / "projects"
    try:
        candidates = [f"{projects}/{name}/{thread_id}.jsonl" for name in os.listdir(projects)]
    except OSError:
        return []
    return [Path(path) for path in candidates if os.path.isfile(path)]


def parent(thread_id: str, transcript: Path) -> Parent:
    with transcript.open("rb") as stream:
        # The first lines may be summaries or snapshots, which name no session.
        while stream.tell() < _HEAD and (line := stream.readline(_HEAD)):
            if (traces.record(line) or {}).get("sessionId") == thread_id:
                return Parent("claude", thread_id)
    raise failures.no_parent(thread_id, "its transcript does not name it")
