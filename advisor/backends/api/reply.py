"""Read what a chat-completions server sent: a completion, or a complaint."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from advisor.core.records import Json, Usage
from advisor.hosts import traces

_REASONING_PARTS = ("thinking", "reasoning")
# Calls that the model wants made, then traces of tools that the provider ran by itself.
_TOOL_FIELDS = ("tool_calls", "function_call", "executed_tools", "annotations")
_TOOL_ENDINGS = ("tool_calls", "function_call", "tool_use")
_LARGEST_COUNT = 10**9


@dataclass(frozen=True, kw_only=True)
class Completion:
    answer: str
    refusal: str | None
    used_tool: bool
    # In lower case, and empty if the server gave none.
    finish_reason: str
    model: str | None
    fingerprint: str | None
    usage: Usage
    cost_usd: float | None


@dataclass(frozen=True, kw_only=True)
class Complaint:
    """`labels` are the codes that came with the message, which differ from server to server."""

    status: int
    message: str
    labels: str = ""


def read(status: int, body: bytes) -> Completion | Complaint:
    if status != 200:
        return complaint(status, body)
    document = _parse(body)
    choice = _first(document.get("choices"))
    # OpenRouter has sent its 200 by the time that a model fails, and then puts the error inside.
    if error := document.get("error") or choice.get("error"):
        return _complaint(status, error)
    if not isinstance(choice.get("message"), dict) and not choice.get("finish_reason"):
        return Complaint(status=status, message="its reply holds no message")
    return _completion(document, choice)


def complaint(status: int, body: bytes) -> Complaint:
    if document := _parse(body):
        return _complaint(status, document.get("error") or document)
    # Some servers complain in plain text. A gateway's web page says nothing of use.
    words = body.decode(errors="replace").strip()
    return Complaint(status=status, message="" if words.startswith(("<", "{", "[")) else words)


def model_names(body: bytes) -> list[str]:
    entries = _parse(body).get("data")
    if not isinstance(entries, list):
        return []
    return [name for entry in entries if (name := _text(traces.table(entry).get("id")))]


def _parse(body: bytes) -> Json:
    """The object in a body, or an empty one. Gemini puts its errors in a list."""
    try:
        document = json.loads(body)
    except (ValueError, RecursionError):
        return {}
    return _first(document) or traces.table(document)


def _completion(document: Json, choice: Json) -> Completion:
    message = traces.table(choice, "message")
    usage = traces.table(document, "usage")
    finish_reason = _text(choice.get("finish_reason"))
    parts = _parts(message.get("content"))
    texts = [_text(part.get("text")) or "" for part in parts if part.get("type") == "text"]
    refusals = [_text(holder.get("refusal")) for holder in (message, *parts)]
    known_parts = ("text", "refusal", *_REASONING_PARTS)
    return Completion(
        answer=_after_reasoning("".join(texts)),
        refusal=next(filter(None, refusals), None),
        used_tool=(
            any(message.get(name) for name in _TOOL_FIELDS)
            or finish_reason in _TOOL_ENDINGS
            or any(part.get("type") not in known_parts for part in parts)
            or bool(document.get("citations"))
        ),
        finish_reason=(finish_reason or "").lower(),
        model=_text(document.get("model")),
        fingerprint=_text(document.get("system_fingerprint")),
        usage=_usage(usage),
        cost_usd=traces.dollars(usage.get("cost")),
    )


def _parts(content: Any) -> list[Json]:
    if isinstance(content, list):
        return traces.tables(content)
    return [{"type": "text", "text": content}]


def _after_reasoning(content: str) -> str:
    """Some chat templates write `<think>` into the prompt, so that only its end comes back."""
    if content.lstrip().startswith(("{", "```")):
        return content
    _reasoning, end, answer = content.partition("</think>")
    return answer.lstrip() if end else content


def _usage(usage: Json) -> Usage:
    sent = _count(usage.get("prompt_tokens"))
    # Gemini leaves its reasoning out of `completion_tokens`, but not out of the total.
    written = max(_count(usage.get("completion_tokens")), _count(usage.get("total_tokens")) - sent)
    return Usage(
        input=sent,
        cached_input=_count(traces.table(usage, "prompt_tokens_details").get("cached_tokens")),
        output=written,
        reasoning=_count(traces.table(usage, "completion_tokens_details").get("reasoning_tokens")),
    )


def _complaint(status: int, error: Any) -> Complaint:
    if not isinstance(error, dict):
        error = {"message": error}
    code = error.get("code")
    if status == 200:
        status = code if isinstance(code, int) and 400 <= code < 600 else 500
    # OpenRouter says only "Provider returned error", with the provider's own words in `raw`.
    words = [error.get("message"), error.get("detail"), traces.table(error, "metadata").get("raw")]
    labels = [code, error.get("type"), error.get("param"), error.get("status")]
    return Complaint(status=status, message=_joined(map(_in_words, words)), labels=_joined(labels))


def _in_words(said: Any) -> Any:
    """A FastAPI server, such as Mistral's, lists the fields that it refuses. Each entry also
    repeats the field's value, which may be the whole prompt and is left out."""
    faults = traces.tables(said.get("detail") if isinstance(said, dict) else said)
    named = [f"{_joined(traces.items(one.get('loc')))}: {one.get('msg')}" for one in faults]
    return "; ".join(named) or said


def _joined(values: Iterable[Any]) -> str:
    return " ".join(filter(None, map(_text, values)))


def _first(value: Any) -> Json:
    return traces.table(value[0]) if isinstance(value, list) and value else {}


def _text(value: Any) -> str | None:
    return traces.string(value) or None


def _count(value: Any) -> int:
    return value if type(value) is int and 0 <= value <= _LARGEST_COUNT else 0
