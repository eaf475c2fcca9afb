"""No answer stands if the server cut the prompt, and none is lost if it did not."""

import inspect
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advisor.backends.api import BACKEND, asking, endpoint, truncation
from advisor.backends.api.request import Message, Request
from advisor.core.errors import AdvisorError
from tests.backends.api.servers import (
    ANSWER,
    SCHEMA,
    call_to,
    complaint,
    completion,
    seat_on,
    serving,
)

CODE = inspect.getsource(json.decoder) * 20
ANSWER_TOKENS = 200


def tokens(messages):
    return sum(len(message["content"]) for message in messages) // 4


def cutting(context, *, cut_to, fingerprint=None):
    """As Ollama does it: the oldest messages go, and then all but `cut_to` tokens of the last."""

    def respond(heard):
        system, *rest = heard.body["messages"]
        while len(rest) > 1 and tokens([system, *rest]) > context:
            rest.pop(0)
        count = tokens([system, *rest])
        usage = {
            "prompt_tokens": cut_to if count > context else count,
            "completion_tokens": heard.body.get("max_tokens", ANSWER_TOKENS),
        }
        return completion(usage=usage, system_fingerprint=fingerprint)

    return respond


def outcome(call):
    evidence = BACKEND.send(call)
    return evidence.failure.detail if evidence.failure else evidence.answer


@settings(max_examples=60)
@given(context=st.integers(512, 9000), over=st.integers(-450, 3000), halves=st.booleans())
def test_ollama_is_believed_only_if_the_prompt_and_the_answer_fitted(context, over, halves):
    with serving() as server:
        cut_to = context // 2 + 2 if halves else context
        server.respond = cutting(context, cut_to=cut_to, fingerprint="fp_ollama")
        result = outcome(call_to(server, CODE[: 4 * (context + over)]))
        needed = tokens(server.heard[0].body["messages"]) + ANSWER_TOKENS
    if needed > context:
        assert result == "prompt_cut"
    elif needed + 16 <= context:
        assert result == ANSWER


@pytest.mark.parametrize(
    ("context", "cut_to", "size", "seat"),
    [
        (4096, 4096, 16_500, {}),
        (4096, 2050, 16_500, {}),
        (8000, 8000, 33_000, {}),
        (3300, 3300, 60_000, {}),
        (3300, 3300, 13_500, {"context_tokens": 3300}),
        (100, 100, 60_000, {}),
    ],
)
def test_a_cut_is_caught_on_a_server_that_does_not_name_itself(server, context, cut_to, size, seat):
    server.respond = cutting(context, cut_to=cut_to)
    assert outcome(call_to(server, CODE[:size], **seat)) == "prompt_cut"


def test_a_dropped_earlier_message_is_caught(server):
    server.respond = cutting(4096, cut_to=4096, fingerprint="fp_ollama")
    thread = [("user", CODE[:4000]), ("assistant", ANSWER), ("user", CODE[:13_000])]
    request = Request(
        seat=seat_on(server),
        instructions="Judge.",
        schema=SCHEMA,
        conversation=tuple(Message(*message) for message in thread),
    )
    call, where = call_to(server), endpoint.of(seat_on(server))
    answered, _ = asking.complete(request, where, call)
    with pytest.raises(AdvisorError, match="cut the prompt"):
        truncation.require_whole(request, answered, where, call)


def test_an_ordinary_count_costs_no_second_request(server):
    server.respond = cutting(10**6, cut_to=0)
    assert outcome(call_to(server, CODE[:50_000])) == ANSWER
    assert len(server.heard) == 1


@pytest.mark.parametrize("takes_max_tokens", [True, False])
def test_a_count_that_is_round_by_chance_loses_no_answer(server, takes_max_tokens):
    honest = cutting(10**6, cut_to=0)
    refusal = complaint(400, "Unsupported parameter: 'max_tokens'")
    server.respond = lambda heard: (
        honest(heard) if takes_max_tokens or "max_tokens" not in heard.body else refusal
    )
    BACKEND.send(call_to(server, "x"))
    overhead = tokens(server.heard.pop().body["messages"])
    evidence = BACKEND.send(call_to(server, CODE[: 4 * (4096 - overhead)]))
    assert (evidence.answer, evidence.failure) == (ANSWER, None)
    assert evidence.usage.input > 2 * 4096


def test_a_server_that_counts_nothing_needs_the_seat_to_say_how_much_fits(server):
    assert outcome(call_to(server, CODE[:2000])) == ANSWER
    assert outcome(call_to(server, CODE[:60_000])) == "evidence_missing"
    assert outcome(call_to(server, CODE[:60_000], context_tokens=32_000)) == ANSWER


def test_openrouter_is_told_not_to_compress_and_no_other_server_is(server):
    request = Request(seat=seat_on(server), instructions="", schema=SCHEMA, conversation=())
    off = [{"id": "context-compression", "enabled": False}]
    assert request.body("openrouter.ai")["plugins"] == off
    assert "plugins" not in request.body("localhost")
