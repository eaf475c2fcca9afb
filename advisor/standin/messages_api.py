"""Anthropic's Messages API, as far as Claude Code needs it."""

import json
from collections.abc import Iterator
from uuid import uuid4

from advisor.core.records import Json
from advisor.standin.replies import Heard, Reply

_ANSWER_CHANNEL = "StructuredOutput"


def offered(body: Json) -> tuple[list[str], Json | None]:
    tools = {tool["name"]: tool.get("input_schema") for tool in body.get("tools") or ()}
    return list(tools), tools.get(_ANSWER_CHANNEL)


def events(heard: Heard, reply: Reply) -> Iterator[Json]:
    blocks: list[tuple[str | None, str]] = [(None, reply.commentary)] if reply.commentary else []
    blocks += [(name, json.dumps(given)) for name, given in reply.calls]
    if text := reply.text(heard):
        blocks.append((_ANSWER_CHANNEL if heard.schema and text.startswith("{") else None, text))
    message: Json = {
        "id": f"msg_{uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": reply.model or heard.body["model"],
        "content": [],
        "usage": {"input_tokens": 100, "output_tokens": 1},
    }
    yield {"type": "message_start", "message": message}
    for index, (tool, content) in enumerate(blocks):
        start: Json = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": content}
        if tool:
            start = {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": content}
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": "tool_use" if any(tool for tool, _ in blocks) else "end_turn"}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 20}}
    yield {"type": "message_stop"}


def whole(streamed: list[Json]) -> Json:
    """The same reply as one message, which Claude Code asks for after a broken stream."""
    starts = [event["content_block"] for event in streamed if "content_block" in event]
    deltas = [event["delta"] for event in streamed if event["type"] == "content_block_delta"]
    content = [
        start
        | (
            {"input": json.loads(delta["partial_json"])}
            if "id" in start
            else {"text": delta["text"]}
        )
        for start, delta in zip(starts, deltas, strict=True)
    ]
    return dict(streamed[0]["message"] | streamed[-2]["delta"] | {"content": content})
