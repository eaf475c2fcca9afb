"""Anthropic's Messages API, as far as Claude Code needs it."""

import json
from collections.abc import Iterator
from uuid import uuid4

from advisor.core.records import Json
from advisor.standin.replies import FOUND_URL, Heard, Reply

# The tool that the model calls. Claude Code carries it out by a request with the server's own.
CLIENT_SEARCH = "WebSearch"
SERVER_SEARCH = "web_search"
_ANSWER_CHANNEL = "StructuredOutput"


def offered(body: Json) -> tuple[list[str], Json | None]:
    schemas = {tool["name"]: tool.get("input_schema") for tool in body.get("tools") or ()}
    return list(schemas), schemas.get(_ANSWER_CHANNEL)


def events(heard: Heard, reply: Reply) -> Iterator[Json]:
    yield {"type": "message_start", "message": _empty_message(heard, reply)}
    if reply.error:
        yield {"type": "error", "error": reply.error}
        return
    blocks = _blocks(heard, reply)
    for index, block in enumerate(blocks):
        start, delta = _in_pieces(block)
        yield {"type": "content_block_start", "index": index, "content_block": start}
        if delta:
            yield {"type": "content_block_delta", "index": index, "delta": delta}
        yield {"type": "content_block_stop", "index": index}
    stop = {"stop_reason": _stop_reason(blocks, reply)}
    yield {"type": "message_delta", "delta": stop, "usage": {"output_tokens": 20}}
    yield {"type": "message_stop"}


def whole(heard: Heard, reply: Reply) -> Json:
    """The same reply as one message, which Claude Code asks for after a broken stream."""
    blocks = _blocks(heard, reply)
    for block in blocks:
        if block["type"] == "tool_use":
            block["input"] = json.loads(block["input"])
    ending = {"content": blocks, "stop_reason": _stop_reason(blocks, reply)}
    return _empty_message(heard, reply) | ending


def _empty_message(heard: Heard, reply: Reply) -> Json:
    return {
        "id": f"msg_{uuid4().hex}",
        "type": "message",
        "role": "assistant",
        "model": reply.model or heard.body["model"],
        "content": [],
        "usage": {"input_tokens": 100, "output_tokens": 1},
    }


def _blocks(heard: Heard, reply: Reply) -> list[Json]:
    if heard.tools == [SERVER_SEARCH]:
        return _search_results()
    if reply.searches:
        return [_call(CLIENT_SEARCH, json.dumps({"query": query})) for query in reply.searches]
    blocks = [_text(reply.commentary)] if reply.commentary else []
    blocks += [_call(call.name, json.dumps(call.input)) for call in reply.calls]
    text = reply.text(heard)
    if not text:
        return blocks
    if heard.schema and text.startswith("{") and not (reply.in_text or reply.refusal):
        return [*blocks, _call(_ANSWER_CHANNEL, text)]
    return [*blocks, _text(text)]


def _text(text: str) -> Json:
    return {"type": "text", "text": text}


def _call(name: str, raw_input: str) -> Json:
    """Its input stays text, so that a script can send what is no valid JSON."""
    return {"type": "tool_use", "id": f"toolu_{uuid4().hex}", "name": name, "input": raw_input}


def _search_results() -> list[Json]:
    call_id = f"srvtoolu_{uuid4().hex}"
    hit = {"type": "web_search_result", "title": "A page", "url": FOUND_URL}
    return [
        {"type": "server_tool_use", "id": call_id, "name": SERVER_SEARCH, "input": {}},
        {"type": "web_search_tool_result", "tool_use_id": call_id, "content": [hit]},
    ]


def _in_pieces(block: Json) -> tuple[Json, Json | None]:
    """How a block starts in a stream, and the delta that fills it."""
    if block["type"] == "text":
        return block | {"text": ""}, {"type": "text_delta", "text": block["text"]}
    if block["type"] == "tool_use":
        return block | {"input": {}}, {"type": "input_json_delta", "partial_json": block["input"]}
    return block, None


def _stop_reason(blocks: list[Json], reply: Reply) -> str:
    if reply.refusal:
        return "refusal"
    return "tool_use" if any(block["type"] == "tool_use" for block in blocks) else "end_turn"
