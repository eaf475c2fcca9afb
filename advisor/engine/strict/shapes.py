"""The shapes that strict mode has, each with the way back from a value of that shape."""

import json
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import jsonschema_rs

from advisor.core.records import Json

Parse = Callable[[str], Any]


def _unchanged(value: Any, _parse: Parse) -> Any:
    return value


@dataclass(frozen=True)
class Adapted:
    """`restore` takes a value of the strict schema, and the parser for JSON text inside it.

    A provider may ignore the schema, so a value of any other shape passes through as it is.
    """

    schema: Json
    restore: Callable[[Any, Parse], Any] = _unchanged

    def with_keywords(self, keywords: Json) -> "Adapted":
        return replace(self, schema=self.schema | keywords)


def _decoded(value: Any, parse: Parse) -> Any:
    try:
        return parse(value) if isinstance(value, str) else value
    except json.JSONDecodeError:
        return value


JSON_TEXT = Adapted({"type": "string", "description": "This value, as JSON text."}, _decoded)


def closed_object(fields: Mapping[str, Adapted], required: Collection[str]) -> Adapted:
    """Null stands for a field that is left out, unless null is one of its own values."""
    properties = {name: field.schema for name, field in fields.items()}
    made_nullable = {
        name for name in fields if name not in required and not _takes_null(properties[name])
    }
    for name in made_nullable:
        properties[name] = {"anyOf": [properties[name], {"type": "null"}]}

    def restore(value: Any, parse: Parse) -> Any:
        if not isinstance(value, dict):
            return value
        return {
            name: fields[name].restore(item, parse) if name in fields else item
            for name, item in value.items()
            if item is not None or name not in made_nullable
        }

    schema = {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }
    return Adapted(schema, restore)


def wrapped(inner: Adapted) -> Adapted:
    """An object around what cannot stand at the top."""

    def restore(value: Any, parse: Parse) -> Any:
        is_wrapped = isinstance(value, dict) and list(value) == ["answer"]
        return inner.restore(value["answer"], parse) if is_wrapped else value

    return Adapted(closed_object({"answer": inner}, required=["answer"]).schema, restore)


def array(item: Adapted) -> Adapted:
    def restore(value: Any, parse: Parse) -> Any:
        return [item.restore(one, parse) for one in value] if isinstance(value, list) else value

    return Adapted({"type": "array", "items": item.schema}, restore)


def either(branches: list[Adapted]) -> Adapted:
    if JSON_TEXT in branches:
        return JSON_TEXT  # Beside a branch for real strings, JSON text could not be told apart.

    def restore(value: Any, parse: Parse) -> Any:
        for branch in branches:
            if jsonschema_rs.is_valid(branch.schema, value):
                return branch.restore(value, parse)
        return value

    return Adapted({"anyOf": [branch.schema for branch in branches]}, restore)


def _takes_null(schema: Json) -> bool:
    return "null" in schema.get("type", ()) or any(map(_takes_null, schema.get("anyOf", ())))
