"""What a turn asks of the advisor, and what a consultation gives back."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from advisor.core import text
from advisor.core.records import INPUT_LIMIT, Json, Seat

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


# Numbered code takes about this many bytes a token, and prose more.
_BYTES_PER_TOKEN = 3
_MOST_ANSWER_TOKENS = 8000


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

    def room_on(self, seat: Seat, bytes_in_thread: int) -> int:
        """The bytes that a message may take beside this form, with its exhibits."""
        window = seat.context_tokens
        if window is None:
            return INPUT_LIMIT
        for_answer = min(window // 4, _MOST_ANSWER_TOKENS)
        taken = text.size(self.instructions) + len(json.dumps(self.schema)) + bytes_in_thread
        free = (window - for_answer) * _BYTES_PER_TOKEN - taken
        return max(0, min(INPUT_LIMIT, free))

    def require_room(self, prompt: str, seat: Seat, bytes_in_thread: int) -> None:
        room = self.room_on(seat, bytes_in_thread)
        if text.size(prompt) <= room:
            return
        if room == INPUT_LIMIT:
            raise text.too_large("The text with its exhibits", INPUT_LIMIT)
        what = "For this seat's context_tokens, the text with its exhibits"
        hint = f"Send less, or raise context_tokens of `{seat.name}` if the model holds more."
        raise text.too_large(what, room, hint)


class Answer(NamedTuple, Generic[T_co]):
    """What a kind's `run` returns: the advice as data, and as lines that no value can forge."""

    advice: T_co
    response: str
