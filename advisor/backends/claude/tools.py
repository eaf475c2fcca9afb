"""The only tools that a Claude child may have, and how to tell a call to any other."""

from advisor.backends.contract import Evidence
from advisor.core.records import Json

ANSWER_CHANNEL = "StructuredOutput"
WEB_SEARCH = "WebSearch"
_HARMLESS_BLOCKS = ("text", "thinking", "redacted_thinking")


def permitted(*, web_search: bool) -> tuple[str, ...]:
    return (ANSWER_CHANNEL, WEB_SEARCH) if web_search else (ANSWER_CHANNEL,)


def is_call_to(block: Json, *names: str) -> bool:
    return block.get("type") == "tool_use" and block.get("name") in names


def count_calls(evidence: Evidence, blocks: list[Json], allowed: tuple[str, ...]) -> int:
    """Whatever is not known to be harmless counts, so a new kind of tool fails closed."""
    calls = 0
    for block in blocks:
        kind = str(block.get("type"))
        if kind in _HARMLESS_BLOCKS or is_call_to(block, *allowed):
            continue
        calls += 1
        if not kind.endswith(("tool_use", "tool_result")):
            evidence.unknown_items.add(kind)
    return calls
