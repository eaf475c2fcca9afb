"""Codex, run as `codex exec`."""

from pathlib import Path

from advisor.backends import capacity, child
from advisor.backends.codex import evidence, launch, transcript
from advisor.backends.contract import Backend, Call, Evidence, is_snapshot
from advisor.core.records import Seat
from advisor.hosts import codex, traces


class Codex:
    transport = "codex-exec"
    sandbox = "read-only"
    originators: tuple[str, ...] = ("codex_exec", "Codex Desktop")

    def send(self, call: Call) -> Evidence:
        return capacity.wait_out(_send_once, call)

    def has_thread(self, thread_id: str, sessions: Path | None = None) -> bool:
        return bool(codex.transcripts(thread_id, sessions))

    def recall(self, thread_id: str, sessions: Path | None = None) -> Evidence:
        records = traces.transcript(codex.transcripts(thread_id, sessions))
        return transcript.read(thread_id, records)

    def is_model(self, seat: Seat, seen: str) -> bool:
        return is_snapshot(seat.model, seen)

    def seat_problem(self, seat: Seat) -> str | None:
        return None


def _send_once(call: Call) -> Evidence:
    done = child.run(launch.prepare(call), call, codex.TITLE)
    return evidence.observe(done, web_search=call.web_search)


BACKEND: Backend = Codex()
