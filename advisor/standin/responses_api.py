"""OpenAI's Responses API, as far as Codex needs it."""

import json
from collections.abc import Iterator
from uuid import uuid4

from advisor.core.records import Json
from advisor.standin.replies import FOUND_URL, Heard, Reply, ToolCall

# The function `run` in the namespace `web`. Any other search is the provider's own, in one reply.
CLIENT_SEARCH = "run"
# What Codex is told when it carries that function out.
SEARCH_RESULTS = {"output": f"A page ({FOUND_URL})\nIts text."}


def offered(body: Json) -> tuple[list[str], Json | None]:
    """Tool names and the output schema. Tools may also sit in an input item, or in a namespace."""
    offers = [item for item in body["input"] if item.get("type") == "additional_tools"]
    names = []
    for offer in (body, *offers):
        for entry in offer.get("tools") or ():
            names += [tool.get("name", tool["type"]) for tool in entry.get("tools", [entry])]
    schema = (body.get("text") or {}).get("format", {}).get("schema")
    return names, schema


def events(heard: Heard, reply: Reply) -> Iterator[Json]:
    response = {"id": _new_id("resp")}
    yield {"type": "response.created", "response": response}
    if reply.error:
        yield {"type": "response.failed", "response": response | {"error": reply.error}}
        return
    for item in _items(heard, reply):
        yield {"type": "response.output_item.done", "item": item}
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    yield {"type": "response.completed", "response": response | {"usage": usage}}


def _items(heard: Heard, reply: Reply) -> Iterator[Json]:
    if reply.searches and CLIENT_SEARCH in heard.tools:
        queries = {"search_query": [{"q": query} for query in reply.searches]}
        yield _call(ToolCall(CLIENT_SEARCH, queries)) | {"namespace": "web"}
        return
    for query in reply.searches:
        action = {"type": "search", "query": query}
        yield {"type": "web_search_call", "id": _new_id("ws"), "action": action}
    if reply.commentary:
        yield _message({"type": "output_text", "text": reply.commentary}, phase="commentary")
    for call in reply.calls:
        yield _call(call)
    text = reply.text(heard)
    if text is not None:
        yield _message(_answer(text, reply), phase="final_answer")


def _answer(text: str, reply: Reply) -> Json:
    if reply.refusal:
        return {"type": "refusal", "refusal": text}
    part: Json = {"type": "output_text", "text": text}
    if reply.searches:
        part["annotations"] = [{"type": "url_citation", "url": FOUND_URL}]
    return part


def _call(call: ToolCall) -> Json:
    item = {"name": call.name, "call_id": _new_id("call")}
    if isinstance(call.input, str):
        return item | {"type": "custom_tool_call", "input": call.input}
    return item | {"type": "function_call", "arguments": json.dumps(call.input)}


def _message(part: Json, *, phase: str) -> Json:
    return {
        "type": "message",
        "id": _new_id("msg"),
        "role": "assistant",
        "phase": phase,
        "content": [part],
    }


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid4().hex}"
