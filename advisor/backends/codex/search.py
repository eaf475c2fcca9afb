"""Web search in a Codex transcript.

Current models get the function `web.run`, which Codex carries out. Older ones, and other providers'
models, get the provider's hosted search, of whose results Codex keeps only the answer's citations.
"""

import re

from advisor.backends.contract import Evidence
from advisor.core.records import Json
from advisor.hosts import traces

# Parentheses are part of an address only in pairs, since a result reads `Title (address)`.
_URL = re.compile(r"""https?://(?:[^\s<>"'()\[\]【】]|\([^\s<>"'()]*\))+""")


class Search:
    """Puts the searches and the addresses that they found into the evidence."""

    def __init__(self, evidence: Evidence) -> None:
        self._evidence = evidence
        # The addresses that the model itself named in each call, by the call's id.
        self._named_in_call: dict[str, set[str]] = {}

    def takes(self, item: Json) -> bool:
        """Whether this item belongs to the web search. If so, it is noted."""
        call_id = str(item.get("call_id"))
        match item.get("type"):
            case "additional_tools":
                return _offers_only_search(item)
            case "web_search_call":
                self._evidence.searches += _hosted_searches(traces.table(item, "action"))
            case "function_call" if (item.get("namespace"), item.get("name")) == ("web", "run"):
                arguments = str(item.get("arguments"))
                self._named_in_call[call_id] = _urls(arguments)
                self._evidence.searches += _commanded_searches(arguments)
            case "function_call_output" if call_id in self._named_in_call:
                # An error repeats the address that the model asked for, which proves nothing.
                found = _urls(_output_text(item.get("output")))
                self._evidence.urls_seen |= found - self._named_in_call[call_id]
            case _:
                return False
        return True

    def add_results(self, event: Json) -> None:
        """Newer versions also record the results of `web.run` as a list."""
        item = traces.table(event, "item")
        if item.get("kind") == "web.search":
            self._evidence.urls_seen.update(_strings(item.get("results"), "url"))

    def add_citations(self, parts: list[Json]) -> None:
        for part in parts:
            self._evidence.urls_seen.update(_strings(part.get("annotations"), "url"))


def _offers_only_search(offer: Json) -> bool:
    names = [
        (namespace.get("name"), _strings(namespace.get("tools"), "name"))
        for namespace in traces.tables(offer.get("tools"))
    ]
    return names == [("web", ["run"])]


def _hosted_searches(action: Json) -> list[str]:
    asked = traces.items(action.get("queries")) or [action.get("query") or action.get("url")]
    return [query for query in asked if isinstance(query, str)]


def _commanded_searches(arguments: str) -> list[str]:
    """The queries, and the pages that were opened by their address."""
    commands = traces.table(traces.record(arguments.encode(errors="replace")))
    pages = _strings(commands.get("open"), "ref_id")
    return [
        *_strings(commands.get("search_query"), "q"),
        *_strings(commands.get("image_query"), "q"),
        *(page for page in pages if _URL.match(page)),
    ]


def _output_text(output: object) -> str:
    return traces.string(output) or "\n".join(_strings(output, "text"))


def _urls(text: str) -> set[str]:
    return {url.rstrip(".,;:") for url in _URL.findall(text)}


def _strings(entries: object, key: str) -> list[str]:
    """The string that each entry of a list has under this key."""
    values = [entry.get(key) for entry in traces.tables(entries)]
    return [value for value in values if isinstance(value, str)]
