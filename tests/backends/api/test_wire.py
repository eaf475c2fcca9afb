"""What is sent to a server, and what is made of each thing that servers say."""

import errno
import json
import os
import socket
import threading

import pytest

from advisor.backends.api import BACKEND, http
from advisor.core.errors import cancelled
from advisor.core.records import Usage
from tests.backends.api.servers import (
    ANSWER,
    SCHEMA,
    Said,
    call_to,
    complaint,
    completion,
    failure,
    seat_on,
)

EFFORT_REFUSED = {"loc": ["body", "reasoning_effort"], "msg": "Extra inputs are not permitted"}


def test_a_request_holds_the_schema_twice_and_no_tool(server):
    assert BACKEND.send(call_to(server, effort="high")).answer == ANSWER
    (heard,) = server.heard
    assert heard.path == "/v1/chat/completions"
    assert set(heard.body) == {"model", "messages", "stream", "reasoning_effort", "response_format"}
    assert heard.body["reasoning_effort"] == "high"
    assert heard.body["response_format"]["json_schema"]["schema"] == SCHEMA
    system, user = heard.body["messages"]
    assert json.loads(system["content"].splitlines()[-1]) == SCHEMA
    assert user == {"role": "user", "content": "Is it safe?"}


def test_the_effort_none_is_not_sent(server):
    BACKEND.send(call_to(server))
    assert "reasoning_effort" not in server.heard[0].body


@pytest.mark.parametrize("written", ["/v1", "/v1/", "/v1/chat/completions"])
def test_an_address_is_taken_as_people_copy_it(server, written):
    BACKEND.send(call_to(server, base_url=server.url + written))
    assert server.heard[0].path == "/v1/chat/completions"


@pytest.mark.parametrize(
    "said",
    [
        completion(f"<think>Is it {{}}?</think>\n{ANSWER}"),
        completion(f"The template opened this.\n</think>\n\n{ANSWER}"),
        completion(message={"reasoning_content": '{"answer": "No."}', "tool_calls": []}),
        completion([{"type": "thinking", "thinking": []}, {"type": "text", "text": ANSWER}]),
        Said(b"\n \n" + json.dumps(completion().body).encode()),
    ],
)
def test_reasoning_is_no_part_of_the_answer(server, said):
    server.script = [said]
    evidence = BACKEND.send(call_to(server))
    assert (evidence.answer, evidence.tool_calls) == (ANSWER, 0)


@pytest.mark.parametrize(
    "said",
    [
        completion(message={"tool_calls": [{"function": {"name": "shell"}}]}),
        completion(message={"function_call": {"name": "shell"}}),
        completion(None, ending="tool_calls"),
        completion(message={"tool_calls": [{}]}, ending="length"),
        completion(message={"annotations": [{"type": "url_citation"}]}),
        completion(message={"executed_tools": [{"type": "search"}]}),
        completion(citations=["https://example.com"]),
        completion([{"type": "never_seen"}, {"type": "text", "text": ANSWER}]),
    ],
)
def test_every_trace_of_a_tool_is_in_the_evidence(server, said):
    server.script = [said]
    assert BACKEND.send(call_to(server)).tool_calls == 1


def test_usage_and_cost_are_counted_with_reasoning_that_only_the_total_shows(server):
    usage = {"prompt_tokens": 50, "completion_tokens": 7, "total_tokens": 90, "cost": 0.002}
    server.script = [completion(usage=usage | {"prompt_tokens_details": {"cached_tokens": 30}})]
    evidence = BACKEND.send(call_to(server))
    assert evidence.usage == Usage(input=50, cached_input=30, output=40)
    assert evidence.cost_usd == 0.002


@pytest.mark.parametrize(
    ("model", "served_as", "seen", "same"),
    [
        ("qwen3", None, "qwen3:latest", True),
        ("qwen3", None, "qwen3:0.6b", False),
        ("qwen3:32b", None, "qwen3:8b", False),
        ("gemini-3-pro", None, "models/gemini-3-pro", True),
        ("vendor/large:free", None, "vendor/large-20260105", True),
        ("vendor/large", None, "vendor/large-mini", False),
        ("my-deployment", "gpt-6", "gpt-6-2026-08-07", True),
        ("local", "/models/a b.gguf", "/models/a b.gguf", True),
    ],
)
def test_which_served_names_are_the_seats_model(server, model, served_as, seen, same):
    assert BACKEND.is_model(seat_on(server, model=model, served_as=served_as), seen) is same


@pytest.mark.parametrize(
    "refusal",
    [
        complaint(400, "This response_format type is unavailable now"),
        complaint(500, "invalid JSON schema in format"),
        complaint(400, "Provider returned error"),
        Said({"detail": [{"msg": "Extra inputs are not permitted"}]}, 422),
    ],
)
def test_a_server_that_refuses_the_schema_is_asked_without_it(server, refusal):
    server.respond = lambda heard: refusal if "response_format" in heard.body else completion()
    assert BACKEND.send(call_to(server, effort="low")).answer == ANSWER
    assert len(server.heard) == 2
    assert server.heard[1].body["messages"] == server.heard[0].body["messages"]
    assert server.heard[1].body["reasoning_effort"] == "low"


def test_a_model_with_no_system_role_gets_the_instructions_in_the_message(server):
    server.script = [Said({"object": "error", "message": "System role not supported"}, 400)]
    assert BACKEND.send(call_to(server)).answer == ANSWER
    (message,) = server.heard[1].body["messages"]
    assert message["role"] == "user"
    assert message["content"].startswith("Give a second opinion.")
    assert message["content"].endswith("Is it safe?")


