"""Each common failure of a provider has its own cause and remedy, through the real hosts."""

import pytest

from advisor.backends import capacity
from advisor.core.errors import AdvisorError, cancelled
from advisor.standin.replies import Reply
from advisor.system import process
from tests.world import ADVICE, PACKET

AZURE_FILTER = "The response was filtered due to the prompt triggering content management policy."
OVERLOADED = {
    "codex": Reply(error={"code": "server_is_overloaded", "message": "Try later."}),
    "claude": Reply({"type": "overloaded_error", "message": "Overloaded"}, status=529),
}
# How many requests each host makes before it gives up by itself.
TRIES = {"codex": 1, "claude": 3}


def refused_with(status, message, kind="invalid_request_error"):
    return Reply({"type": kind, "code": kind, "message": message}, status=status)


def failure_of(world, send, reply):
    world.model.respond = lambda heard: reply
    with pytest.raises(AdvisorError) as raised:
        send(world)
    return raised.value


@pytest.mark.parametrize(
    ("reply", "code", "remedy"),
    [
        (refused_with(401, "no", "authentication_error"), "not_signed_in", "login"),
        (refused_with(429, "no", "usage_limit_reached"), "rate_limited", "lifts"),
        (refused_with(400, "Your credit balance is too low"), "rate_limited", "credit"),
        (refused_with(400, "You're out of extra usage."), "rate_limited", "credit"),
        (refused_with(403, "Request not allowed", "forbidden"), "host_failed", "region"),
        (refused_with(402, "Payment required"), "rate_limited", "credit"),
        (refused_with(404, "The model `x` does not exist"), "model_unavailable", "set"),
        (refused_with(404, "No such thing", "DeploymentNotFound"), "model_unavailable", "set"),
        (refused_with(403, "Project does not have access to model x"), "model_unavailable", "plan"),
        (
            refused_with(400, "The 'x' model is not supported when using Codex with your account."),
            "model_unavailable",
            "plan",
        ),
        (
            refused_with(400, "The 'x' model requires a newer version of Codex."),
            "host_unsupported",
            "Update",
        ),
        (
            refused_with(400, "2.1 does not support this model; version 2.2 or newer is required."),
            "host_unsupported",
            "Update",
        ),
        (refused_with(400, AZURE_FILTER, "content_filter"), "model_refused", "Reword"),
        (refused_with(400, "prompt is too long: 9 tokens > 8 maximum"), "host_failed", "Send less"),
        (refused_with(400, "Invalid schema for response_format"), "host_failed", "Simplify"),
        (refused_with(400, "Something new"), "host_failed", "doctor"),
        (refused_with(500, "Connection reset upstream", "api_error"), "host_failed", "provider's"),
    ],
    ids=lambda value: value.answer["message"][:24] if isinstance(value, Reply) else "",
)
def test_a_providers_failure_is_named_and_not_laid_to_the_network(
    either, send, reply, code, remedy
):
    error = failure_of(either, send, reply)
    assert error.code == code, error.message
    assert remedy in error.hint
    assert "network" not in error.hint


def test_a_network_that_is_down_is_named_long_before_the_deadline(either):
    either.model.shutdown()
    either.model.server_close()
    result = either.wrapper()
    assert (result.code, len(result["attempts"])) == ("host_failed", 1)
    assert "Check the network" in result["error"]["hint"]


def test_a_spent_allowance_is_final(signed_in):
    signed_in.model.respond = lambda heard: refused_with(429, "no", "usage_limit_reached")
    result = signed_in.wrapper()
    assert (result.code, len(result["attempts"])) == ("rate_limited", 1)


def test_a_refusal_is_named_and_neither_repeated_nor_shown(signed_in):
    signed_in.model.respond = lambda heard: Reply("REFUSAL-TEXT", refusal=True)
    result = signed_in.wrapper(env={"ADVISOR_DEBUG": "1"})
    assert (result.code, len(result["attempts"]), len(signed_in.heard)) == ("model_refused", 1, 1)
    assert "REFUSAL-TEXT" not in result.done.stdout + result.done.stderr


def test_codex_names_a_policy_whatever_the_providers_words(chatgpt, send):
    reply = Reply(error={"code": "cyber_policy", "message": "Not this."})
    assert failure_of(chatgpt, send, reply).code == "model_refused"
    assert len(chatgpt.heard) == 1


def test_a_chatgpt_plan_without_codex_is_named(chatgpt, send):
    error = failure_of(chatgpt, send, refused_with(429, "no", "usage_not_included"))
    assert (error.code, "plan" in error.hint) == ("model_unavailable", True)


def test_a_chatgpt_login_that_is_turned_down_is_named(chatgpt, send):
    chatgpt.model.account.lookup_failures = [401] * 1000
    error = failure_of(chatgpt, send, refused_with(401, "expired", "token_expired"))
    assert (error.code, "codex login" in error.hint) == ("not_signed_in", True)


def test_a_provider_at_capacity_is_waited_out(either):
    either.say(*[OVERLOADED[either.host]] * TRIES[either.host], ADVICE)
    result = either.wrapper()
    assert (result["advice"], len(result["attempts"])) == (ADVICE, 1)
    assert "at capacity; trying again" in result.done.stderr
    assert either.heard[-1].text.count(PACKET) == 1


def test_a_resumed_thread_is_not_sent_its_message_twice(either, send, monkeypatch):
    monkeypatch.setattr(capacity, "FIRST_PAUSE_SECONDS", 0)
    thread = send(either, "FIRST").thread_id
    either.say(*[OVERLOADED[either.host]] * TRIES[either.host], {"answer": "late"})
    evidence = send(either, "SECOND", resume=thread)
    assert (evidence.answer, evidence.prompts) == ('{"answer": "late"}', ["FIRST", "SECOND"])
    assert (evidence.foreign_context, evidence.tool_calls) == (set(), 0)
    assert either.heard[-1].text.count("SECOND") == 1


def test_the_wait_ends_in_rate_limited(either, send, monkeypatch):
    monkeypatch.setattr(capacity, "PATIENCE_SECONDS", 0)
    error = failure_of(either, send, OVERLOADED[either.host])
    assert (error.code, error.detail) == ("rate_limited", "at_capacity")


def test_the_pauses_grow_and_add_up_to_a_minute(world, send, monkeypatch):
    pauses = []
    monkeypatch.setattr(process, "sleep", lambda seconds, watch: pauses.append(seconds))
    monkeypatch.setattr(capacity, "monotonic", lambda: sum(pauses))
    assert failure_of(world, send, OVERLOADED["codex"]).code == "rate_limited"
    assert (pauses, len(world.heard)) == ([2, 4, 8, 16, 30], 6)


def test_the_wait_can_be_cancelled(world, send):
    def watch():
        if said:
            raise cancelled()

    said = []
    world.say(OVERLOADED["codex"])
    with pytest.raises(AdvisorError, match="cancelled"):
        send(world, said=said, watch=watch)
    assert len(world.heard) == 1
