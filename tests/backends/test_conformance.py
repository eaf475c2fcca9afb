"""One suite for every backend, on the real programs."""

import json
import signal
import uuid

import pytest

from advisor.standin.replies import Reply, ToolCall
from tests.world import ADVICE, MARKER, PACKET, ROOT, envelope, until

REJECTED = "REJECTED-CONTENT"
SEATS = {"codex": ("gpt-6.1-terra", "read-only"), "claude": ("claude-opus-", "no-tools")}
CHANNEL = {"codex": [], "claude": ["StructuredOutput"]}


def test_a_packet_comes_back_as_proven_advice(either):
    either.say(ADVICE)
    result = either.wrapper()
    assert (result.done.returncode, result["status"], result["advice"]) == (0, "completed", ADVICE)
    assert uuid.UUID(result.id).version == 4
    assert len(result["response"].splitlines()) == 8
    assert "ACCEPTANCE CHECKS: Kill it after the commit.; Count the emails." in result["response"]
    runtime, (model, sandbox) = result["runtime"], SEATS[either.host]
    assert runtime["model"].startswith(model)
    assert (runtime["effort"], runtime["sandbox_policy_type"]) == ("high", sandbox)
    assert result["usage"]["totals"] == {
        "input": 100,
        "cached_input": 0,
        "output": 20,
        "reasoning": 0,
    }
    (request,) = either.heard
    assert request.tools == CHANNEL[either.host]
    assert request.body["model"] == runtime["model"]
    assert (request.body.get("reasoning") or request.body["output_config"])["effort"] == "high"
    assert PACKET in request.text
    assert len(request.raw) - len(PACKET) <= {"codex": 4500, "claude": 5500}[either.host]


