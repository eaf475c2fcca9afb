"""What a Claude Code child did, from its events and its transcript.

The raw answer and the offered tools are in the events; the effort is only in the transcript.
"""

from advisor.backends.claude import failure, tools, transcript
from advisor.backends.claude.stream import Stream
from advisor.backends.contract import Evidence
from advisor.core.errors import AdvisorError, no_evidence
from advisor.core.records import Json, Usage
from advisor.hosts import claude, traces
from advisor.system.process import Finished

# It ends so, with status 1, after an answer in text or one that misses the schema.
# Whether that answer will do is for our own validation to say.
_ANSWERED_OTHERWISE = ("error_max_turns", "error_max_structured_output_retries")


def observe(done: Finished, *, web_search: bool = False) -> Evidence:
    try:
        stream = Stream(traces.events(done.stdout))
    except AdvisorError:
        if done.status:
            raise failure.named(Stream([]), done.stderr) from None
        raise
    failed = done.status or stream.result.get("is_error")
    if failed and stream.result.get("subtype") not in _ANSWERED_OTHERWISE:
        raise failure.named(stream, done.stderr)
    thread_id = str(stream.init.get("session_id"))
    if not stream.result or not traces.is_thread_id(thread_id):
        raise no_evidence("the events do not name a thread and its end")
    records = traces.transcript(claude.transcripts(thread_id))
    evidence = transcript.read(thread_id, records, web_search=web_search)
    add_events(evidence, stream, web_search=web_search)
    return evidence


def add_events(evidence: Evidence, stream: Stream, *, web_search: bool = False) -> None:
    offered = stream.init.get("tools")
    if not isinstance(offered, list):
        raise no_evidence("the events do not say which tools were offered")
    allowed = tools.permitted(web_search=web_search)
    evidence.tools_offered += len([name for name in offered if name not in allowed])
    calls = tools.count_calls(evidence, stream.blocks, allowed)
    evidence.tool_calls = max(evidence.tool_calls, calls)

    if stream.init.get("mcp_servers"):
        evidence.foreign_context.add("an MCP server")
    if any(plugin.get("path") != "builtin" for plugin in traces.tables(stream.init.get("plugins"))):
        evidence.foreign_context.add("a plugin")

    evidence.served_models += stream.served_models
    evidence.answer = stream.answer
    evidence.usage = _usage(traces.table(stream.result, "usage"))
    if not evidence.usage.tokens:
        # Claude Code reports none if the answer missed the schema, though it was paid for.
        evidence.usage = sum(map(_usage, stream.usages), Usage())
    # Tokens are for this turn, but a resumed thread's cost is cumulative.
    total_cost = traces.dollars(stream.result.get("total_cost_usd"))
    if total_cost is not None:
        evidence.cost_usd = max(0.0, total_cost - evidence.earlier_cost_usd)


def _usage(counts: Json) -> Usage:
    uncached = traces.number(counts.get("input_tokens"))
    written_to_cache = traces.number(counts.get("cache_creation_input_tokens"))
    cached = traces.number(counts.get("cache_read_input_tokens"))
    details = traces.table(counts, "output_tokens_details")
    return Usage(
        input=uncached + written_to_cache + cached,
        cached_input=cached,
        output=traces.number(counts.get("output_tokens")),
        reasoning=traces.number(details.get("thinking_tokens")),
    )
