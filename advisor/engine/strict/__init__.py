"""Adapt a schema to the hosts' strict mode, and turn an answer back into the schema's own terms.

Strict mode wants an object at the top, every object closed and every property required. So an
optional property becomes nullable, and whatever cannot be said that way travels as JSON text.
What is left out, such as a pattern, still holds: the answer is validated against the original.
"""

import re

from advisor.core.records import Json
from advisor.engine.strict import shapes
from advisor.engine.strict.adapter import Adapter
from advisor.engine.strict.shapes import Adapted, Parse

__all__ = ["Adapted", "Parse", "adapt"]

# On Claude Code the top-level properties are a tool's arguments, whose names Anthropic limits.
_ARGUMENT_NAME = re.compile(r"[A-Za-z0-9_.-]{1,64}")


def adapt(schema: Json) -> Adapted:
    adapted = Adapter(schema).adapt(schema, ancestors=())
    names = adapted.schema.get("properties")
    if names and all(map(_ARGUMENT_NAME.fullmatch, names)):
        return adapted
    return shapes.wrapped(adapted)
