"""Accept an answer, or say in our own words why not. Nothing of a rejected answer leaves here."""

import json
import math
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, TypeVar

import jsonschema_rs
import msgspec

from advisor.core import text
from advisor.core.records import ANSWER_LIMIT, Json
from advisor.engine import strict
from advisor.engine.form import Form, Rejected

T = TypeVar("T")

# Deeper than this, an envelope could not be passed on by the MCP SDK.
_DEEPEST = 64
# A chat template may have written the opening tag itself, so that only the closing one is seen.
_THOUGHTS = re.compile(r"(?![{\[\"`~]).*?</think(?:ing)?>", re.DOTALL | re.IGNORECASE)
_FENCED = re.compile(
    r"(?P<fence>`{3,}+|~{3,}+)[ \t]*+[A-Za-z5]*+(?P<inside>.*)(?P=fence)", re.DOTALL
)


def validator(schema: Json) -> jsonschema_rs.Validator:
    """It never fetches a $ref, and takes `format` as a note."""
    return jsonschema_rs.validator_for(schema, offline=True, validate_formats=False)


def read(raw: str, form: Form[T], adapted: strict.Adapted) -> T:
    """The answer as the form's own type, or `Rejected`."""
    if text.size(raw) > ANSWER_LIMIT:
        raise Rejected("oversized-output")
    bare = _unwrapped(raw)
    if not bare:
        raise Rejected("empty-output")
    parse = partial(_parse, schema=form.schema)
    try:
        given = _with_containers(parse(bare), adapted.schema, parse)
        answer = _visible(adapted.restore(given, parse), depth=1)
        error = next(validator(form.schema).iter_errors(answer), None)
    except (ValueError, RecursionError, OverflowError):
        raise Rejected("invalid-json") from None
    if error:
        raise _classify(error)
    try:
        return form.read(answer)
    except msgspec.ValidationError:
        # To a schema 1e30 is a whole number, and to the answer's own type it is none.
        raise Rejected("wrong-type") from None


def _unwrapped(raw: str) -> str:
    """Without a block of thoughts before it, or one fence around the whole."""
    bare = raw.removeprefix("\ufeff").strip()
    if thoughts := _THOUGHTS.match(bare):
        bare = bare[thoughts.end() :].strip()
    fenced = _FENCED.fullmatch(bare)
    return fenced["inside"].strip() if fenced else bare


def _parse(source: str, schema: Json) -> Any:
    def without_duplicates(pairs: list[tuple[str, Any]]) -> Json:
        found: Json = {}
        for name, value in pairs:
            if name in found:
                raise Rejected("duplicate-field", name if name in _field_names(schema) else None)
            found[name] = value
        return found

    return json.loads(
        source,
        object_pairs_hook=without_duplicates,
        parse_constant=_finite,
        parse_float=_finite,
        # Models break lines inside strings.
        strict=False,
    )


def _with_containers(value: Any, schema: Json, parse: strict.Parse) -> Any:
    """Models give an array or an object as JSON text. `schema` is the strict one that was sent."""
    choices = [one for one in schema.get("anyOf", [schema]) if one.get("type") != "null"]
    if len(choices) != 1:
        return value
    (schema,) = choices
    opening = {"array": "[", "object": "{"}.get(str(schema.get("type")))
    if opening and isinstance(value, str) and value.lstrip().startswith(opening):
        try:
            value = parse(value)
        except json.JSONDecodeError:
            return value
    if isinstance(value, list) and "items" in schema:
        return [_with_containers(item, schema["items"], parse) for item in value]
    if isinstance(value, dict) and "properties" in schema:
        known = schema["properties"]
        return {
            name: _with_containers(item, known[name], parse) if name in known else item
            for name, item in value.items()
        }
    return value


def _visible(value: Any, depth: int) -> Any:
    """The value with nothing in its text that could hide a message or drive a terminal."""
    if depth > _DEEPEST:
        raise ValueError
    if isinstance(value, str):
        return text.printable(value)
    if isinstance(value, list):
        return [_visible(item, depth + 1) for item in value]
    if isinstance(value, dict):
        return {text.printable(name): _visible(item, depth + 1) for name, item in value.items()}
    return value


def _finite(literal: str) -> float:
    number = float(literal)
    if not math.isfinite(number):
        raise ValueError
    return number


def _classify(error: jsonschema_rs.ValidationError) -> Rejected:
    if isinstance(error.kind, jsonschema_rs.ValidationErrorKind.Required):
        return Rejected("missing-field", error.kind.property)
    if error.kind.name in ("additionalProperties", "unevaluatedProperties"):
        return Rejected("extra-field")
    value = error.instance
    is_blank = value == [] or (isinstance(value, str) and not value.strip())
    if is_blank and error.kind.name != "type":
        return Rejected("blank-field", _field_at(error))
    return Rejected("wrong-type", _field_at(error))


def _field_at(error: jsonschema_rs.ValidationError) -> str | None:
    """The schema's path, unlike the answer's, holds only names that the model did not choose."""
    field = None
    steps = iter(error.evaluation_path)
    for step in steps:
        if step == "properties":
            field = str(next(steps, "")) or field
    return field


def _field_names(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if isinstance(properties := node.get("properties"), dict):
            yield from properties
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            yield from _field_names(item)
