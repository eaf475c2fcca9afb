"""What a kind's folder provides, as `KIND`."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, NamedTuple, TypeVar

import click

from advisor.engine import allowances
from advisor.engine.allowances import Allowance
from advisor.engine.envelope import Envelope
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits.exhibit import Exhibit
from advisor.kinds.blocks import Block
from advisor.system.config import Settings

ArgumentsT = TypeVar("ArgumentsT")


class Tool(NamedTuple):
    """Every byte of a tool's description and arguments is sent to the root on each request."""

    name: str
    description: str
    # Whether it reaches beyond the seat's provider, so that a host should ask first.
    open_world: bool = False


class FollowUp(NamedTuple):
    """How a thread of some kind goes on: the kind of the answer, and the turn that gets it."""

    kind: str
    # Takes the caller's screened message, and the exhibits that go with it.
    run: Callable[[Session, str, Sequence[Exhibit]], Answer[Any]]


@dataclass(frozen=True, kw_only=True)
class Kind(Generic[ArgumentsT]):
    """All that the doors know of a kind."""

    # A dataclass. The tool's input schema is made from it.
    arguments: type[ArgumentsT]
    run: Callable[[Session, ArgumentsT], Answer[Any]]
    # A completed envelope, for a person.
    view: Callable[[Envelope], Iterable[Block]]
    # Its callback takes `Inputs` and its own options, and returns an `Invocation`.
    command: click.Command | None = None
    tool: Tool | None = None
    follow_up: FollowUp | None = None
    # Beside text, json and markdown.
    formats: Mapping[str, Callable[[Envelope], str]] = field(default_factory=dict)
    # The keys that it may add to an envelope, with their types.
    added_keys: Mapping[str, object] = field(default_factory=dict)
    allowance: Callable[[Settings], Allowance] = allowances.for_consultations
    # Whether the caller picks the seat, with a tier or a preset.
    seated: bool = True
    # Whether its findings last from one run to the next, and so go when its history is cleared.
    keeps_findings: bool = False
    # Whether `run` moves to a workspace other than the caller's.
    finds_workspace: bool = False