@pytest.mark.parametrize(
    ("said", "code", "hinted"),
    [
        (complaint(400, '"small" does not support thinking'), "model_unavailable", '"none"'),
        (complaint(400, "invalid reasoning value: 'xhigh'"), "model_unavailable", '"none"'),
        (complaint(400, "Unsupported", param="reasoning_effort"), "model_unavailable", '"none"'),
        (Said({"error": "No parameter reasoningEffort."}, 400), "model_unavailable", '"none"'),
        (Said({"detail": [EFFORT_REFUSED]}, 422), "model_unavailable", '"none"'),
        (Said({"message": {"detail": [EFFORT_REFUSED]}}, 422), "model_unavailable", '"none"'),
        (Said(b"unknown model: small", 400), "model_unavailable", "list"),
        (complaint(403, "Country, region, or territory not supported"), "host_failed", "region"),
        (complaint(400, "Your credit balance is too low"), "rate_limited", "Raise"),
        (complaint(429, "Insufficient balance"), "rate_limited", "Raise"),
        (complaint(400, "longer than the maximum model length"), "input_too_large", "Send less"),
        (complaint(400, "Input is too long for requested model."), "input_too_large", "Send less"),
        (complaint(404, "model 'small' not found"), "model_unavailable", "list"),
        (complaint(400, "small is not a valid model ID"), "model_unavailable", "list"),
        (complaint(404, "No such thing", code="DeploymentNotFound"), "model_unavailable", "list"),
        (complaint(404, "File Not Found"), "host_failed", "/v1"),
        (Said(b"<html>Welcome</html>"), "host_failed", "/v1"),
        (complaint(401, "No auth credentials found"), "not_signed_in", "key_env"),
        (Said([{"error": {"message": "API key not valid."}}], 400), "not_signed_in", "key_env"),
        (complaint(402, "Add credits"), "rate_limited", "Raise"),
        (complaint(429, "Check your plan", code="insufficient_quota"), "rate_limited", "Raise"),
        (complaint(429, "Slow down", {"retry-after": "3600"}), "rate_limited", "later"),
        (complaint(400, "Filtered", code="content_filter"), "model_refused", "Reword"),
        (complaint(403, "Your input was flagged"), "model_refused", "Reword"),
        (complaint(200, "Your input was flagged", code=403), "model_refused", "Reword"),
        (completion(None, message={"refusal": "I cannot."}), "model_refused", "Reword"),
        (completion("", ending="content_filter"), "model_refused", "Reword"),
        (complaint(400, "exceeds the available context size"), "input_too_large", "context_tokens"),
        (complaint(400, "maximum context length is 8192"), "input_too_large", "context_tokens"),
        (Said(b"", 413), "input_too_large", "Send less"),
        (completion(ending="length"), "response_invalid", "limits"),
        (completion('{"answer": "Ye', ending="error"), "host_failed", "again"),
        (Said(b'{"choices": [', headers={"content-length": 900}), "host_failed", "again"),
    ],
)
def test_a_failure_has_its_own_cause_and_remedy_and_is_not_sent_again(server, said, code, hinted):
    server.respond = lambda heard: said
    error = failure(call_to(server, effort="high"))
    assert error.code == code
    assert hinted in error.hint
    assert "network" not in error.hint
    assert len(server.heard) == 1


def test_a_refused_field_is_named_without_its_value(server):
    fault = {"loc": ["body", "messages", 0], "msg": "Too short", "input": "on moderation"}
    server.respond = lambda heard: Said({"detail": [fault]}, 422)
    assert failure(call_to(server)).message.endswith("request (HTTP 422): body messages: Too short")


def test_a_busy_server_is_waited_for_as_long_as_it_asks(server, pauses):
    server.script = [complaint(503, "Loading model"), complaint(429, "", {"retry-after": "7"})]
    assert BACKEND.send(call_to(server)).answer == ANSWER
    assert pauses == [1, 7]


@pytest.mark.parametrize(
    ("said", "code", "seconds"),
    [
        (complaint(529, "Overloaded"), "rate_limited", 60),
        (complaint(502, "Bad gateway"), "host_failed", 1.5),
        (complaint(200, "The provider fell over"), "host_failed", 1.5),
    ],
)
def test_waiting_ends(server, pauses, said, code, seconds):
    server.respond = lambda heard: said
    assert failure(call_to(server)).code == code
    assert sum(pauses) == seconds


@pytest.mark.parametrize("waiting_for", ["the reply", "the next try"])
def test_a_wait_can_be_cancelled(server, waiting_for):
    ended = threading.Event()

    def respond(heard):
        if waiting_for == "the reply":
            ended.wait()
        return complaint(429, "Slow down", {"retry-after": "50"})

    def watch():
        if server.heard:
            raise cancelled()

    server.respond = respond
    assert failure(call_to(server, watch=watch)).code == "cancelled"
    ended.set()
    assert len(server.heard) == 1


def test_a_reply_past_the_limit_is_refused(server):
    server.script = [completion("x" * http.REPLY_LIMIT)]
    assert f"{http.REPLY_LIMIT:,} bytes" in failure(call_to(server)).message


def test_a_local_server_that_is_not_running_is_no_fault_of_the_network(server):
    server.shutdown()
    server.server_close()
    error = failure(call_to(server))
    assert (error.code, "Start the server" in error.hint) == ("host_failed", True)


def test_a_sandbox_without_network_is_named(server, monkeypatch):
    def refuse(*_arguments, **_options):
        raise PermissionError(errno.EPERM, os.strerror(errno.EPERM))

    monkeypatch.setattr(socket.socket, "connect", refuse)
    assert failure(call_to(server)).code == "sandboxed"


@pytest.mark.parametrize(
    "address", ["http://localhost:99999", "http://localhost:0", "http://[:::]"]
)
def test_an_impossible_address_is_refused(server, address):
    assert "base_url" in BACKEND.seat_problem(seat_on(server, base_url=address))
