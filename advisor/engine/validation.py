"""Accept an answer, or say in our own words why not. Nothing of a rejected answer leaves here."""

import json
import math
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from advisor.core import text
from advisor.core.records import ANSWER_LIMIT, Json
from advisor.engine import strict
from advisor.kinds.kind import Kind, Rejection

if TYPE_CHECKING:
    from jsonschema import ValidationError
    from jsonschema.protocols import Validator

# Deeper than this, an envelope could not be passed on by the MCP SDK.
_DEEPEST = 64


class Rejected(Exception):
    def __init__(self, rejection: Rejection) -> None:
        self.rejection = rejection


def validator(schema: Json) -> "Validator":
    """Loading jsonschema takes as long as half a child, so the engine calls this meanwhile."""
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    dialect = validators.validator_for(schema, Draft202012Validator)
    if "multipleOf" in json.dumps(schema):
        dialect = validators.extend(dialect, {"multipleOf": _multiple_of})  # type: ignore[no-untyped-call]
    # With an empty registry, no $ref is ever fetched.
    return dialect(schema, registry=Registry())


def validate(raw: str, kind: Kind, adapted: strict.Adapted, judge: "Validator") -> Any:
    """The answer as the kind's schema describes it, or `Rejected`."""
    if text.size(raw) > ANSWER_LIMIT:
        raise Rejected(Rejection("oversized-output"))
    if not raw.strip():
        raise Rejected(Rejection("empty-output"))

    def no_duplicates(pairs: list[tuple[str, Any]]) -> Json:
        found: Json = {}
        for name, value in pairs:
            if name in found:
                known = name in _field_names(kind.schema)
                raise Rejected(Rejection("duplicate-field", name if known else None))
            found[name] = value
        return found

    def parse(source: str) -> Any:
        return json.loads(
            source, object_pairs_hook=no_duplicates, parse_constant=_finite, parse_float=_finite
        )

    try:
        answer = adapted.restore(parse(raw), parse)
        if _depth(answer) > _DEEPEST:
            raise ValueError
        error = next(judge.iter_errors(answer), None)
    except (ValueError, RecursionError, OverflowError):
        raise Rejected(Rejection("invalid-json")) from None
    rejection = _classify(error) if error else kind.check and kind.check(answer)
    if rejection:
        raise Rejected(rejection)
    return answer


def _multiple_of(
    judge: "Validator", step: float, value: Any, _schema: Json
) -> Iterator["ValidationError"]:
    """In binary floating point, 0.3 is no multiple of 0.1."""
    from fractions import Fraction

    from jsonschema import ValidationError

    if judge.is_type(value, "number") and Fraction(str(value)) % Fraction(str(step)):
        yield ValidationError("not a multiple")


def _depth(value: Any) -> int:
    inner = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return 1 + max(map(_depth, inner), default=0)


def _finite(literal: str) -> float:
    if not math.isfinite(number := float(literal)):
        raise ValueError
    return number


def _classify(error: "ValidationError") -> Rejection:
    if error.validator == "required":
        names: Any = error.validator_value
        absent = next(name for name in names if name not in error.instance)  # type: ignore[operator]
        return Rejection("missing-field", absent)
    if error.validator in ("additionalProperties", "unevaluatedProperties"):
        return Rejection("extra-field")
    # The schema's path, unlike the answer's, holds only names that the model did not choose.
    field, steps = None, iter(error.absolute_schema_path)
    for step in steps:
        if step == "properties":
            field = str(next(steps, "")) or field
    value = error.instance
    blank = value == [] or (isinstance(value, str) and not text.one_line(value))
    return Rejection("blank-field" if blank and error.validator != "type" else "wrong-type", field)


def _field_names(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if isinstance(properties := node.get("properties"), dict):
            yield from properties
        node = list(node.values())
    if isinstance(node, list):
        for item in node:
            yield from _field_names(item)
