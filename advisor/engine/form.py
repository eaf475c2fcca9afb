"""What a turn asks of the advisor, and what a consultation gives back."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

from advisor.core.records import Json

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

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


class Rejected(Exception):
    """An answer cannot be used. `field` is a name from the schema, never the model's own text."""

    def __init__(self, fault: Fault, field: str | None = None) -> None:
        super().__init__(fault, field)
        self.fault: Fault = fault
        self.field = field


@dataclass(frozen=True, kw_only=True)
class Form(Generic[T]):
    """The form that an advisor fills in."""

    instructions: str
    schema: Json
    # Gives its type to a value that fits the schema. It raises `Rejected` for any further rule.
    read: Callable[[Any], T]
    web_search: bool = False


@dataclass(frozen=True)
class Answer(Generic[T_co]):
    """What a kind's `run` returns: the advice as data, and as lines that no value can forge."""

    advice: T_co
    response: str
