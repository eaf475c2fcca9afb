"""Adapt a schema to the hosts' strict mode, and turn an answer back into the schema's own terms.

Strict mode wants an object at the top, every object closed and every property required. So an
optional property becomes nullable, and whatever cannot be said that way travels as JSON text.
Constraints such as patterns are left out: the answer is validated against the original.
"""

import json
from collections.abc import Callable
from typing import Any, NamedTuple
from urllib.parse import unquote

from advisor.core.records import Json

_SCALARS = {str: "string", bool: "boolean", int: "integer", float: "number", type(None): "null"}
_INEXPRESSIBLE = {
    *("allOf", "if", "patternProperties", "prefixItems", "dependentSchemas", "$dynamicRef"),
}
_MOST_BYTES = 50_000
_MOST_DEPTH = 8

Parse = Callable[[str], Any]


class Adapted(NamedTuple):
    """`restore` takes a value of the strict schema, and the parser for JSON text inside it."""

    schema: Json
    restore: Callable[[Any, Parse], Any]


def adapt(schema: Json) -> Adapted:
    inner = _Adapter(schema).node(schema, ())
    if inner.schema.get("type") == "object":
        return inner

    def unwrap(value: Any, parse: Parse) -> Any:
        # A provider that ignores the strict schema answers in the caller's.
        wrapped = isinstance(value, dict) and list(value) == ["answer"]
        return inner.restore(value["answer"], parse) if wrapped else value

    return Adapted(_closed({"answer": inner.schema}), unwrap)


class _Adapter:
    def __init__(self, root: Json) -> None:
        self._root = root
        self._bytes = 0

    def node(self, node: Any, above: tuple[int, ...]) -> Adapted:
        target = self._follow(node)
        if target is None or id(target) in above or len(above) > _MOST_DEPTH:
            return _JSON_TEXT
        # References are written out, so a small schema can make a huge one.
        names = target.get("properties", ())
        self._bytes += 100 + len(
            json.dumps([target.get("enum"), node.get("description"), *names, *names])
        )
        if self._bytes > _MOST_BYTES or _INEXPRESSIBLE & target.keys():
            plain = target.get("type") in _SCALARS.values()
            return Adapted({"type": target["type"]}, _same) if plain else _JSON_TEXT
        made = self._shape(target, (*above, id(target)))
        if made is not _JSON_TEXT and isinstance(about := node.get("description"), str):
            return made._replace(schema=made.schema | {"description": about})
        return made

    def _shape(self, node: Json, above: tuple[int, ...]) -> Adapted:
        values = [node["const"]] if "const" in node else node.get("enum")
        if values and all(type(value) in _SCALARS for value in values):
            if "null" not in node.get("type", "null"):
                values = [value for value in values if value is not None] or values
            types = sorted({_SCALARS[type(value)] for value in values})
            return Adapted({"type": types[0] if len(types) == 1 else types, "enum": values}, _same)
        kind = node.get("type", "object" if "properties" in node else None)
        branches = node.get("anyOf") or node.get("oneOf")
        if values or (branches and kind in ("object", "array")):
            return _JSON_TEXT
        if isinstance(kind, list) and not set(kind) <= set(_SCALARS.values()):
            return _either([self._shape(node | {"type": one}, above) for one in kind])
        if kind == "object":
            return self._object(node, above)
        if kind == "array" and isinstance(node.get("items"), dict):
            return _array(self.node(node["items"], above))
        if kind and kind != "array":
            return Adapted({"type": kind}, _same)
        return _either([self.node(one, above) for one in branches]) if branches else _JSON_TEXT

    def _object(self, node: Json, above: tuple[int, ...]) -> Adapted:
        properties, required = node.get("properties"), node.get("required", [])
        is_map = isinstance(node.get("additionalProperties"), dict)
        if not properties or is_map or not set(required) <= properties.keys():
            return _JSON_TEXT
        fields = {name: self.node(sub, above) for name, sub in properties.items()}
        optional = {n for n, f in fields.items() if n not in required and not _takes_null(f.schema)}

        def restore(value: Any, parse: Parse) -> Any:
            if not isinstance(value, dict):
                return value
            return {
                name: fields[name].restore(item, parse) if name in fields else item
                for name, item in value.items()
                if item is not None or name not in optional
            }

        wire = {
            name: {"anyOf": [field.schema, {"type": "null"}]} if name in optional else field.schema
            for name, field in fields.items()
        }
        return Adapted(_closed(wire), restore)

    def _follow(self, node: Any) -> Json | None:
        """The schema that a chain of plain JSON pointers leads to."""
        for _ in range(_MOST_DEPTH):
            if not isinstance(node, dict) or "$ref" not in node:
                return node if isinstance(node, dict) else None
            anchor, *steps = unquote(node["$ref"]).split("/")
            if anchor != "#" or "properties" in node:
                return None
            node = self._root
            for step in steps:
                key = step.replace("~1", "/").replace("~0", "~")
                node = node.get(key) if isinstance(node, dict) else None
        return None


def _closed(properties: Json) -> Json:
    return {
        "type": "object",
        "properties": properties,
        "required": list(properties),
        "additionalProperties": False,
    }


def _array(item: Adapted) -> Adapted:
    def restore(value: Any, parse: Parse) -> Any:
        return [item.restore(one, parse) for one in value] if isinstance(value, list) else value

    return Adapted({"type": "array", "items": item.schema}, restore)


def _either(branches: list[Adapted]) -> Adapted:
    if _JSON_TEXT in branches:
        return _JSON_TEXT  # Beside a branch for real strings, JSON text could not be told apart.

    def restore(value: Any, parse: Parse) -> Any:
        from jsonschema import Draft202012Validator

        fits = (
            branch for branch in branches if Draft202012Validator(branch.schema).is_valid(value)
        )
        return branch.restore(value, parse) if (branch := next(fits, None)) else value

    return Adapted({"anyOf": [branch.schema for branch in branches]}, restore)


def _takes_null(schema: Json) -> bool:
    return "null" in schema.get("type", ()) or any(map(_takes_null, schema.get("anyOf", ())))


def _same(value: Any, _parse: Parse) -> Any:
    return value


def _decode(value: Any, parse: Parse) -> Any:
    try:
        return parse(value) if isinstance(value, str) else value
    except json.JSONDecodeError:
        return value


_JSON_TEXT = Adapted({"type": "string", "description": "This value, as JSON text."}, _decode)
