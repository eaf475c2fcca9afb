"""What is posted to a chat-completions server."""

import json
from dataclasses import dataclass
from typing import Literal

from advisor.core.records import Json, Seat


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    content: str


@dataclass(frozen=True, kw_only=True)
class Request:
    """The last three fields are what a server may refuse, and a request can do without."""

    seat: Seat
    instructions: str
    schema: Json
    conversation: tuple[Message, ...]
    with_response_format: bool = True
    with_system_role: bool = True
    max_tokens: int | None = None

    def messages(self) -> list[Message]:
        # A server that enforces a schema seldom shows it to the model, and others do neither.
        schema = json.dumps(self.schema, separators=(",", ":"), ensure_ascii=False)
        guidance = f"{self.instructions}\n\nThe answer's JSON Schema:\n{schema}"
        first = Message("system" if self.with_system_role else "user", guidance)
        return _alternating([first, *self.conversation])

    def body(self, host: str) -> Json:
        body: Json = {
            "model": self.seat.model,
            "messages": [vars(message) for message in self.messages()],
            "stream": False,
        }
        if self.seat.effort != "none":
            body["reasoning_effort"] = self.seat.effort
        if self.with_response_format:
            named = {"name": "answer", "strict": True, "schema": self.schema}
            body["response_format"] = {"type": "json_schema", "json_schema": named}
        if self.max_tokens is not None:
            body["max_tokens"] = self.max_tokens
        if host == "openrouter.ai":
            # Left to itself, it drops the middle of a prompt that a small model cannot hold.
            body["plugins"] = [{"id": "context-compression", "enabled": False}]
        return body


def _alternating(messages: list[Message]) -> list[Message]:
    """Many chat templates refuse two messages in a row from one side."""
    merged = messages[:1]
    for message in messages[1:]:
        if message.role == merged[-1].role:
            merged[-1] = Message(message.role, f"{merged[-1].content}\n\n{message.content}")
        else:
            merged.append(message)
    return merged
