"""The chat-completions API, as far as the api backend needs it."""

import json
from uuid import uuid4

from advisor.core.records import Json
from advisor.standin.replies import Heard, Reply

# What a tokenizer makes of code and prose, roughly.
_BYTES_PER_TOKEN = 4


def offered(body: Json) -> tuple[list[str], Json | None]:
    tools = [tool["function"]["name"] for tool in body.get("tools") or ()]
    return tools, body.get("response_format", {}).get("json_schema", {}).get("schema")


def prompt_tokens(body: Json) -> int:
    size = sum(len(message["content"].encode()) for message in body["messages"])
    return size // _BYTES_PER_TOKEN


def whole(heard: Heard, reply: Reply) -> Json:
    message: Json = {"role": "assistant", "content": reply.text(heard)}
    if reply.refusal:
        message |= {"content": None, "refusal": reply.text(heard)}
    if reply.commentary:
        message["reasoning_content"] = reply.commentary
    if reply.calls:
        message["tool_calls"] = [
            {
                "id": f"call_{uuid4().hex}",
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(call.input)},
            }
            for call in reply.calls
        ]
    ending = "tool_calls" if reply.calls else "stop"
    return {
        "id": f"chatcmpl-{uuid4().hex}",
        "object": "chat.completion",
        "model": reply.model or heard.body["model"],
        "choices": [{"index": 0, "message": message, "finish_reason": ending}],
        "usage": {"prompt_tokens": prompt_tokens(heard.body), "completion_tokens": 20},
    }
