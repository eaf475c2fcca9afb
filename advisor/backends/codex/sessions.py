"""Find a Codex transcript among thousands, and identify a parent without reading all of it."""

import os
import time
from pathlib import Path

from advisor.backends import failures, traces
from advisor.backends.codex import host
from advisor.core.records import Parent

_TAIL = 8 << 20
_STEP = 128 << 10


def fresh_transcripts(thread_id: str) -> list[Path]:
    """Try the day that a UUIDv7 gives, and its neighbours, since folders are in local time."""
    born = int(thread_id.replace("-", "")[:12], 16) / 1000
    days = [time.strftime("%Y/%m/%d", time.gmtime(born + n * 86400)) for n in (-1, 0, 1)]
    near = _search([host.home() / "sessions" / day for day in days], thread_id)
    return near or transcripts(thread_id, None)


def transcripts(thread_id: str, sessions: Path | None) -> list[Path]:
    sessions = sessions or host.home() / "sessions"
    return _search(list({sessions, sessions.parent / "archived_sessions"}), thread_id)


def parent(thread_id: str, transcript: Path) -> Parent:
    with transcript.open("rb") as stream:
        first = traces.record(stream.readline(_TAIL)) or {}
        sandbox = _latest_sandbox(stream.fileno())
    if first.get("type") != "session_meta":
        raise failures.no_parent(thread_id, "its transcript is malformed")
    if traces.table(first, "payload").get("id") != thread_id:
        raise failures.no_parent(thread_id, "its transcript names another thread")
    return Parent("codex", thread_id, sandbox)


def _search(folders: list[Path], thread_id: str) -> list[Path]:
    """A walk that looks only at names, since there may be tens of thousands of threads."""
    found, ending, waiting = [], f"-{thread_id}.jsonl", [str(folder) for folder in folders]
    while waiting:
        folder = waiting.pop()
        try:
            names = os.listdir(folder)
        except OSError:
            continue
        for name in names:
            if name.endswith(ending):
                found.append(Path(folder, name))
            elif "." not in name and not os.path.islink(below := f"{folder}/{name}"):
                waiting.append(below)
    return [path for path in found if path.is_file()]


def _latest_sandbox(descriptor: int) -> str:
    """Read backwards, in growing steps. The last line may be half written."""
    size = os.fstat(descriptor).st_size
    for reach in (_STEP, _STEP * 8, _TAIL):
        tail = os.pread(descriptor, reach, max(0, size - reach))
        end = len(tail)
        while (hit := tail.rfind(b'"turn_context"', 0, end)) >= 0:
            end = tail.rfind(b"\n", 0, hit) + 1
            stop = tail.find(b"\n", hit)
            turn = traces.record(tail[end : stop if stop >= 0 else None]) or {}
            if turn.get("type") == "turn_context":
                policy = traces.table(turn, "payload", "sandbox_policy")
                return traces.string(policy.get("type")) or "unknown"
    return "unknown"
