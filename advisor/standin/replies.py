"""What the stand-in hears, and what it can be scripted to say."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from advisor.core.records import Json

CANNED = "Canned text from the stand-in, not advice."
# The one address that every search finds.
FOUND_URL = "https://docs.example.invalid/found"


@dataclass(frozen=True)
class Heard:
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


@dataclass(frozen=True)
class ToolCall:
    """A string `input` is free-form, as for Codex's `exec`."""

    name: str
    input: Json | str


@dataclass(frozen=True)
class Reply:
    """By default, a canned answer that fits the request's schema."""

    # A string is sent as it is, and anything else as JSON.
    answer: Any = None
    commentary: str | None = None
    calls: Sequence[ToolCall] = ()
    # The model that the provider says has answered.
    model: str | None = None
    delay: float = 0
    # With any other than 200, `answer` is the error object.
    status: int = 200
    # The stream ends after its first event.
    broken: bool = False
    # The stream ends in this error object.
    error: Json | None = None
    # The answer is a refusal on safety grounds.
    refusal: bool = False
    # The answer comes as text, even where a tool is offered to take it.
    in_text: bool = False
    # Queries for the web search that is on offer. The answer follows their results.
    searches: Sequence[str] = ()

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
