"""Plain records that pass between layers."""

from collections.abc import Callable
from typing import Any, Literal, NamedTuple

Json = dict[str, Any]

INPUT_LIMIT = 1_000_000
ANSWER_LIMIT = 1_000_000

TIERS = ("standard", "specialist")
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
BACKENDS: tuple[str, ...] = ("codex", "claude")
KINDS = ("decision", "ask", "review", "panel", "debate", "gate")
SEVERITIES = ("critical", "high", "medium", "low")

Source = Literal["live-config", "fixed-role", "preset"]

# Called with who is speaking (a panel member, a part, or "") and what is happening.
Progress = Callable[[str, str], None]
HOST_LOG = "host"


class Seat(NamedTuple):
    """A backend, a model and an effort, with where that choice came from."""

    name: str
    backend: str
    model: str
    effort: str
    provider: str | None = None
    source: Source = "live-config"
    revision: str | None = None


class Parent(NamedTuple):
    """The thread of the agent that asks."""

    host: str
    thread_id: str | None
    sandbox: str = "unknown"


class Usage(NamedTuple):
    """`input` includes `cached_input`, and `output` includes `reasoning`."""

    input: int = 0
    cached_input: int = 0
    output: int = 0
    reasoning: int = 0


class Check(NamedTuple):
    """One line of a doctor's report or of the selftest."""

    name: str
    status: Literal["ok", "warn", "fail", "skip"]
    message: str
    fix: str | None = None


def at_least(severity: str, threshold: str) -> bool:
    return SEVERITIES.index(severity) <= SEVERITIES.index(threshold)
