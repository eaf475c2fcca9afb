"""What every kind of consultation provides."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Literal, NamedTuple

from advisor.core.records import Json

Fault = Literal[
    "empty-output",
    "oversized-output",
    "invalid-json",
    "duplicate-field",
    "missing-field",
    "extra-field",
    "wrong-type",
    "blank-field",
]


class Rejection(NamedTuple):
    """`field` is a name from the schema, never text that the model chose."""

    fault: Fault
    field: str | None = None


class Kind(NamedTuple):
    """`check` holds the rules that a schema cannot state. It sees only answers that fit it."""

    name: str
    instructions: str
    schema: Json
    check: Callable[[Json], Rejection | None] | None = None


def prose(name: str) -> str:
    return Path(__file__).with_name(f"{name}.md").read_text("utf-8").strip()


def instructions(name: str) -> str:
    return f"{prose('common')}\n{prose(name)}"


def schema(name: str) -> Json:
    return dict(json.loads(Path(__file__).with_name(f"{name}.schema.json").read_bytes()))
