"""Claude Code's event stream."""

import json
from collections.abc import Iterable
from typing import Any

from advisor.core.records import Json
from advisor.hosts import traces

ANSWER_CHANNEL = "StructuredOutput"
_HARMLESS_BLOCKS = ("text", "thinking", "redacted_thinking")


class Stream:
    """It is boiled down as it is read, since it repeats the answer in tiny pieces."""

    def __init__(self, events: Iterable[Json]) -> None:
        self.init: Json = {}
        self.result: Json = {}
        self.api_error: str | None = None
        self.served: list[str | None] = []
        self.tool_calls = 0
        self._answer: list[str] = []
        self._prose: list[str] = []
        self._parsed = ""
        self._streaming: object = None
        for event in events:
            self._add(event)

    @property
    def answer(self) -> str:
        """What came through the answer channel or, failing that, as plain text."""
        return "".join(self._answer) or self._parsed or "".join(self._prose)

    def _add(self, event: Json) -> None:
        kind, inner = event.get("type"), traces.table(event, "event")
        if kind == "system" and event.get("subtype") == "init":
            self.init = event
        elif kind == "result":
            self.result = event
        elif kind == "assistant" and event.get("error"):
            self.api_error = str(event["error"])
        elif kind == "assistant":
            self._add_message(traces.table(event, "message"))
        elif inner.get("type") == "message_start":
            message = traces.table(inner, "message")
            self.served.append(traces.string(message.get("model")))
            self._streaming, self._answer, self._prose = message.get("id"), [], []
            self._parsed = ""
        elif inner.get("type") == "content_block_start":
            block = traces.table(inner, "content_block")
            self.tool_calls += is_tool_call(block)
            if _is_answer(block):
                self._answer = []
        elif delta := traces.table(inner, "delta"):
            self._answer.append(traces.string(delta.get("partial_json")) or "")
            self._prose.append(traces.string(delta.get("text")) or "")

    def _add_message(self, message: Json) -> None:
        """After a broken stream, Claude Code asks again without streaming. Then this is all."""
        self.served.append(traces.string(message.get("model")))
        if message.get("id") != self._streaming:
            self._answer, self._prose = [], []
        for block in map(traces.table, traces.items(message.get("content"))):
            if _is_answer(block):
                self._parsed = json.dumps(block.get("input"))


def _is_answer(block: Json) -> bool:
    return block.get("type") == "tool_use" and block.get("name") == ANSWER_CHANNEL


def is_tool_call(block: Any) -> bool:
    """Whatever is not known to be harmless counts, so a new kind of tool fails closed."""
    block = traces.table(block)
    return block.get("type") not in _HARMLESS_BLOCKS and not _is_answer(block)
