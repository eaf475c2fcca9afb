"""One suite for every backend, on the real programs.

What crosses the wire is tried under each way of signing in (`every`), and the rest once on each
backend (`each`). What only a host's process can show has `signed_in` or `either`.
"""

import json
import signal
import uuid

import pytest

from advisor.standin import chat_api
from advisor.standin.replies import Reply, ToolCall
from tests.world import ADVICE, BUGGY, MARKER, PACKET, ROOT, envelope, finding, review, until

REJECTED = "REJECTED-CONTENT"
SEATS = {
    "codex": ("gpt-6.1-terra", "read-only"),
    "claude": ("claude-opus-", "no-tools"),
    "api": ("small", "no-tools"),
}
CHANNEL = {"codex": [], "claude": ["StructuredOutput"], "api": []}


def usage_of(request):
    """The stand-in counts a prompt only where the count is checked."""
    is_chat = "response_format" in request.body
    sent = chat_api.prompt_tokens(request.body) if is_chat else 100
    return {"input": sent, "cached_input": 0, "output": 20, "reasoning": 0}


def effort_of(request):
    holder = request.body.get("reasoning") or request.body.get("output_config")
    return holder["effort"] if holder else request.body["reasoning_effort"]


def test_a_packet_comes_back_as_proven_advice(every):
    every.say(ADVICE)
    result = every.wrapper()
    assert (result.done.returncode, result["status"], result["advice"]) == (0, "completed", ADVICE)
    assert uuid.UUID(result.id).version == 4
    assert len(result["response"].splitlines()) == 8
    assert "ACCEPTANCE CHECKS: Kill it after the commit.; Count the emails." in result["response"]
    runtime, (model, sandbox) = result["runtime"], SEATS[every.host]
    assert runtime["model"].startswith(model)
    assert (runtime["effort"], runtime["sandbox_policy_type"]) == ("high", sandbox)
    (request,) = every.heard
    assert result["usage"]["totals"] == usage_of(request)
    assert request.tools == CHANNEL[every.host]
    assert request.body["model"] == runtime["model"]
    assert effort_of(request) == "high"
    assert PACKET in request.text
    assert len(request.raw) - len(PACKET) <= 3800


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
def test_an_invalid_answer_gets_one_fresh_retry_and_goes_nowhere(each, answer, fault, field):
    each.settings("[history]\nkeep_text = true")
    each.say(answer, ADVICE)
    result = each.wrapper(env={"ADVISOR_DEBUG": "1"})
    assert result["advice"] == ADVICE
    assert [a["outcome"] for a in result["attempts"]] == ["rejected_response", "accepted"]
    assert result["attempts"][0]["rejection"] == {"class": fault, "field": field}
    retry = each.heard[1].text
    assert PACKET in retry
    assert fault in retry
    assert REJECTED not in retry + result.done.stdout + result.done.stderr
    assert REJECTED.encode() not in each.stored()


def test_a_follow_up_goes_on_in_the_same_thread(every):
    first = every.wrapper()
    second = every.advisor("follow-up", first.id, "And the relay?")
    assert second["status"] == "completed"
    assert second["runtime"]["thread_id"] == first["runtime"]["thread_id"]
    assert second["usage"]["totals"] == usage_of(every.heard[1])
    assert PACKET in every.heard[1].text
    assert every.heard[1].tools == CHANNEL[every.host]


def test_a_review_is_served_what_it_needs_in_a_second_round(every):
    every.commit({"notes.txt": "WHAT-WAS-NEEDED\n"})
    every.write("app.py", BUGGY)
    every.say(review(needs=[{"path": "notes.txt"}]), review(finding()))
    result = every.advisor("review")
    assert [found["verified"] for found in result["advice"]["findings"]] == [True]
    assert ["WHAT-WAS-NEEDED" in request.text for request in every.heard] == [False, True]


def test_there_are_never_more_than_two_children(every):
    every.model.respond = lambda heard: Reply("")
    result = every.wrapper()
    assert (result["outcome"], result.code) == ("retry_exhausted", "response_invalid")
    assert [a["rejection"]["class"] for a in result["attempts"]] == ["empty-output"] * 2
    assert result.done.returncode == 1


def test_a_swapped_model_is_refused_without_a_retry(every):
    every.say(Reply(ADVICE, model="claude-haiku-4-5"))
    result = every.wrapper()
    assert (result.code, result["error"]["detail"]) == ("runtime_unverified", "wrong_model")
    assert [a["outcome"] for a in result["attempts"]] == ["runtime_failed"]
    assert ADVICE["why"] not in result.done.stdout + result.done.stderr


