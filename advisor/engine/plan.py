"""A plan: everything about a consultation that is settled before a child starts."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from advisor.core.records import Parent, Seat
from advisor.engine import envelope
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.workspace import Workspace
from advisor.kinds.kind import Kind
from advisor.system.config import Settings

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope
    from advisor.engine.thread import Thread


class Script(NamedTuple):
    """One thread. `conduct` takes its turns, from `prompt` on, and completes the envelope.

    `later` holds the prompts of further turns, where they are known beforehand.
    """

    kind: Kind
    prompt: str
    conduct: Callable[["Thread", "Script"], None]
    later: tuple[str, ...] = ()


def single_turn(kind: Kind, prompt: str, render: Callable[[Any], str]) -> Script:
    return Script(kind, prompt, partial(_take_turn, render))


def _take_turn(render: Callable[[Any], str], thread: "Thread", script: Script) -> None:
    advice = thread.turn(script.kind, script.prompt)
    envelope.complete(thread.report, advice, render(advice))


class Group(NamedTuple):
    """Several plans at once. `combine` completes the envelope if any of them completed."""

    members: Sequence["Plan"]
    combine: Callable[["Plan", "Envelope"], None]


class Plan(NamedTuple):
    """It is pickled for a background worker, so its functions live at module level."""

    id: str
    name: str
    seat: Seat
    workspace: Workspace
    parent: Parent | None
    work: Script | Group
    question: str = ""
    exhibits: Sequence[Exhibit] = ()
    label: str = ""
    follows: str | None = None
    resume: str | None = None
    digested: int = 0
    fingerprint: str | None = None

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @property
    def members(self) -> Sequence["Plan"]:
        return self.work.members if isinstance(self.work, Group) else ()
