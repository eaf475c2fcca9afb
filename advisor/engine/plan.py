"""A plan: everything about a consultation that is settled before a child starts."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from advisor.core.records import Parent, Seat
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
