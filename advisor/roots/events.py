"""What happened in a root's thread, in terms that hold for every host."""

from dataclasses import dataclass, field, replace
from typing import Literal

# `unfinished` is a command with no exit status yet; `not run`, one that was refused or never began.
Outcome = Literal["passed", "failed", "unfinished", "not run"]


@dataclass(frozen=True)
class Request:
    """The user's own words. A first line in brackets is ours, and gives their occasion."""

    text: str

    @classmethod
    def answering(cls, question: str, answer: str) -> "Request":
        return cls(f"(Asked: {' '.join(question.split())})\n{answer}")


@dataclass(frozen=True)
class Command:
    """`status` is the exit status, where the host wrote one down."""

    text: str
    folder: str
    outcome: Outcome
    status: int | None = None
    output: str = ""


@dataclass(frozen=True)
class Edit:
    """One of the host's own editing tools changed this file. The path is absolute."""

    path: str


@dataclass(frozen=True)
class ToolCall:
    """A call to any tool. `may_write` if it can change files and yet show no command or edit."""

    name: str
    may_write: bool


@dataclass(frozen=True)
class TurnStart:
    """The user's prompt begins a turn, and in Codex so does a goal. A hook's feedback does not."""

    time: float | None = field(default=None, compare=False)


@dataclass(frozen=True)
class Provider:
    """From here on, the root's model is served by this provider."""

    name: str


@dataclass(frozen=True)
class Unread:
    """Bytes of the transcript that were passed over, wholly or but for their requests."""

    size: int


Event = Request | Command | Edit | ToolCall | TurnStart | Provider | Unread


@dataclass(frozen=True)
class History:
    """A thread or its latest turn, in order. `started` and `folder` are always the thread's."""

    events: tuple[Event, ...]
    started: float | None = None
    folder: str | None = None
    # False for a transcript of a form in which the host leaves commands out.
    lists_commands: bool = True

    @property
    def provider(self) -> str | None:
        named = [event.name for event in self.events if isinstance(event, Provider)]
        return named[-1] if named else None

    @property
    def requests(self) -> list[Request]:
        return [event for event in self.events if isinstance(event, Request)]

    @property
    def unprompted_since(self) -> float | None:
        """When this turn began, if the user did not begin it."""
        starts = [event.time for event in self.events if isinstance(event, TurnStart)]
        return starts[-1] if starts and not self.requests else None

    def latest_turns(self, count: int) -> "History":
        starts = [at for at, event in enumerate(self.events) if event == TurnStart()]
        return replace(self, events=self.events[starts[-count] :]) if count <= len(starts) else self

    @property
    def called_tools(self) -> bool | None:
        """None if the transcript cannot settle it."""
        if any(isinstance(event, Command | Edit | ToolCall) for event in self.events):
            return True
        if any(isinstance(event, Unread) for event in self.events):
            return None
        return False if TurnStart() in self.events else None
