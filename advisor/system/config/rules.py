"""The rules that a value in the settings may have to meet."""

import os
import re
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from advisor.core.errors import nearest
from advisor.core.records import Json

# Takes a key's full name and its value. Returns the value to use, or raises `Broken`.
Rule = Callable[[str, Any], Any]


class Broken(Exception):
    def __init__(self, problem: str, hint: str) -> None:
        super().__init__(problem)
        self.problem = problem
        self.hint = hint


def table(name: str, value: Any) -> Json:
    if not isinstance(value, dict):
        raise Broken(f"`{name}` is not a table", f"Write it as [{name}], with its keys below.")
    return value


def applied(rules: Mapping[str, Rule], values: Json, prefix: str = "") -> Json:
    """A table's values, each after its key's rule. `prefix` is the table's name and a dot."""
    for key in values:
        if key not in rules:
            raise Broken(f"`{prefix}{key}` is not a known key", nearest(key, rules))
    return {key: rules[key](prefix + key, value) for key, value in values.items()}


def must_be(wanted: str, holds: Callable[[Any], object]) -> Rule:
    def rule(key: str, value: Any) -> Any:
        if holds(value):
            return value
        raise Broken(f"`{key}` cannot be {value!r}", f"It must be {wanted}.")

    return rule


def one_of(choices: tuple[str, ...]) -> Rule:
    def rule(key: str, value: Any) -> str:
        if isinstance(value, str) and value.lower() in choices:
            return value.lower()
        raise Broken(f"`{key}` cannot be {value!r}", nearest(str(value), choices))

    return rule


def whole_number(most: int = 10**15) -> Rule:
    wanted = f"a whole number from 1 to {most:,}"
    return must_be(wanted, lambda value: type(value) is int and 0 < value <= most)


def never_repeated(wanted: str, pattern: re.Pattern[str]) -> Rule:
    """For where people paste a key by mistake, so that the message must not hold the value."""

    def rule(key: str, value: Any) -> str:
        if isinstance(value, str) and pattern.fullmatch(value):
            return value
        raise Broken(f"`{key}` is not valid", f"It must be {wanted}.")

    return rule


def folders(key: str, value: Any) -> tuple[Path, ...]:
    if not (isinstance(value, list) and all(_is_absolute(folder) for folder in value)):
        hint = 'It must be a list of absolute folders, such as ["~/work"].'
        raise Broken(f"`{key}` cannot be {value!r}", hint)
    if any("*" in folder for folder in value):
        hint = "Name the folder; everything below it is included."
        raise Broken(f"`{key}` holds a wildcard", hint)
    return tuple(Path(os.path.realpath(os.path.expanduser(folder))) for folder in value)


def _is_absolute(path: Any) -> bool:
    return isinstance(path, str) and path.isprintable() and os.path.isabs(os.path.expanduser(path))


FLAG = must_be("true or false", lambda value: isinstance(value, bool))
AMOUNT = must_be("a number above 0", lambda value: type(value) in (int, float) and 0 < value < 1e9)
_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9._:/\[\]-]{0,127}")
NAME = must_be(
    "1 to 128 of A-Z a-z 0-9 . _ : / - [ ], starting with a letter or digit",
    lambda value: isinstance(value, str) and _NAME.fullmatch(value),
)
