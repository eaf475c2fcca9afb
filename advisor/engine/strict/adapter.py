"""Choose a strict shape for each part of a schema, within the limits that OpenAI documents."""

import json
import re
from typing import Any
from urllib.parse import unquote

from advisor.core.records import Json
from advisor.engine.strict import shapes
from advisor.engine.strict.shapes import JSON_TEXT, Adapted
from advisor.exhibits import secrets

_SCALAR_TYPES = {
    str: "string",
    bool: "boolean",
    int: "integer",
    float: "number",
    type(None): "null",
}
_INEXPRESSIBLE = {
    "allOf",
    "if",
    "patternProperties",
    "prefixItems",
    "dependentSchemas",
    "$dynamicRef",
}
# Not `multipleOf`: Claude Code checks it in floating point, and would refuse 0.3 for 0.1.
_NUMBER_BOUNDS = ("minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum")
_ARRAY_BOUNDS = ("minItems", "maxItems")
# Strict mode refuses a name or a value that holds a quote or a line break.
_NEEDS_ESCAPE = re.compile(r'["\\\x00-\x1f]')

# References are written out, so a small schema can make a huge one. This keeps it short enough
# for a command line, and below the limits on properties (5,000) and on their text (120,000).
_MOST_BYTES = 50_000
_BYTES_OF_A_PART = 100
_MOST_DEPTH = 8
_MOST_ENUM_VALUES = 1_000
_MOST_ENUM_BYTES = 15_000


class Adapter:
    """For one schema, whose limits it counts down."""

    def __init__(self, root: Json) -> None:
        self._root = root
        self._bytes_left = _MOST_BYTES
        self._enum_values_left = _MOST_ENUM_VALUES

    def adapt(self, written: Any, ancestors: tuple[Json, ...]) -> Adapted:
        part = self._resolved(written)
        if part is None or len(ancestors) > _MOST_DEPTH:
            return JSON_TEXT
        if any(part is ancestor for ancestor in ancestors):
            return JSON_TEXT
        description = written.get("description")
        # A property's name stands twice, since it is also listed as required.
        names = list(part.get("properties", ()))
        self._bytes_left -= _BYTES_OF_A_PART + len(json.dumps([description, names, names]))
        if self._bytes_left < 0 or _INEXPRESSIBLE & part.keys():
            is_scalar = part.get("type") in _SCALAR_TYPES.values()
            return Adapted({"type": part["type"]}) if is_scalar else JSON_TEXT
        shape = self._shape(part, (*ancestors, part))
        if shape is JSON_TEXT or not isinstance(description, str):
            return shape
        return shape.with_keywords({"description": secrets.mask(description)[0]})

    def _shape(self, part: Json, ancestors: tuple[Json, ...]) -> Adapted:
        values = [part["const"]] if "const" in part else part.get("enum")
        if values:
            return self._enum(values, part)
        type_name = part.get("type", "object" if "properties" in part else None)
        branches = part.get("anyOf") or part.get("oneOf")
        if type_name is None and branches:
            return shapes.either([self.adapt(branch, ancestors) for branch in branches])
        if type_name is None or (branches and type_name in ("object", "array")):
            return JSON_TEXT
        if type_name == "object":
            return self._object(part, ancestors)
        if type_name == "array":
            return self._array(part, ancestors)
        type_names = type_name if isinstance(type_name, list) else [type_name]
        if "object" in type_names or "array" in type_names:
            return shapes.either(
                [self._shape(part | {"type": one}, ancestors) for one in type_names]
            )
        is_number = "number" in type_names or "integer" in type_names
        return Adapted({"type": type_name} | (_bounds(part, _NUMBER_BOUNDS) if is_number else {}))

    def _enum(self, values: list[Any], part: Json) -> Adapted:
        """Values that cannot be listed here are known to the model from the prompt."""
        if any(type(value) not in _SCALAR_TYPES for value in values):
            return JSON_TEXT
        if "null" not in part.get("type", "null"):
            values = [value for value in values if value is not None] or values
        types = sorted({_SCALAR_TYPES[type(value)] for value in values})
        unlisted = Adapted({"type": types[0] if len(types) == 1 else types})
        listing = json.dumps(values)
        if len(values) > self._enum_values_left or len(listing) > _MOST_ENUM_BYTES:
            return unlisted
        _, secrets_among_them = secrets.mask(listing)
        if secrets_among_them or any(_NEEDS_ESCAPE.search(str(value)) for value in values):
            return unlisted
        self._enum_values_left -= len(values)
        self._bytes_left -= len(listing)
        return unlisted.with_keywords({"enum": values})

    def _object(self, part: Json, ancestors: tuple[Json, ...]) -> Adapted:
        properties, required = part.get("properties"), part.get("required", [])
        is_map = isinstance(part.get("additionalProperties"), dict)
        if not properties or is_map or not set(required) <= properties.keys():
            return JSON_TEXT
        if any(map(_NEEDS_ESCAPE.search, properties)):
            return JSON_TEXT
        fields = {name: self.adapt(field, ancestors) for name, field in properties.items()}
        return shapes.closed_object(fields, required)

    def _array(self, part: Json, ancestors: tuple[Json, ...]) -> Adapted:
        if not isinstance(part.get("items"), dict):
            return JSON_TEXT
        item = self.adapt(part["items"], ancestors)
        return shapes.array(item).with_keywords(_bounds(part, _ARRAY_BOUNDS))

    def _resolved(self, part: Any) -> Json | None:
        """The schema that a chain of plain JSON pointers leads to."""
        for _ in range(_MOST_DEPTH):
            if not isinstance(part, dict):
                return None
            if "$ref" not in part:
                return part
            anchor, *steps = unquote(part["$ref"]).split("/")
            if anchor != "#" or "properties" in part:
                return None
            part = self._root
            for step in steps:
                key = step.replace("~1", "/").replace("~0", "~")
                part = part.get(key) if isinstance(part, dict) else None
        return None


def _bounds(part: Json, keywords: tuple[str, ...]) -> Json:
    """Only numbers: in draft 4, `exclusiveMinimum` is true or false."""
    return {name: part[name] for name in keywords if type(part.get(name)) in (int, float)}