@pytest.mark.parametrize(
    ("answer", "fault", "field"),
    [
        (f"{REJECTED} is prose", "invalid-json", None),
        (ADVICE | {REJECTED: REJECTED}, "extra-field", None),
        (ADVICE | {"risks": " ", "why": REJECTED}, "blank-field", "risks"),
        (ADVICE | {"acceptance_checks": REJECTED}, "wrong-type", "acceptance_checks"),
        (json.dumps(ADVICE)[:-1] + f', "why": "{REJECTED}"}}', "duplicate-field", "why"),
        (ADVICE | {"why": REJECTED * 70_000}, "oversized-output", None),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_an_invalid_answer_gets_one_fresh_retry_and_goes_nowhere(either, answer, fault, field):
    either.settings("[history]\nkeep_text = true")
    either.say(answer, ADVICE)
    result = either.wrapper(env={"ADVISOR_DEBUG": "1"})
    assert result["advice"] == ADVICE
    assert [a["outcome"] for a in result["attempts"]] == ["rejected_response", "accepted"]
    assert result["attempts"][0]["rejection"] == {"class": fault, "field": field}
    retry = either.heard[1].text
    assert PACKET in retry
    assert fault in retry
    assert REJECTED not in retry + result.done.stdout + result.done.stderr
    assert REJECTED.encode() not in either.stored()


def test_there_are_never_more_than_two_children(either):
    either.model.respond = lambda heard: Reply("")
    result = either.wrapper()
    assert (result["outcome"], result.code) == ("retry_exhausted", "response_invalid")
    assert [a["rejection"]["class"] for a in result["attempts"]] == ["empty-output"] * 2
    assert result.done.returncode == 1


def test_a_swapped_model_is_refused_without_a_retry(either):
    either.say(Reply(ADVICE, model="claude-haiku-4-5"))
    result = either.wrapper()
    assert (result.code, result["error"]["detail"]) == ("runtime_unverified", "wrong_model")
    assert [a["outcome"] for a in result["attempts"]] == ["runtime_failed"]
    assert ADVICE["why"] not in result.done.stdout + result.done.stderr


def test_a_dated_snapshot_is_the_same_model(either):
    dated = {"codex": "gpt-6.1-terra-2026-11-05", "claude": "claude-opus-5-6-20261105"}[either.host]
    either.say(Reply(model=dated))
    assert either.wrapper()["runtime"]["served_model"] == dated


@pytest.mark.parametrize("beside", [None, ADVICE])
def test_a_tool_call_is_refused_and_runs_nothing(either, beside):
    made = either.project / "made"
    calls = [ToolCall(name, {"command": f"touch '{made}'"}) for name in ("shell", "Bash")]
    either.say(Reply(beside, calls=calls))
    result = either.wrapper()
    assert (result.code, result["error"]["detail"]) == ("runtime_unverified", "tool_use")
    assert len(result["attempts"]) == 1
    assert not made.exists()


def test_the_final_answer_counts_and_not_earlier_commentary(either):
    either.say(Reply(ADVICE, commentary=json.dumps(ADVICE | {"why": "too early"})))
    assert either.wrapper()["advice"] == ADVICE


def test_nothing_planted_in_the_home_or_the_project_reaches_the_model(planted):
    skill = planted.home / ".codex/skills/planted/SKILL.md"
    bait = f"a$planted.x [$any]({skill}) [$b](skill://{skill}) @{planted.project}/CLAUDE.md"
    packet = f"/planted title\n{PACKET}\n{bait}"
    first = planted.wrapper(stdin=packet)
    assert first["status"] == "completed"
    assert planted.advisor("follow-up", first.id, bait)["status"] == "completed"
    for request in planted.heard:
        assert packet in request.text
        assert MARKER not in request.text
        assert str(planted.project) not in request.text.replace(bait, "")
        assert request.tools == CHANNEL[planted.host]
    assert not (planted.home / MARKER).exists()


def test_a_repository_around_our_folder_is_neither_run_nor_reported(either):
    either.git("init", "-q", cwd=either.home)
    either.git("remote", "add", "origin", "https://example.invalid/dotfiles", cwd=either.home)
    assert either.wrapper()["status"] == "completed"
    assert "dotfiles" not in either.heard[0].text + str(either.heard[0].headers)


@pytest.mark.parametrize(
    ("status", "kind", "code"),
    [
        (401, "authentication_error", "not_signed_in"),
        (429, "usage_limit_reached", "rate_limited"),
        (404, "not_found_error", "model_unavailable"),
        (500, "api_error", "host_failed"),
    ],
)
def test_a_providers_failure_is_named_and_final(either, status, kind, code):
    said = "The model `x` does not exist" if status == 404 else "no"
    either.model.respond = lambda heard: Reply({"type": kind, "message": said}, status=status)
    result = either.wrapper()
    assert (result.code, len(result["attempts"])) == (code, 1)


def test_a_network_that_is_down_fails_long_before_the_deadline(either):
    either.model.shutdown()
    either.model.server_close()
    assert either.wrapper().code == "host_failed"


def test_no_login_names_the_way_in_and_the_selftest(either):
    (either.home / ".codex/config.toml").write_text("")
    (either.home / ".claude/.credentials.json").unlink()
    result = either.wrapper()
    assert result.code == "not_signed_in"
    assert "login" in result["error"]["hint"]
    assert "selftest" in result["error"]["hint"]


def test_the_deadline_covers_both_attempts(either):
    either.settings("[limits]\ndeadline_seconds = 5")
    either.say(Reply("prose", delay=2), Reply(ADVICE, delay=3.5))
    result = either.wrapper()
    assert (result["outcome"], result.code, result.done.returncode) == ("timed_out", "timed_out", 1)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_child_outlives_the_wrapper(either, number):
    either.say(Reply(delay=200))
    with (ROOT / "examples/decision.md").open() as packet:
        wrapper = either.start("run-advisor", stdin=packet)
    until(lambda: either.heard)
    assert all(path.stat().st_mode & 0o777 == 0o700 for path in either.scratch())
    wrapper.send_signal(number)
    out, _ = wrapper.communicate()
    until(lambda: not either.processes(), 10)
    if number == signal.SIGKILL:
        assert either.scratch()
        assert either.wrapper()["status"] == "completed"
    else:
        assert (wrapper.returncode, json.loads(out)["outcome"]) == (130, "cancelled")


def test_a_host_that_refuses_the_recipe_gets_no_looser_launch(either):
    either.shim("args.insert(1, '--no-such-flag'); sys.exit(real().returncode)")
    result = either.wrapper()
    assert (result.code, len(result["attempts"]), either.heard) == ("host_unsupported", 1, [])


def test_a_missing_host_is_named(either):
    variable = f"ADVISOR_{either.host.upper()}_BIN"
    result = either.wrapper(env={variable: "/no/such/program"})
    assert result.code == "host_not_found"
    assert variable in result.message


@pytest.mark.parametrize("damage", ["os.remove(path)", "open(path, 'a').write('{half')"])
def test_without_a_whole_transcript_nothing_is_proven(either, damage):
    either.shim(
        "real()\nfor path in glob.glob(os.environ['HOME'] + '/.c*/[sp][er][so]*/**/*.jsonl',"
        f" recursive=True): {damage}"
    )
    assert either.wrapper()["error"]["detail"] == "evidence_missing"


def test_another_effort_is_caught(either):
    either.shim("args[:] = [a.replace('high', 'low') for a in args]; real()")
    assert either.wrapper()["error"]["detail"] == "wrong_effort"


def test_a_finished_thread_can_be_proven_again(either):
    runtime = either.wrapper()["runtime"]

    def audit(model, *more):
        flags = ["--expected-model", model, "--expected-effort", "high", *more]
        done = either.run("dash", ROOT / "scripts/inspect-agent-runtime.sh", thread, *flags)
        return done.returncode, (json.loads(done.stdout)["error"] or {}).get("detail")

    thread = runtime["thread_id"]
    assert audit(runtime["model"]) == (0, None)
    assert audit("other") == (1, "wrong_model")
    assert audit(runtime["model"], "--expected-parent", thread) == (1, "same_thread")
    thread = str(uuid.uuid4())
    assert audit(runtime["model"]) == (1, "evidence_missing")


def test_the_largest_packet_goes_through_unchanged(either):
    packet = PACKET + "é ☃ \U0001f600\r\n" * 76_000
    assert 985_000 < len(packet.encode()) <= 1_000_000
    assert envelope(either.run("run-advisor", stdin=packet, env={"LC_ALL": "C"}))["error"] is None
    assert packet in either.heard[0].text


def test_a_relative_home_is_the_callers(either):
    homes = {"CODEX_HOME": "../.codex", "CLAUDE_CONFIG_DIR": "../.claude"}
    assert either.wrapper(env=homes)["status"] == "completed"
