"""A caller's own JSON Schema, as the form of an answer."""

import json
from collections.abc import Iterator
from typing import Any

import jsonschema_rs

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import Json
from advisor.engine import validation
from advisor.engine.form import Form
from advisor.kinds import forms
from advisor.kinds.ask import patterns

SCHEMA_LIMIT = 128 << 10
# The validator takes no more levels than this, and twice as many could not be handed to it.
_DEEPEST = 256
# Keywords whose values are data, and those whose keys are the caller's own names.
_DATA = ("const", "enum", "default", "examples")
_BY_NAME = ("properties", "patternProperties", "$defs", "definitions", "dependentSchemas")


def form(schema: Json) -> Form[Any]:
    """Check the schema before anything is spent on an answer that could not be judged."""
    try:
        usable = _usable(schema)
    except jsonschema_rs.ValidationError as error:
        place = "".join(f"/{step}" for step in error.instance_path)
        raise _refusal(f"at {place}, {error.message}" if place else error.message) from None
    except (ValueError, RecursionError):
        raise _refusal("it is nested too deeply, or holds text that is not Unicode") from None
    return Form(
        instructions=forms.instructions("ask/caller_schema.md"),
        schema=usable,
        read=lambda value: value,
    )


def parse(data: bytes, name: str) -> Json:
    try:
        schema = json.loads(text.decode(data, name, "usage"))
    except (ValueError, RecursionError) as error:
        raise _refusal(f"{name} is not JSON ({error})") from None
    if not isinstance(schema, dict):
        raise _refusal(f"{name} is not a JSON Schema object")
    if _is_too_deep(schema):
        raise _refusal("it is nested too deeply")
    return schema


def _is_too_deep(schema: Json) -> bool:
    level: list[Any] = [schema]
    for _ in range(_DEEPEST):
        in_objects = [item for node in level if isinstance(node, dict) for item in node.values()]
        in_arrays = [item for node in level if isinstance(node, list) for item in node]
        level = in_objects + in_arrays
    return bool(level)


def _usable(schema: Json) -> Json:
    written = json.dumps(schema)
    if len(written) > SCHEMA_LIMIT:
        raise text.too_large("The schema", SCHEMA_LIMIT)
    if schema.get("$ref") == "#":
        raise _refusal("it refers to itself without end")
    copy: Json = json.loads(written)
    for part in _parts(copy):
        for reference in (part.get("$ref"), part.get("$dynamicRef")):
            if isinstance(reference, str) and not reference.startswith("#"):
                raise _refusal(f"it has a remote $ref, {reference}")
        if isinstance(part.get("pattern"), str):
            part["pattern"] = patterns.spelled_out(part["pattern"])
    validation.validator(copy)
    return copy


def _parts(node: Any) -> Iterator[Json]:
    """The schema and each one inside it."""
    if isinstance(node, list):
        for item in node:
            yield from _parts(item)
    elif isinstance(node, dict):
        yield node
        for key, value in node.items():
            if key in _BY_NAME and isinstance(value, dict):
                yield from _parts(list(value.values()))
            elif key not in _DATA:
                yield from _parts(value)


def _refusal(problem: str) -> AdvisorError:
    return AdvisorError(
        "usage", f"The schema cannot be used: {problem}.", "Give one self-contained JSON Schema."
    )
