"""What a Claude Code child did, from its events and its transcript.

The raw answer and the offered tools are in the events; the effort is only in the transcript.
"""

from collections.abc import Iterable
from typing import Any

from advisor.backends import failures
from advisor.backends.claude import host
from advisor.backends.claude.stream import ANSWER_CHANNEL, Stream, is_tool_call
from advisor.backends.contract import Evidence
from advisor.core.errors import AdvisorError, no_evidence
from advisor.core.records import Json, Usage
from advisor.hosts import claude, traces
from advisor.system.process import Finished

SANDBOX = "no-tools"
_HOST_CONTEXT = ("environment", "model", "date", "date_change", "budget_usd", "userEmail")
_BOOKKEEPING = ("prompt_snapshot", "structured_output", "max_turns_reached", "credential_org")


def observe(done: Finished) -> Evidence:
    try:
        stream = Stream(traces.events(done.stdout))
    except AdvisorError:
        if not done.status:
            raise
        stream = Stream([])
    # A rejected answer ends as `error_max_turns`, with status 1. That is for validation to name.
    if stream.result.get("subtype") != "error_max_turns" and (
        done.status or stream.result.get("is_error")
    ):
        raise failure(stream, done.stderr)
    if not stream.result or not traces.is_thread_id(thread := str(stream.init.get("session_id"))):
        raise no_evidence("the events do not name a thread and its end")
    evidence = recorded(thread, traces.transcript(claude.transcripts(thread, None)))
    add_events(evidence, stream)
    return evidence


def recorded(thread_id: str, records: Iterable[Json]) -> Evidence:
    evidence, cost = Evidence(thread_id), 0.0
    for record in records:
        kind, message = record.get("type"), traces.table(record, "message")
        if record.get("sessionId", thread_id) != thread_id:
            raise no_evidence("the transcript names another thread")
        if kind == "user" and isinstance(message.get("content"), str) and _is_typed(record):
            evidence.prompts.append(message["content"])
            evidence.originator = traces.string(record.get("entrypoint"))
            evidence.host_version = traces.string(record.get("version"))
            evidence.sandboxes.append(SANDBOX)
            evidence.earlier_cost_usd = cost
        elif kind == "cost-state":
            cost = _dollars(record.get("totalCostUSD")) or cost
        elif kind == "api-request" and record.get("querySource") != "compact":
            request = traces.table(record, "params")
            evidence.models.append(traces.string(request.get("model")))
            evidence.efforts.append(_effort(traces.table(request, "output_config")))
        elif kind == "api-request-shape":
            tools = map(traces.table, traces.items(traces.table(record, "shape").get("tools")))
            evidence.tools_offered += sum(tool.get("name") != ANSWER_CHANNEL for tool in tools)
        elif kind == "assistant" and message.get("model") != "<synthetic>":
            evidence.models.append(
                traces.string(record.get("requestedModel", message.get("model")))
            )
            evidence.served_models.append(traces.string(message.get("model")))
            evidence.efforts.append(_effort(record))
            evidence.tool_calls += sum(map(is_tool_call, traces.items(message.get("content"))))
        elif kind == "attachment":
            _add_attachment(evidence, traces.table(record, "attachment"))
    return evidence


def add_events(evidence: Evidence, stream: Stream) -> None:
    if not isinstance(offered := stream.init.get("tools"), list):
        raise no_evidence("the events do not say which tools were offered")
    evidence.tools_offered += sum(name != ANSWER_CHANNEL for name in offered)
    evidence.tool_calls = max(evidence.tool_calls, stream.tool_calls)
    if stream.init.get("mcp_servers"):
        evidence.foreign_context.add("an MCP server")
    if any(
        traces.table(p).get("path") != "builtin" for p in traces.items(stream.init.get("plugins"))
    ):
        evidence.foreign_context.add("a plugin")
    evidence.served_models += stream.served
    evidence.answer = stream.answer
    usage = traces.table(stream.result, "usage")
    fresh, written, cached, output = (
        traces.number(usage.get(f"{name}_tokens"))
        for name in ("input", "cache_creation_input", "cache_read_input", "output")
    )
    thinking = traces.number(traces.table(usage, "output_tokens_details").get("thinking_tokens"))
    evidence.usage = Usage(fresh + written + cached, cached, output, thinking)
    # Tokens are for this turn, but a resumed thread's cost is cumulative.
    if (cost := _dollars(stream.result.get("total_cost_usd"))) is not None:
        evidence.cost_usd = max(0.0, cost - evidence.earlier_cost_usd)


def failure(stream: Stream, stderr: str) -> AdvisorError:
    # `result` holds the host's own words only after an API error. Otherwise it is the model's.
    errors = [stream.result.get("result")] if stream.api_error else stream.result.get("errors")
    said = " ".join(map(str, traces.items(errors))) or " ".join(stderr.strip().splitlines()[-3:])
    if stream.api_error in ("authentication_failed", "oauth_org_not_allowed"):
        message = f"Claude Code is not signed in: {said}"
        return AdvisorError("not_signed_in", message, host.SIGN_IN_HINT)
    if stream.api_error in ("rate_limit", "billing_error"):
        return failures.rate_limited(said)
    if stream.api_error == "model_not_found":
        return failures.model_unavailable(said)
    if stream.result.get("subtype") == "error_max_budget_usd":
        return AdvisorError(
            "limit_reached",
            f"The run was stopped by claude.max_budget_usd: {said}",
            "Raise it in advisor.toml, or send less.",
            "max_budget_usd",
        )
    if "No conversation found" in said:
        return failures.thread_gone("Claude Code")
    if "unknown option" in said:
        return failures.unsupported("Claude Code", said)
    return failures.host_failed("Claude Code", said)


def _add_attachment(evidence: Evidence, attachment: Json) -> None:
    kind = str(attachment.get("type"))
    for name in traces.table(attachment, "context") if kind == "session_context" else [kind]:
        if name in _HOST_CONTEXT:
            evidence.host_context.add(name)
        elif name not in _BOOKKEEPING:
            evidence.foreign_context.add(name)


def _is_typed(record: Json) -> bool:
    return not (record.get("isMeta") or record.get("isCompactSummary"))


def _effort(holder: Json) -> str:
    return str(holder.get("effort") or "none")


def _dollars(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value < 1e9 else None
