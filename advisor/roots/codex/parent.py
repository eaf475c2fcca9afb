"""Identify the Codex thread that asks, without reading all of its transcript."""

import os
from pathlib import Path
from typing import BinaryIO

from advisor.core.records import Json, Parent
from advisor.hosts import codex, traces
from advisor.roots.contract import Origin, no_parent

THREAD_VARIABLE = "CODEX_THREAD_ID"
_TAIL = 8 << 20
_STEP = 128 << 10


def identify(thread_id: str, transcript: Path) -> Parent:
    with transcript.open("rb") as stream:
        first = traces.record(stream.readline(_TAIL)) or {}
        policy = traces.table(_latest_turn(stream), "sandbox_policy")
    sandbox = traces.string(policy.get("type")) or "unknown"
    if first.get("type") != "session_meta":
        raise no_parent(thread_id, "its transcript is malformed")
    if traces.table(first, "payload").get("id") != thread_id:
        raise no_parent(thread_id, "its transcript names another thread")
    return Parent("codex", thread_id, sandbox, transcript=str(transcript))


def origin(meta: Json, client: str) -> Origin | None:
    if not (thread_id := traces.string(meta.get("threadId"))):
        return None
    turn = traces.table(meta, "x-codex-turn-metadata")
    sandbox = traces.string(turn.get("sandbox_mode")) or "unknown"
    # The metadata names only the top of a git work tree.
    workspace = _working_folder(thread_id) or next(iter(traces.table(turn, "workspaces")), None)
    return Origin(Parent("codex", thread_id, sandbox), Path(workspace) if workspace else None)


def _working_folder(thread_id: str) -> str | None:
    """Where the thread works. A marketplace's server is not started there."""
    found = codex.fresh_transcripts(thread_id) if traces.is_thread_id(thread_id) else []
    if len(found) != 1:
        return None
    with found[0].open("rb") as stream:
        start = traces.table(traces.record(stream.readline(_TAIL)), "payload")
        latest = _latest_turn(stream)
    return traces.string(latest.get("cwd") or start.get("cwd"))


def _latest_turn(stream: BinaryIO) -> Json:
    """Read backwards, in growing steps. The last line may be half written."""
    size = stream.seek(0, os.SEEK_END)
    for reach in (_STEP, _STEP * 8, _TAIL):
        stream.seek(max(0, size - reach))
        tail = stream.read(reach)
        end = len(tail)
        while (hit := tail.rfind(b'"turn_context"', 0, end)) >= 0:
            end = tail.rfind(b"\n", 0, hit) + 1
            stop = tail.find(b"\n", hit)
            turn = traces.record(tail[end : stop if stop >= 0 else None]) or {}
            if turn.get("type") == "turn_context":
                return traces.table(turn, "payload")
    return {}
