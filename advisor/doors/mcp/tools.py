"""The tools: one for each kind that has one, and those that call no model.

Every byte of their descriptions and schemas is sent to the root's model on each request.
"""

from dataclasses import dataclass
from functools import cache
from typing import Annotated, Any, Literal, TypeVar

import msgspec
from msgspec import Meta

from advisor.core import plain
from advisor.core.errors import AdvisorError, nearest
from advisor.core.records import Json
from advisor.kinds import registry
from advisor.kinds.arguments import HIDDEN_KEY, described

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Seating:
    tier: Literal["standard", "specialist"] | None = None
    preset: str | None = None
    workspace: Annotated[str | None, described("Only if the host has none")] = None


@dataclass(frozen=True, kw_only=True)
class Mode:
    background: bool = False
    dry_run: bool = False


@dataclass(frozen=True, kw_only=True)
class Result:
    id: Annotated[str | None, described("consultation_id")] = None
    wait: Annotated[float, Meta(ge=0, description="Seconds")] = 0


@dataclass(frozen=True, kw_only=True)
class Cancel:
    id: str


@dataclass(frozen=True, kw_only=True)
class History:
    all: Annotated[bool, described("Every workspace")] = False
    kind: Annotated[str, Meta(pattern=f"^({'|'.join(registry.RECORDED)})$")] | None = None
    search: str | None = None
    since: str | None = None
    limit: Annotated[int, Meta(ge=1, le=1000)] = 20


@dataclass(frozen=True, kw_only=True)
class Tool:
    name: str
    description: str
    # Dataclasses, whose fields together are its arguments.
    groups: tuple[type, ...] = ()
    # The kind that it runs, if it consults.
    kind: str | None = None
    read_only: bool = True
    open_world: bool = False

    def input_schema(self) -> Json:
        properties: Json = {}
        required: list[str] = []
        for group in self.groups:
            (schema,) = msgspec.json.schema(group)["$defs"].values()
            shown = {
                name: one for name, one in schema["properties"].items() if HIDDEN_KEY not in one
            }
            properties |= {name: _terse(one) for name, one in shown.items()}
            required += schema["required"]
        schema = {"type": "object", "properties": properties, "additionalProperties": False}
        return schema | {"required": required} if required else schema

    def annotations(self) -> Json:
        # Codex runs a tool unasked if it is read-only, or neither destructive nor open-world.
        if self.read_only and not self.open_world:
            return {"readOnlyHint": True}
        return {"destructiveHint": False, "openWorldHint": self.open_world}

    def checked(self, given: Json) -> "Given":
        known = list(self.input_schema()["properties"])
        present = {name: value for name, value in given.items() if value is not None}
        for name in present:
            if name not in known:
                message = f"`{self.name}` has no argument `{name}`."
                raise AdvisorError("usage", message, nearest(name, known))
        return Given(present, f"Arguments of `{self.name}`: {', '.join(known)}.")


@dataclass(frozen=True)
class Given:
    """A call's arguments, all of whose names are known."""

    values: Json
    hint: str

    def read(self, group: type[T]) -> T:
        try:
            return plain.load(group, self.values)
        except msgspec.ValidationError as error:
            raise AdvisorError("usage", f"{str(error).replace('$.', '')}.", self.hint) from None


@cache
def by_name() -> dict[str, Tool]:
    preflight = Tool(
        name="preflight",
        description="Run before consulting. Returns the tiers and presets, with their models and "
        "efforts.",
    )
    afterwards = [
        Tool(
            name="result",
            description="Fetch a running or earlier consultation (default: the latest here).",
            groups=(Result,),
        ),
        Tool(
            name="cancel",
            description="End a running consultation.",
            groups=(Cancel,),
            read_only=False,
        ),
        Tool(name="history", description="List past consultations.", groups=(History,)),
    ]
    return {tool.name: tool for tool in (preflight, *_tools_of_kinds(), *afterwards)}


def named(name: str) -> Tool:
    if name not in by_name():
        raise AdvisorError("usage", f"There is no tool named `{name}`.", nearest(name, by_name()))
    return by_name()[name]


def listing() -> list[Json]:
    """As `tools/list` gives them."""
    return [
        {
            "name": tool.name,
            "description": tool.description,
            "inputSchema": tool.input_schema(),
            "annotations": tool.annotations(),
        }
        for tool in by_name().values()
    ]


def _tools_of_kinds() -> list[Tool]:
    kinds = {name: registry.get(name) for name, command in registry.COMMANDS.items() if command}
    return [
        Tool(
            name=kind.tool.name,
            description=kind.tool.description,
            groups=(kind.arguments, Seating, Mode) if kind.seated else (kind.arguments, Mode),
            kind=name,
            open_world=kind.tool.open_world,
        )
        for name, kind in kinds.items()
        if kind.tool
    ]


def _terse(schema: Json) -> Json:
    """With no default and no null branch: they would double the size of the tool list."""
    branches: list[Any] = schema.get("anyOf", [])
    terse = next((branch for branch in branches if branch.get("type") != "null"), {}) | schema
    terse = {key: value for key, value in terse.items() if key not in ("anyOf", "default")}
    return {"type": "string"} | terse if "enum" in terse else terse
