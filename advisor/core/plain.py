"""Typed values to and from the plain ones that JSON can hold."""

from typing import Any, TypeVar

import msgspec

T = TypeVar("T")


def dump(value: object) -> Any:
    return msgspec.to_builtins(value)


def load(kind: type[T], data: object) -> T:
    """Keys that the type lacks are passed over."""
    return msgspec.convert(data, kind)
