"""Typed values to and from the plain ones that JSON can hold."""

from dataclasses import fields, is_dataclass
from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def dump(value: object) -> Any:
    # `msgspec.to_builtins` leaves out a field that `load` has left at its default.
    if is_dataclass(value):
        return {field.name: dump(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, dict):
        return {key: dump(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [dump(item) for item in value]
    if isinstance(value, bytes):
        # As Base64, which `load` takes back.
        return msgspec.to_builtins(value)
    return value


def load(kind: type[T], data: object) -> T:
    """Keys that the type lacks are passed over, and 2.0 counts as a whole number."""
    return msgspec.convert(data, kind, strict=False)
