"""What a Codex child did, from its events and its transcript.

Neither is enough alone: a call to a tool that was not offered shows only in the transcript, and a
reply from another model only in the events.
"""

import re
from contextlib import suppress

from advisor.backends import failures
from advisor.backends.codex import failure, transcript
from advisor.backends.contract import Evidence
from advisor.core.errors import AdvisorError, no_evidence
from advisor.core.records import Json
from advisor.hosts import codex, traces
from advisor.system.process import Finished

# Codex cannot read a message that holds a refusal. It drops it, and only this line of its log
# tells that from a model that said nothing.
LOG_FILTER = "error,codex_api::sse::responses=debug"
_DROPPED_MESSAGE = "failed to parse ResponseItem from output_item.done"
_HARMLESS_ITEMS = ("agent_message", "reasoning", "error", "context_compaction")
_TOOL_ITEMS = (
    "collab_tool_call",
    "command_execution",
    "file_change",
    "mcp_tool_call",
    "todo_list",
    "web_search",
)
_REROUTED = re.compile(r"model rerouted: \S+ -> (?P<model>\S+)")


def observe(done: Finished, *, web_search: bool = False) -> Evidence:
    try:
        events = list(traces.events(done.stdout))
    except AdvisorError:
        if done.status:
            raise failure.from_stderr(done.stderr) from None
        raise
    if done.status or _of_type(events, "turn.failed"):
        raise _failure(events, done.stderr)
    thread_id = _thread_id(events)
    records = traces.transcript(codex.fresh_transcripts(thread_id))
    evidence = transcript.read(thread_id, records, web_search=web_search)
    add_events(evidence, events, web_search=web_search)
    if not evidence.answer and not evidence.tool_calls and _DROPPED_MESSAGE in done.stderr:
        raise failures.model_refused("a refusal came in place of the answer.")
    return evidence


def add_events(evidence: Evidence, events: list[Json], *, web_search: bool = False) -> None:
    if not _of_type(events, "turn.completed"):
        raise no_evidence("the events stop before the end of the turn")
    allowed = (*_HARMLESS_ITEMS, "web_search") if web_search else _HARMLESS_ITEMS
    # An item has an event when it starts, and another when it ends.
    call_ids = set()
    for item in (traces.table(event, "item") for event in events if "item" in event):
        kind = str(item.get("type"))
        if rerouted := _REROUTED.match(str(item.get("message"))):
            evidence.served_models.append(rerouted["model"])
        if kind in allowed:
            continue
        call_ids.add(str(item.get("id")))
        if kind not in _TOOL_ITEMS:
            evidence.unknown_items.add(kind)
    evidence.tool_calls = max(evidence.tool_calls, len(call_ids))


def _thread_id(events: list[Json]) -> str:
    named = [str(event.get("thread_id")) for event in _of_type(events, "thread.started")]
    if len(named) != 1 or not traces.is_thread_id(named[0]):
        raise no_evidence("the events do not name one thread")
    return named[0]


def _failure(events: list[Json], stderr: str) -> AdvisorError:
    errors = _of_type(events, "error", "turn.failed")
    if not errors:
        return failure.from_stderr(stderr)
    last = traces.table(errors[-1], "error") or errors[-1]
    category = ""
    with suppress(AdvisorError):
        records = traces.transcript(codex.fresh_transcripts(_thread_id(events)))
        category = transcript.failure_category(records)
    return failure.named(traces.string(last.get("message")) or "", category=category)


def _of_type(events: list[Json], *kinds: str) -> list[Json]:
    return [event for event in events if event.get("type") in kinds]
