"""What the stand-in hears, and what it can be scripted to say."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from advisor.core.records import Json

CANNED = "Canned text from the stand-in, not advice."


class Heard(NamedTuple):
    """One request. `tools` are the names offered, wherever in the request they stood."""

    body: Json
    raw: bytes
    headers: dict[str, str]
    tools: list[str]
    schema: Json | None

    @property
    def text(self) -> str:
        """Every string in the request, for searching."""
        return "\n".join(_strings(self.body))


class ToolCall(NamedTuple):
    """A string `input` is free-form, as for Codex's `exec`."""

    name: str
    input: Json | str


class Reply(NamedTuple):
    """By default, a canned answer that fits the request's schema.

    `answer` is sent as it is if it is a string, and as JSON otherwise. With a `status` other than
    200, `answer` is the error object. `broken` ends the stream after its first event.
    """

    answer: Any = None
    commentary: str | None = None
    calls: Sequence[ToolCall] = ()
    model: str | None = None
    delay: float = 0
    status: int = 200
    broken: bool = False

    def text(self, heard: Heard) -> str | None:
        if self.answer is not None:
            return self.answer if isinstance(self.answer, str) else json.dumps(self.answer)
        if self.calls:
            return None
        return json.dumps(canned(heard.schema)) if heard.schema else CANNED


def canned(schema: Json, name: str = "") -> Any:
    """The plainest value of a strict schema."""
    if "anyOf" in schema:
        return canned(schema["anyOf"][0], name)
    if "enum" in schema:
        return schema["enum"][0]
    kind = schema["type"] if isinstance(schema["type"], str) else schema["type"][0]
    if kind == "object":
        return {key: canned(field, key) for key, field in schema["properties"].items()}
    if kind == "array":
        return [CANNED] if name == "acceptance_checks" else []
    return {"string": CANNED, "boolean": False, "null": None}.get(kind, 1)


def _strings(value: Any) -> list[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        return [string for item in value for string in _strings(item)]
    return [value] if isinstance(value, str) else []
