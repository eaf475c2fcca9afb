"""What the engine asks of a backend, and the evidence that it gets back."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

from advisor.core.errors import AdvisorError
from advisor.core.records import Json, Seat, Usage
from advisor.system.config import Settings


@dataclass(frozen=True, kw_only=True)
class Call:
    """One message to a model, in a new thread or in the one that `resume` names."""

    seat: Seat
    settings: Settings
    instructions: str
    schema: Json
    prompt: str
    resume: str | None = None
    # The consultation with whose stored text a backend may keep its own. A member's is the whole.
    consultation_id: str = ""
    # For research alone: the host's own web search is then the one tool on offer.
    web_search: bool = False
    # Private to this call, and removed after it.
    folder: Path
    # Where a child process starts.
    empty_folder: Path
    # To be called several times a second while waiting. It raises when the call must end.
    watch: Callable[[], None]
    # Progress, for the caller to see.
    say: Callable[[str], None]
    # A line of the host's own log. It is shown, screened, under ADVISOR_DEBUG.
    log: Callable[[str], None]


@dataclass
class Evidence:
    """What a backend's own records say of a thread, in the same terms for every backend."""

    thread_id: str
    originator: str | None = None
    host_version: str | None = None
    provider: str | None = None
    # One entry for each time that the value was recorded.
    models: list[str | None] = field(default_factory=list)
    served_models: list[str | None] = field(default_factory=list)
    efforts: list[str | None] = field(default_factory=list)
    sandboxes: list[str | None] = field(default_factory=list)
    # In a call with `web_search`, these two leave that one tool out.
    tools_offered: int = 0
    tool_calls: int = 0
    # Kinds of item that we do not know and the model may have made. Each is in `tool_calls` too.
    unknown_items: set[str] = field(default_factory=set)
    # What the host or the account added, which is only named.
    host_context: set[str] = field(default_factory=set)
    # What is the user's or the project's, and should have been kept out.
    foreign_context: set[str] = field(default_factory=set)
    prompts: list[str] = field(default_factory=list)
    earlier_cost_usd: float = 0.0
    # The rest is of the last turn only.
    answer: str = ""
    usage: Usage = field(default_factory=Usage)
    cost_usd: float | None = None
    searches: list[str] = field(default_factory=list)
    urls_seen: set[str] = field(default_factory=set)
    # Why an answer that was paid for cannot stand. It is raised once its usage has been counted.
    failure: AdvisorError | None = None
    # For a backend that keeps the thread itself, and must keep no answer that is rejected.
    on_accepted: Callable[[], None] | None = None


class Backend(Protocol):
    # What the envelope reports, and what the evidence must show.
    transport: str
    sandbox: str
    originators: tuple[str, ...]

    def send(self, call: Call) -> Evidence:
        """Have the model answer, with no tool on offer. A failure is raised under its own code."""

    def has_thread(self, thread_id: str, sessions: Path | None = None) -> bool:
        """Whether it has any record of the thread, whole or not."""

    def recall(self, thread_id: str, sessions: Path | None = None) -> Evidence:
        """The evidence that remains of a finished thread."""

    def is_model(self, seat: Seat, seen: str) -> bool:
        """Whether a name in the evidence stands for the seat's model."""

    def seat_problem(self, seat: Seat) -> str | None:
        """Why this backend cannot take the seat, if it cannot."""


def is_snapshot(requested: str, seen: str) -> bool:
    """The model itself, or a dated snapshot of it."""
    dated = r"(?:[-@](?:\d{4}-\d\d-\d\d|\d{8}))?"
    return bool(re.fullmatch(re.escape(requested) + dated, seen, re.IGNORECASE))
