"""A free question whose answer follows the caller's own JSON Schema."""

import json
import re
from collections.abc import Iterator
from typing import Any

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import Json
from advisor.kinds.kind import Kind, instructions

SCHEMA_LIMIT = 32 << 10
_DATA = ("const", "enum", "default", "examples")
_BY_NAME = ("properties", "patternProperties", "$defs", "definitions", "dependentSchemas")


def kind(schema: Json) -> Kind:
    """Check the schema before anything is spent on an answer that could not be judged."""
    from jsonschema import Draft202012Validator, SchemaError, validators
    from referencing import Registry
    from referencing.exceptions import Unresolvable
    from referencing.jsonschema import DRAFT202012

    if not isinstance(schema.get("$schema", ""), str):
        raise _refusal("its $schema is not a string")
    try:
        if len(json.dumps(schema)) > SCHEMA_LIMIT:
            raise text.too_large("The schema", SCHEMA_LIMIT)
        dialect = validators.validator_for(schema, Draft202012Validator)
        dialect.check_schema(schema)
        resolver = Registry().resolver_with_root(DRAFT202012.create_resource(schema))
        for key, value in _loose_ends(schema):
            if key == "patternProperties":
                re.compile(value)
            elif not value.startswith("#"):
                raise _refusal(f"it has a remote $ref, {value}")
            else:
                dialect.check_schema(resolver.lookup(value).contents)
        dialect(schema, registry=Registry()).is_valid({})
    except re.error as error:
        raise _refusal(f"a key of patternProperties is no pattern ({error})") from None
    except SchemaError as error:
        raise _refusal(f"at {error.json_path}, {error.message}") from None
    except (Unresolvable, ValueError, TypeError):
        raise _refusal("it has a $ref that leads nowhere") from None
    except RecursionError:
        raise _refusal("it is nested too deeply, or refers to itself without end") from None
    return Kind("ask", instructions("custom"), schema)


def parse(data: bytes, name: str) -> Json:
    try:
        schema = json.loads(text.decode(data, name, "usage"))
    except (ValueError, RecursionError) as error:
        raise _refusal(f"{name} is not JSON ({error})") from None
    if not isinstance(schema, dict):
        raise _refusal(f"{name} is not a JSON Schema object")
    return schema


def render(advice: Any) -> str:
    return json.dumps(advice)


def _loose_ends(node: Any) -> Iterator[tuple[str, str]]:
    """References and key patterns, which a metaschema does not follow up."""
    if isinstance(node, list):
        for item in node:
            yield from _loose_ends(item)
    elif isinstance(node, dict):
        for key, value in node.items():
            if key in ("$ref", "$dynamicRef") and isinstance(value, str):
                yield key, value
            elif key in _BY_NAME and isinstance(value, dict):
                yield from ((key, name) for name in value if key == "patternProperties")
                yield from _loose_ends(list(value.values()))
            elif key not in _DATA:
                yield from _loose_ends(value)


def _refusal(problem: str) -> AdvisorError:
    return AdvisorError(
        "usage", f"The schema cannot be used: {problem}.", "Give one self-contained JSON Schema."
    )
