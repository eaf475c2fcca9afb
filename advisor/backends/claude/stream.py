"""Claude Code's event stream."""

import json
from collections.abc import Iterable

from advisor.backends.claude.tools import ANSWER_CHANNEL, is_call_to
from advisor.core.records import Json
from advisor.hosts import traces


class Stream:
    """It is boiled down as it is read, since it repeats the answer in tiny pieces."""

    def __init__(self, events: Iterable[Json]) -> None:
        self.init: Json = {}
        self.result: Json = {}
        # Claude Code's own name for a request that failed, such as `rate_limit`.
        self.api_error: str | None = None
        self.served_models: list[str | None] = []
        # How each block of each reply began.
        self.blocks: list[Json] = []
        # The counts of tokens of each reply that was streamed.
        self.usages: list[Json] = []
        self._reply = _Reply(message_id=None)
        for event in events:
            self._add(event)

    @property
    def answer(self) -> str:
        """What the last reply sent through the answer channel or, failing that, as plain text."""
        return "".join(self._reply.answer) or "".join(self._reply.text)

    def _add(self, event: Json) -> None:
        kind = event.get("type")
        if kind == "system" and event.get("subtype") == "init":
            self.init = event
        elif kind == "result":
            self.result = event
        elif kind == "assistant" and event.get("error"):
            self.api_error = str(event["error"])
        elif kind == "assistant":
            self._add_whole(traces.table(event, "message"))
        else:
            self._add_piece(traces.table(event, "event"))

    def _add_piece(self, piece: Json) -> None:
        if piece.get("type") == "message_start":
            message = traces.table(piece, "message")
            self.served_models.append(traces.string(message.get("model")))
            self._reply = _Reply(message_id=message.get("id"), streamed=True)
            self.usages.append(traces.table(message, "usage"))
        elif piece.get("type") == "message_delta" and self.usages:
            counts = traces.table(piece, "usage").items()
            self.usages[-1] |= {name: count for name, count in counts if count is not None}
        elif piece.get("type") == "content_block_start":
            block = traces.table(piece, "content_block")
            self.blocks.append(block)
            self._reply.start(block, piece.get("index"))
        elif piece.get("type") == "content_block_delta":
            self._reply.extend(traces.table(piece, "delta"), piece.get("index"))

    def _add_whole(self, message: Json) -> None:
        """Each block comes again, parsed. After a broken stream that is all that there is."""
        self.served_models.append(traces.string(message.get("model")))
        if message.get("id") != self._reply.message_id:
            self._reply = _Reply(message_id=message.get("id"))
        for block in traces.tables(message.get("content")):
            self._reply.complete(block)


class _Reply:
    """The raw text of one message from the model."""

    def __init__(self, *, message_id: object, streamed: bool = False) -> None:
        self.message_id = message_id
        self.answer: list[str] = []
        self.text: list[str] = []
        self._streamed = streamed
        self._answer_index: object = None

    def start(self, block: Json, index: object) -> None:
        if is_call_to(block, ANSWER_CHANNEL):
            self.answer = []
            self._answer_index = index

    def extend(self, delta: Json, index: object) -> None:
        self.text.append(traces.string(delta.get("text")) or "")
        if index == self._answer_index:
            self.answer.append(traces.string(delta.get("partial_json")) or "")

    def complete(self, block: Json) -> None:
        if is_call_to(block, ANSWER_CHANNEL) and not any(self.answer):
            self.answer = [json.dumps(block.get("input"))]
        elif not self._streamed:
            self.text.append(traces.string(block.get("text")) or "")
