"""Read the transcript of a Codex thread in which we asked."""

from collections.abc import Iterable

from advisor.backends import capacity, failures
from advisor.backends.codex.search import Search
from advisor.backends.contract import Evidence
from advisor.core.errors import no_evidence
from advisor.core.records import Json, Usage
from advisor.hosts import traces

# What the launch puts in place of a user's own base instructions.
ROLE = "You are an independent advisor."
_HARMLESS_ITEMS = ("reasoning", "compaction", "context_compaction", "compaction_trigger")
# Codex labels each part of an input message with where it came from.
_PROMPT = "user.text"
_BASE_INSTRUCTIONS = "model.base_instructions"
_OUR_CONTEXT = (_PROMPT, _BASE_INSTRUCTIONS, "generic.developer_instructions")
# How the labels begin of what the launch keeps out. Any other label is the host's or the account's.
_FOREIGN_CONTEXT = (
    "skills.",
    "memories.",
    "hooks.",
    "plugins.instructions",
    "apps.",
    "mcp",
    "user.",
)


def read(thread_id: str, records: Iterable[Json], *, web_search: bool = False) -> Evidence:
    remaining = iter(records)
    reader = _Reader(_opening(thread_id, next(remaining, {})), web_search=web_search)
    for record in remaining:
        reader.add(record)
    return reader.finish()


def failure_category(records: Iterable[Json]) -> str:
    """Codex's own name for what ended the last turn, such as `cyber_policy`."""
    category = None
    for record in records:
        payload = traces.table(record, "payload")
        if payload.get("type") == "task_complete":
            category = traces.table(payload, "error").get("codex_error_info")
    return traces.string(category) or ""


def _opening(thread_id: str, record: Json) -> Evidence:
    meta = traces.table(record, "payload")
    if record.get("type") != "session_meta" or meta.get("id") != thread_id:
        raise no_evidence("the transcript does not begin by naming this thread")
    evidence = Evidence(
        thread_id,
        originator=traces.string(meta.get("originator")),
        host_version=traces.string(meta.get("cli_version")),
        provider=traces.string(meta.get("model_provider")),
    )
    if meta.get("forked_from_id"):
        evidence.foreign_context.add("a forked thread")
    if traces.table(meta, "base_instructions").get("text") not in (None, "", ROLE):
        evidence.host_context.add(_BASE_INSTRUCTIONS)
    return evidence


class _Reader:
    def __init__(self, evidence: Evidence, *, web_search: bool) -> None:
        self._evidence = evidence
        self._search = Search(evidence) if web_search else None
        self._turn_ended = False
        self._refused = False
        # A resumed thread's figures are cumulative.
        self._usage = Usage()
        self._usage_before_turn = Usage()

    def add(self, record: Json) -> None:
        payload = traces.table(record, "payload")
        match record.get("type"):
            case "turn_context":
                self._add_turn(payload)
            case "event_msg":
                self._add_event(payload)
            case "response_item":
                self._add_item(payload, traces.table(record, "metadata"))

    def finish(self) -> Evidence:
        if not self._turn_ended:
            raise no_evidence("the transcript stops before the end of the turn")
        if self._refused:
            raise failures.model_refused("a refusal came in place of the answer.")
        self._evidence.usage = self._usage.since(self._usage_before_turn)
        return self._evidence

    def _add_turn(self, turn: Json) -> None:
        sandbox = traces.table(turn, "sandbox_policy")
        self._evidence.models.append(traces.string(turn.get("model")))
        self._evidence.efforts.append(traces.string(turn.get("effort")))
        self._evidence.sandboxes.append(traces.string(sandbox.get("type")))

    def _add_event(self, event: Json) -> None:
        if event.get("type") == "task_started":
            self._usage_before_turn = self._usage
            self._turn_ended = False
            self._refused = False
        elif event.get("type") == "task_complete":
            self._turn_ended = True
        elif total := traces.table(event, "info", "total_token_usage"):
            self._usage = Usage(
                input=traces.number(total.get("input_tokens")),
                cached_input=traces.number(total.get("cached_input_tokens")),
                output=traces.number(total.get("output_tokens")),
                reasoning=traces.number(total.get("reasoning_output_tokens")),
            )
        elif self._search:
            self._search.add_results(event)

    def _add_item(self, item: Json, metadata: Json) -> None:
        evidence = self._evidence
        kind = str(item.get("type"))
        if kind in _HARMLESS_ITEMS or (self._search and self._search.takes(item)):
            return
        if kind == "message" and item.get("role") == "assistant":
            self._add_reply(item)
        elif kind == "message":
            self._add_input(item)
        elif kind == "additional_tools":
            evidence.tools_offered += len(traces.items(item.get("tools"))) or 1
        elif kind == "configuration_update":
            # Codex writes one when it has had to connect again.
            if effort := traces.table(item, "reasoning").get("effort"):
                evidence.efforts.append(traces.string(effort))
        elif kind.endswith("_call"):
            evidence.tool_calls += 1
        elif kind.endswith("_output"):
            evidence.tool_calls = max(evidence.tool_calls, 1)
        elif _is_the_hosts(item, metadata):
            evidence.host_context.add(kind)
        else:
            # It could be a new kind of tool.
            evidence.unknown_items.add(kind)
            evidence.tool_calls += 1

    def _add_reply(self, message: Json) -> None:
        # Commentary can fit the schema too, and only the transcript has the phase in all versions.
        if message.get("phase") == "commentary":
            return
        parts = traces.tables(message.get("content"))
        self._refused = any(part.get("type") == "refusal" for part in parts)
        self._evidence.answer = _text(message)
        if self._search:
            self._search.add_citations(parts)

    def _add_input(self, message: Json) -> None:
        evidence = self._evidence
        metadata = traces.table(message, "internal_chat_message_metadata_passthrough")
        labels = [str(label) for label in traces.items(metadata.get("content_item_kinds"))]
        if not labels and message.get("role") == "user":
            evidence.foreign_context.add("an unlabelled message in the user's name")
        elif not labels:
            evidence.host_context.add("an unlabelled message")
        for label in labels:
            if label in _OUR_CONTEXT:
                continue
            if label.startswith(_FOREIGN_CONTEXT):
                evidence.foreign_context.add(label)
            else:
                evidence.host_context.add(label)
        if _PROMPT in labels:
            evidence.answer = ""
            prompt = _text(message)
            if prompt != capacity.GO_ON:
                evidence.prompts.append(prompt)


def _is_the_hosts(item: Json, metadata: Json) -> bool:
    """A model writes only as the assistant, and Codex marks the items that it writes itself."""
    if item.get("role") in ("developer", "system"):
        return True
    return any(key.startswith("harness_authored") and value for key, value in metadata.items())


def _text(message: Json) -> str:
    parts = traces.tables(message.get("content"))
    return "".join(traces.string(part.get("text")) or "" for part in parts)
