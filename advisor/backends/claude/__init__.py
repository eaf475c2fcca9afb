"""Claude Code, run as `claude -p`."""

from pathlib import Path

from advisor.backends import child
from advisor.backends.claude import evidence, launch, models
from advisor.backends.contract import Backend, Call, Evidence
from advisor.core.records import Seat
from advisor.hosts import claude, traces


class Claude:
    transport = "claude-print"
    sandbox = evidence.SANDBOX
    originators: tuple[str, ...] = ("sdk-cli",)

    def send(self, call: Call) -> Evidence:
        return evidence.observe(child.run(launch.launch(call), call, claude.TITLE))

    def recall(self, thread_id: str, sessions: Path | None = None) -> Evidence:
        records = traces.transcript(claude.transcripts(thread_id, sessions))
        return evidence.recorded(thread_id, records)

    def is_model(self, seat: Seat, seen: str) -> bool:
        return models.is_model(seat.model, seen)

    def seat_problem(self, seat: Seat) -> str | None:
        return models.seat_problem(seat)


BACKEND: Backend = Claude()
