"""Codex, run as `codex exec`."""

from pathlib import Path

from advisor.backends import child
from advisor.backends.codex import evidence, launch
from advisor.backends.contract import Backend, Call, Evidence, is_snapshot
from advisor.core.records import Seat
from advisor.hosts import codex, traces


class Codex:
    transport = "codex-exec"
    sandbox = "read-only"
    originators: tuple[str, ...] = ("codex_exec", "Codex Desktop")

    def send(self, call: Call) -> Evidence:
        return evidence.observe(child.run(launch.launch(call), call, codex.TITLE))

    def recall(self, thread_id: str, sessions: Path | None = None) -> Evidence:
        records = traces.transcript(codex.transcripts(thread_id, sessions))
        return evidence.recorded(thread_id, records)

    def is_model(self, seat: Seat, seen: str) -> bool:
        return is_snapshot(seat.model, seen)

    def seat_problem(self, seat: Seat) -> str | None:
        return None


BACKEND: Backend = Codex()
