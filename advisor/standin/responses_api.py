"""OpenAI's Responses API, as far as Codex needs it."""

import json
from collections.abc import Iterator
from uuid import uuid4

from advisor.core.records import Json
from advisor.standin.replies import Heard, Reply


def offered(body: Json) -> tuple[list[str], Json | None]:
    """Tool names and the output schema. Tools may also sit in an input item."""
    items = [item for item in body["input"] if item.get("type") == "additional_tools"]
    tools = [tool for holder in (body, *items) for tool in holder.get("tools") or ()]
    flat = [inner for tool in tools for inner in tool.get("tools", [tool])]
    schema = (body.get("text") or {}).get("format", {}).get("schema")
    return [tool.get("name", tool["type"]) for tool in flat], schema


def events(heard: Heard, reply: Reply) -> Iterator[Json]:
    response = {"id": f"resp_{uuid4().hex}"}
    yield {"type": "response.created", "response": response}
    items = [_message(reply.commentary, "commentary")] if reply.commentary else []
    for name, given in reply.calls:
        call = {"name": name, "call_id": f"call_{uuid4().hex}"}
        if isinstance(given, str):
            items.append(call | {"type": "custom_tool_call", "input": given})
        else:
            items.append(call | {"type": "function_call", "arguments": json.dumps(given)})
    if (text := reply.text(heard)) is not None:
        items.append(_message(text, "final_answer"))
    for item in items:
        yield {"type": "response.output_item.done", "item": item}
    usage = {"input_tokens": 100, "output_tokens": 20, "total_tokens": 120}
    yield {"type": "response.completed", "response": response | {"usage": usage}}


def _message(text: str, phase: str) -> Json:
    return {
        "type": "message",
        "id": f"msg_{uuid4().hex}",
        "role": "assistant",
        "phase": phase,
        "content": [{"type": "output_text", "text": text}],
    }
