"""Research is the one run with a tool: the host's own web search, and nothing beside it."""

import json
from dataclasses import replace

import pytest

from advisor import backends
from advisor.backends.codex import transcript
from advisor.core.records import Seat
from advisor.engine import inspection
from advisor.standin.replies import FOUND_URL, Reply, ToolCall
from tests.world import MARKER

ANSWER = {"answer": "See https://invented.example.invalid"}
SEARCHING = Reply(ANSWER, searches=["first query", "second query"])
SEARCH_TOOLS = (["run"], ["web_search"], ["StructuredOutput", "WebSearch"])
THREAD = "01a2d668-a0cf-7d23-8ae8-fcc799eabb72"


def prove(world, evidence, model):
    expected = inspection.Expected(Seat("s", world.host, model, "high"))
    inspection.inspect(evidence, expected, backends.get(world.host))


def test_the_searches_are_listed_and_nothing_else_is_offered(planted, send):
    planted.say(SEARCHING)
    evidence = send(planted, web_search=True)
    prove(planted, evidence, {"codex": "gpt-6.1-terra", "claude": "opus"}[planted.host])
    assert json.loads(evidence.answer) == ANSWER
    assert evidence.searches == ["first query", "second query"]
    # This version keeps nothing of a hosted search's results.
    keeps_results = planted.host == "claude" or not planted.is_codex("0.153")
    assert evidence.urls_seen == ({FOUND_URL} if keeps_results else set())
    for request in planted.heard:
        assert request.tools in SEARCH_TOOLS
        assert MARKER not in request.text
    assert MARKER not in json.dumps(planted.model.searched)


@pytest.mark.parametrize(("model", "tool"), [("gpt-5.6-sol", "run"), ("gpt-5.5", "web_search")])
def test_both_of_codexs_searches_are_proven(chatgpt, send, model, tool):
    chatgpt.say(SEARCHING)
    evidence = send(chatgpt, web_search=True, seat=Seat("s", "codex", model, "high"))
    prove(chatgpt, evidence, model)
    assert (chatgpt.heard[0].tools, len(evidence.searches)) == ([tool], 2)
    assert len(chatgpt.model.searched) == (tool == "run")


def test_a_call_to_another_tool_is_still_caught(either, send):
    either.say(replace(SEARCHING, calls=[ToolCall("WebFetch", {"url": FOUND_URL})]))
    assert send(either, web_search=True).tool_calls == 1


def test_another_tool_on_offer_is_still_caught(claude, send):
    claude.shim("args[args.index('--tools') + 1] += ',WebFetch'; real()")
    assert send(claude, web_search=True).tools_offered


def test_any_other_run_may_not_search(signed_in, send):
    signed_in.say(SEARCHING)
    assert send(signed_in).tool_calls
    assert signed_in.heard[0].tools in ([], ["StructuredOutput"])
    assert signed_in.model.searched == []


def test_claude_does_not_ask_again_for_an_answer_that_misses_the_schema(claude, send):
    claude.say({"answer": ["a list"]})
    assert send(claude, web_search=True).answer == '{"answer": ["a list"]}'
    assert len(claude.heard) == 1


def read(*items):
    records = [
        {"type": "session_meta", "payload": {"id": THREAD}},
        *({"type": "response_item", "payload": item} for item in items),
        {"type": "event_msg", "payload": {"type": "task_complete"}},
    ]
    return transcript.read(THREAD, records, web_search=True)


def test_an_address_that_only_the_model_named_was_not_seen():
    opening = json.dumps({"open": [{"ref_id": "https://a.invalid/x"}, {"ref_id": "turn0search0"}]})
    call = {"type": "function_call", "namespace": "web", "name": "run", "arguments": opening}
    output = "Failed to fetch https://a.invalid/x. Title (https://b.invalid/C_(language))."
    evidence = read(call, {"type": "function_call_output", "output": output})
    assert evidence.searches == ["https://a.invalid/x"]
    assert evidence.urls_seen == {"https://b.invalid/C_(language)"}


def test_a_tool_beside_codexs_search_counts_as_offered():
    web = {"name": "web", "tools": [{"name": "run"}]}
    assert read({"type": "additional_tools", "tools": [web]}).tools_offered == 0
    assert read({"type": "additional_tools", "tools": [web, {"name": "exec"}]}).tools_offered
    assert read({"type": "function_call", "namespace": "other", "name": "run"}).tool_calls == 1
