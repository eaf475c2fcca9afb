"""The values that pass between layers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal, get_args

# A host's raw record, a JSON Schema, or a caller's own JSON.
Json = dict[str, Any]

INPUT_LIMIT = 1_000_000
ANSWER_LIMIT = 1_000_000

TIERS = ("standard", "specialist")
EFFORTS = ("none", "minimal", "low", "medium", "high", "xhigh", "max")
# The programs that can be a root. Each is also a backend.
HOSTS: tuple[str, ...] = ("codex", "claude")
BACKENDS: tuple[str, ...] = (*HOSTS, "api")

Severity = Literal["critical", "high", "medium", "low"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)

Source = Literal["live-config", "fixed-role", "preset"]

# Called with who is speaking (a panel member, a part, or "") and what is happening.
Progress = Callable[[str, str], None]
HOST_LOG = "host"


@dataclass(frozen=True)
class Seat:
    """A backend, a model and an effort, with where that choice came from."""

    name: str
    backend: str
    model: str
    effort: str
    provider: str | None = None
    source: Source = "live-config"
    revision: str | None = None
    context_tokens: int | None = None
    # For the `api` backend only.
    base_url: str | None = None
    key_env: str | None = None
    served_as: str | None = None


@dataclass(frozen=True)
class Parent:
    """The thread of the agent that asks. `transcript` is its path, where that is already known."""

    host: str
    thread_id: str | None
    sandbox: str = "unknown"
    transcript: str | None = None


@dataclass(frozen=True)
class Usage:
    """`input` includes `cached_input`, and `output` includes `reasoning`."""

    input: int = 0
    cached_input: int = 0
    output: int = 0
    reasoning: int = 0

    @property
    def tokens(self) -> int:
        return self.input + self.output

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(
            input=self.input + other.input,
            cached_input=self.cached_input + other.cached_input,
            output=self.output + other.output,
            reasoning=self.reasoning + other.reasoning,
        )

    def since(self, earlier: "Usage") -> "Usage":
        """What has been added to a cumulative count."""
        return Usage(
            input=max(0, self.input - earlier.input),
            cached_input=max(0, self.cached_input - earlier.cached_input),
            output=max(0, self.output - earlier.output),
            reasoning=max(0, self.reasoning - earlier.reasoning),
        )


@dataclass(frozen=True)
class Check:
    """One line of a doctor's report or of the selftest."""

    name: str
    status: Literal["ok", "warn", "fail", "skip"]
    message: str
    fix: str | None = None


def at_least(severity: Severity, threshold: Severity) -> bool:
    return SEVERITIES.index(severity) <= SEVERITIES.index(threshold)
