"""Claude Code, run as `claude -p`."""

from pathlib import Path

from advisor.backends import capacity, child
from advisor.backends.claude import evidence, launch, models, transcript
from advisor.backends.contract import Backend, Call, Evidence
from advisor.core.records import Seat
from advisor.hosts import claude, traces


class Claude:
    transport = "claude-print"
    sandbox = transcript.SANDBOX
    originators: tuple[str, ...] = ("sdk-cli",)

    def send(self, call: Call) -> Evidence:
        return capacity.wait_out(_send_once, call)

    def has_thread(self, thread_id: str, sessions: Path | None = None) -> bool:
        return bool(claude.transcripts(thread_id, sessions))

    def recall(self, thread_id: str, sessions: Path | None = None) -> Evidence:
        records = traces.transcript(claude.transcripts(thread_id, sessions))
        return transcript.read(thread_id, records)

    def is_model(self, seat: Seat, seen: str) -> bool:
        return models.is_model(seat.model, seen)

    def seat_problem(self, seat: Seat) -> str | None:
        return models.seat_problem(seat)


def _send_once(call: Call) -> Evidence:
    done = child.run(launch.prepare(call), call, claude.TITLE)
    return evidence.observe(done, web_search=call.web_search)


BACKEND: Backend = Claude()