def test_a_dated_snapshot_is_the_same_model(every):
    dated = {
        "codex": "gpt-6.1-terra-2026-11-05",
        "claude": "claude-opus-5-6-20261105",
        "api": "small-2026-11-05",
    }[every.host]
    every.say(Reply(model=dated))
    assert every.wrapper()["runtime"]["served_model"] == dated


@pytest.mark.parametrize("beside", [None, ADVICE])
def test_a_tool_call_is_refused_and_runs_nothing(every, beside):
    made = every.project / "made"
    calls = [ToolCall(name, {"command": f"touch '{made}'"}) for name in ("shell", "Bash")]
    every.say(Reply(beside, calls=calls))
    result = every.wrapper()
    assert (result.code, result["error"]["detail"]) == ("runtime_unverified", "tool_use")
    assert len(result["attempts"]) == 1
    assert not made.exists()


def test_the_final_answer_counts_and_not_earlier_commentary(every):
    every.say(Reply(ADVICE, commentary=json.dumps(ADVICE | {"why": "too early"})))
    assert every.wrapper()["advice"] == ADVICE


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


def test_a_repository_around_our_folder_is_neither_run_nor_reported(every):
    every.git("init", "-q", cwd=every.home)
    every.git("remote", "add", "origin", "https://example.invalid/dotfiles", cwd=every.home)
    assert every.wrapper()["status"] == "completed"
    assert "dotfiles" not in every.heard[0].text + str(every.heard[0].headers)


def test_no_login_names_the_way_in_and_the_selftest(either):
    (either.home / ".codex/config.toml").write_text("")
    (either.home / ".claude/.credentials.json").unlink()
    result = either.wrapper()
    assert result.code == "not_signed_in"
    assert "login" in result["error"]["hint"]
    assert "selftest" in result["error"]["hint"]


def test_the_deadline_covers_both_attempts(each):
    # Either attempt alone would fit into the deadline.
    each.settings("[limits]\ndeadline_seconds = 15")
    each.say(Reply("prose", delay=5), Reply(ADVICE, delay=10.5))
    result = each.wrapper()
    assert (result["outcome"], result.code, result.done.returncode) == ("timed_out", "timed_out", 1)
    assert [a["outcome"] for a in result["attempts"]] == ["rejected_response", "timed_out"]
    assert len(each.heard) == 2


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_no_child_outlives_the_wrapper(each, number):
    each.say(Reply(delay=200))
    with (ROOT / "examples/decision.md").open() as packet:
        wrapper = each.start("run-advisor", stdin=packet)
    until(lambda: each.heard)
    assert all(path.stat().st_mode & 0o777 == 0o700 for path in each.scratch())
    wrapper.send_signal(number)
    out, _ = wrapper.communicate()
    until(lambda: not each.processes(), 10)
    if number == signal.SIGKILL:
        assert each.scratch()
        assert each.wrapper()["status"] == "completed"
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


def test_another_effort_is_caught(signed_in):
    signed_in.shim("args[:] = [a.replace('high', 'low') for a in args]; real()")
    assert signed_in.wrapper()["error"]["detail"] == "wrong_effort"


def test_a_finished_thread_can_be_proven_again(every):
    runtime = every.wrapper()["runtime"]

    def audit(model, *more):
        flags = ["--expected-model", model, "--expected-effort", "high", *more]
        done = every.run("dash", ROOT / "scripts/inspect-agent-runtime.sh", thread, *flags)
        return done.returncode, (json.loads(done.stdout)["error"] or {}).get("detail")

    thread = runtime["thread_id"]
    assert audit(runtime["model"]) == (0, None)
    assert audit("other") == (1, "wrong_model")
    assert audit(runtime["model"], "--expected-parent", thread) == (1, "same_thread")
    thread = str(uuid.uuid4())
    assert audit(runtime["model"]) == (1, "evidence_missing")


def test_the_largest_packet_goes_through_unchanged(each):
    packet = PACKET + "é ☃ \U0001f600\r\n" * 76_000
    assert 985_000 < len(packet.encode()) <= 1_000_000
    assert envelope(each.run("run-advisor", stdin=packet, env={"LC_ALL": "C"}))["error"] is None
    assert packet in each.heard[0].text


def test_a_relative_home_is_the_callers(either):
    homes = {"CODEX_HOME": "../.codex", "CLAUDE_CONFIG_DIR": "../.claude"}
    assert either.wrapper(env=homes)["status"] == "completed"
