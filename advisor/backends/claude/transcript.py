"""Read the transcript of a Claude Code thread in which we asked."""

from collections.abc import Iterable

from advisor.backends import capacity
from advisor.backends.claude import context, tools
from advisor.backends.contract import Evidence
from advisor.core.errors import no_evidence
from advisor.core.records import Json
from advisor.hosts import traces

SANDBOX = "no-tools"
# What a request of the conversation is marked as. Others are errands, such as a summary or a
# title, for which Claude Code picks a model of its own.
_CONVERSATION = "sdk"
# The model's name on a message that Claude Code wrote itself.
_SYNTHETIC = "<synthetic>"


def read(thread_id: str, records: Iterable[Json], *, web_search: bool = False) -> Evidence:
    reader = _Reader(Evidence(thread_id), tools.permitted(web_search=web_search))
    for record in records:
        if record.get("sessionId", thread_id) != thread_id:
            raise no_evidence("the transcript names another thread")
        reader.add(record)
    return reader.evidence


class _Reader:
    def __init__(self, evidence: Evidence, allowed_tools: tuple[str, ...]) -> None:
        self.evidence = evidence
        self._allowed_tools = allowed_tools
        self._cost_so_far = 0.0
        # A request names its tools by the hash of an earlier record.
        self._tools_by_shape: dict[str, list[Json]] = {}

    def add(self, record: Json) -> None:
        match record.get("type"):
            case "user":
                self._add_input(record)
            case "assistant":
                self._add_reply(record)
            case "attachment":
                context.add(self.evidence, record)
            case "api-request-shape":
                offered = traces.tables(traces.table(record, "shape").get("tools"))
                self._tools_by_shape[str(record.get("shapeHash"))] = offered
            case "api-request" if record.get("querySource", _CONVERSATION) == _CONVERSATION:
                self._add_request(record)
            case "cost-state":
                self._cost_so_far = traces.dollars(record.get("totalCostUSD")) or self._cost_so_far

    def _add_input(self, record: Json) -> None:
        evidence = self.evidence
        evidence.urls_seen.update(_search_results(record))
        text = traces.string(traces.table(record, "message").get("content"))
        if text is None or record.get("isMeta") or record.get("isCompactSummary"):
            return
        if text != capacity.GO_ON:
            evidence.prompts.append(text)
        evidence.originator = traces.string(record.get("entrypoint"))
        evidence.host_version = traces.string(record.get("version"))
        evidence.sandboxes.append(SANDBOX)
        evidence.earlier_cost_usd = self._cost_so_far

    def _add_request(self, record: Json) -> None:
        request = traces.table(record, "params")
        self.evidence.models.append(traces.string(request.get("model")))
        self.evidence.efforts.append(_effort(traces.table(request, "output_config")))
        for tool in self._tools_by_shape.get(str(record.get("shapeHash")), []):
            if tool.get("name") not in self._allowed_tools:
                self.evidence.tools_offered += 1

    def _add_reply(self, record: Json) -> None:
        evidence = self.evidence
        message = traces.table(record, "message")
        served = traces.string(message.get("model"))
        if served == _SYNTHETIC:
            return
        evidence.models.append(traces.string(record.get("requestedModel", served)))
        evidence.served_models.append(served)
        evidence.efforts.append(_effort(record))
        blocks = traces.tables(message.get("content"))
        evidence.tool_calls += tools.count_calls(evidence, blocks, self._allowed_tools)
        for block in blocks:
            if tools.is_call_to(block, tools.WEB_SEARCH):
                evidence.searches.append(str(traces.table(block, "input").get("query")))


def _search_results(record: Json) -> list[str]:
    """The addresses that a search listed. The summary beside them is a model's, and no result."""
    urls = []
    for search in traces.tables(traces.table(record, "toolUseResult").get("results")):
        urls += [traces.string(hit.get("url")) for hit in traces.tables(search.get("content"))]
    return [url for url in urls if url]


def _effort(holder: Json) -> str:
    return str(holder.get("effort") or "none")
