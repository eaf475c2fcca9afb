"""What the engine needs from a host, and the records that pass between the two."""

import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Protocol

from advisor.core.records import Check, Json, Parent, Seat, Usage
from advisor.system import process
from advisor.system.config import Settings


class Call(NamedTuple):
    """One child to start. `folder` is private to it; `empty` is where it starts."""

    seat: Seat
    settings: Settings
    instructions: str
    schema: Json
    prompt: str
    resume: str | None
    folder: Path
    empty: Path


class Launch(NamedTuple):
    argv: list[str]
    env: dict[str, str]
    stdin: bytes


class Evidence:
    """What a host's own records say of a thread, in the same terms for every host."""

    def __init__(self, thread_id: str) -> None:
        self.thread_id = thread_id
        self.originator: str | None = None
        self.host_version: str | None = None
        self.provider: str | None = None
        # One entry for each time that the host recorded the value.
        self.models: list[str | None] = []
        self.served_models: list[str | None] = []
        self.efforts: list[str | None] = []
        self.sandboxes: list[str | None] = []
        self.tools_offered = 0
        self.tool_calls = 0
        self.host_context: set[str] = set()
        self.foreign_context: set[str] = set()
        self.prompts: list[str] = []
        self.earlier_cost_usd = 0.0
        # Of the last turn only.
        self.answer = ""
        self.usage = Usage()
        self.cost_usd: float | None = None


class Model(NamedTuple):
    name: str
    efforts: list[str]
    retired: bool = False
    superseded_by: str | None = None


class Rehearsal(NamedTuple):
    """A throwaway home that points a host at the stand-in: files by path, and an environment."""

    files: dict[str, str]
    env: dict[str, str]
    settings: str
    answer_channel: str | None = None


class Backend(Protocol):
    title: str
    transport: str
    sandbox: str
    originators: tuple[str, ...]

    def program(self) -> str:
        """The host's program, or `host_not_found`."""

    def variables(self) -> list[str]:
        """The environment variables that it needs to find its home, sign in and connect."""

    def seat_problem(self, seat: Seat) -> str | None:
        """Why this host cannot take the seat, if it cannot."""

    def launch(self, call: Call, watch: process.Watch) -> Launch:
        """The command for a child that holds no tool."""

    def observe(self, done: process.Finished) -> Evidence:
        """Read the events and the transcript together, or raise the host's failure."""

    def transcripts(self, thread_id: str, sessions: Path | None) -> list[Path]:
        """Every transcript that this host has of the thread."""

    def recorded(self, thread_id: str, records: Iterable[Json]) -> Evidence:
        """The transcript's part of the evidence."""

    def is_model(self, requested: str, seen: str) -> bool: ...

    def parent(self, thread_id: str, transcript: Path) -> Parent:
        """Identify a root from a transcript that may be huge, and still growing."""

    def caller(self, meta: Json, client: str) -> tuple[Parent, Path | None] | None:
        """The parent and workspace of an MCP call, if this host made it."""

    def sign_in(self, settings: Settings) -> Check:
        """How the host would sign in. Spends nothing."""

    def catalog(self, refresh: bool) -> list[Model]: ...

    def rehearsal(self, home: Path, url: str, marker: str) -> Rehearsal:
        """With a marker, every place that the host takes context from is planted with it."""


def child_environment(call: Call, base: Mapping[str, str] = os.environ) -> dict[str, str]:
    """In or below a git work tree, a host would run its filters and report its remote."""
    env = {k: v for k, v in base.items() if not k.startswith("GIT_") and k != "OLDPWD"}
    return env | {
        "GIT_CEILING_DIRECTORIES": str(call.empty.parent),
        "PWD": str(call.empty),
        process.CHILD_VARIABLE: "1",
    }


def is_snapshot(requested: str, seen: str) -> bool:
    """The model itself, or a dated snapshot of it."""
    dated = r"(?:[-@](?:\d{4}-\d\d-\d\d|\d{8}))?"
    return bool(re.fullmatch(re.escape(requested) + dated, seen, re.IGNORECASE))
