"""What a Codex child did, from its events and its transcript.

Neither is enough alone: a call to a tool that was not offered shows only in the transcript, and a
reply from another model only in the events.
"""

import re
from collections.abc import Iterable

from advisor.backends.codex import host
from advisor.backends.contract import Evidence
from advisor.core.errors import AdvisorError, no_evidence
from advisor.core.records import Json, Usage
from advisor.hosts import codex, traces
from advisor.system.process import Finished

_HARMLESS_EVENTS = ("agent_message", "reasoning", "error")
_HARMLESS_ITEMS = ("reasoning", "compaction")
_OUR_CONTEXT = ("model.base_instructions", "generic.developer_instructions", "user.text")
_HOST_CONTEXT = ("agents_md.instructions",)
_USAGE = ("input_tokens", "cached_input_tokens", "output_tokens", "reasoning_output_tokens")


def observe(done: Finished) -> Evidence:
    try:
        events = list(traces.events(done.stdout))
    except AdvisorError:
        if not done.status:
            raise
        events = []
    if done.status or any(event.get("type") == "turn.failed" for event in events):
        raise _failure(events, done.stderr)
    started = [e.get("thread_id") for e in events if e.get("type") == "thread.started"]
    if len(started) != 1 or not traces.is_thread_id(thread_id := str(started[0])):
        raise no_evidence("the events do not name one thread")
    evidence = recorded(thread_id, traces.transcript(codex.fresh_transcripts(thread_id)))
    add_events(evidence, events)
    return evidence


def recorded(thread_id: str, records: Iterable[Json]) -> Evidence:
    evidence, turn_ended = Evidence(thread_id), False
    before = total = Usage()
    for position, record in enumerate(records):
        kind, payload = record.get("type"), traces.table(record, "payload")
        if position == 0:
            if kind != "session_meta" or payload.get("id") != thread_id:
                raise no_evidence("the transcript does not begin by naming this thread")
            evidence.originator = traces.string(payload.get("originator"))
            evidence.host_version = traces.string(payload.get("cli_version"))
            evidence.provider = traces.string(payload.get("model_provider"))
            if payload.get("forked_from_id"):
                evidence.foreign_context.add("a forked thread")
        elif kind == "turn_context":
            evidence.models.append(traces.string(payload.get("model")))
            evidence.efforts.append(traces.string(payload.get("effort")))
            policy = traces.table(payload, "sandbox_policy")
            evidence.sandboxes.append(traces.string(policy.get("type")))
        elif kind == "response_item":
            _add_item(evidence, payload)
        elif kind == "event_msg" and payload.get("type") == "task_started":
            before, turn_ended = total, False
        elif kind == "event_msg" and payload.get("type") == "task_complete":
            turn_ended = True
        elif kind == "event_msg" and (usage := traces.table(payload, "info", "total_token_usage")):
            total = Usage(*(traces.number(usage.get(name)) for name in _USAGE))
    if not turn_ended:
        raise no_evidence("the transcript stops before the end of the turn")
    # A resumed thread's figures are cumulative.
    evidence.usage = total.since(before)
    return evidence


def add_events(evidence: Evidence, events: list[Json]) -> None:
    if not any(event.get("type") == "turn.completed" for event in events):
        raise no_evidence("the events stop before the end of the turn")
    calls = set()
    for item in (traces.table(event, "item") for event in events if "item" in event):
        if item.get("type") not in _HARMLESS_EVENTS:
            calls.add(str(item.get("id")))
        elif rerouted := re.match(r"model rerouted: \S+ -> (\S+)", str(item.get("message"))):
            evidence.served_models.append(rerouted[1])
    evidence.tool_calls = max(evidence.tool_calls, len(calls))


def _add_item(evidence: Evidence, item: Json) -> None:
    kind = item.get("type")
    if kind == "additional_tools":
        evidence.tools_offered += len(traces.items(item.get("tools"))) or 1
    elif kind != "message":
        # Whatever is not known to be harmless counts, so a new kind of tool fails closed.
        is_output = str(kind).endswith("_output") and evidence.tool_calls
        evidence.tool_calls += kind not in _HARMLESS_ITEMS and not is_output
    elif item.get("role") == "assistant":
        # Commentary can fit the schema too, and only the transcript has the phase in all versions.
        if item.get("phase") != "commentary":
            evidence.answer = _text(item)
    else:
        metadata = traces.table(item, "internal_chat_message_metadata_passthrough")
        sources = [str(source) for source in traces.items(metadata.get("content_item_kinds"))]
        for source in sources or ["an unlabelled message"]:
            if source in _HOST_CONTEXT:
                evidence.host_context.add(source)
            elif source not in _OUR_CONTEXT:
                evidence.foreign_context.add(source)
        if "user.text" in sources:
            evidence.prompts.append(_text(item))
            evidence.answer = ""


def _text(message: Json) -> str:
    parts = traces.items(message.get("content"))
    return "".join(traces.string(traces.table(part).get("text")) or "" for part in parts)


def _failure(events: list[Json], stderr: str) -> AdvisorError:
    said = [
        traces.string((traces.table(event, "error") or event).get("message"))
        for event in events
        if event.get("type") in ("error", "turn.failed")
    ]
    return host.failure((said and said[-1]) or host.last_words(stderr))
