"""One suite for every backend, on the real programs.

What crosses the wire is tried under each way of signing in (`signed_in`), and what concerns only
the process once on each host (`either`).
"""

import json
import signal
import uuid

import pytest

from advisor.standin.replies import Reply, ToolCall
from tests.world import ADVICE, BUGGY, MARKER, PACKET, ROOT, envelope, finding, review, until

REJECTED = "REJECTED-CONTENT"
SEATS = {"codex": ("gpt-6.1-terra", "read-only"), "claude": ("claude-opus-", "no-tools")}
CHANNEL = {"codex": [], "claude": ["StructuredOutput"]}


def test_a_packet_comes_back_as_proven_advice(signed_in):
    signed_in.say(ADVICE)
    result = signed_in.wrapper()
    assert (result.done.returncode, result["status"], result["advice"]) == (0, "completed", ADVICE)
    assert uuid.UUID(result.id).version == 4
    assert len(result["response"].splitlines()) == 8
    assert "ACCEPTANCE CHECKS: Kill it after the commit.; Count the emails." in result["response"]
    runtime, (model, sandbox) = result["runtime"], SEATS[signed_in.host]
    assert runtime["model"].startswith(model)
    assert (runtime["effort"], runtime["sandbox_policy_type"]) == ("high", sandbox)
    assert result["usage"]["totals"] == {
        "input": 100,
        "cached_input": 0,
        "output": 20,
        "reasoning": 0,
    }
    (request,) = signed_in.heard
    assert request.tools == CHANNEL[signed_in.host]
    assert request.body["model"] == runtime["model"]
    assert (request.body.get("reasoning") or request.body["output_config"])["effort"] == "high"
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


def test_a_follow_up_goes_on_in_the_same_thread(signed_in):
    first = signed_in.wrapper()
    second = signed_in.advisor("follow-up", first.id, "And the relay?")
    assert second["status"] == "completed"
    assert second["runtime"]["thread_id"] == first["runtime"]["thread_id"]
    assert second["usage"]["totals"] == first["usage"]["totals"]
    assert PACKET in signed_in.heard[1].text
    assert signed_in.heard[1].tools == CHANNEL[signed_in.host]


def test_a_review_is_served_what_it_needs_in_a_second_round(signed_in):
    signed_in.commit({"notes.txt": "WHAT-WAS-NEEDED\n"})
    signed_in.write("app.py", BUGGY)
    signed_in.say(review(needs=[{"path": "notes.txt"}]), review(finding()))
    result = signed_in.advisor("review")
    assert [found["verified"] for found in result["advice"]["findings"]] == [True]
    assert ["WHAT-WAS-NEEDED" in request.text for request in signed_in.heard] == [False, True]


def test_there_are_never_more_than_two_children(signed_in):
    signed_in.model.respond = lambda heard: Reply("")
    result = signed_in.wrapper()
    assert (result["outcome"], result.code) == ("retry_exhausted", "response_invalid")
    assert [a["rejection"]["class"] for a in result["attempts"]] == ["empty-output"] * 2
    assert result.done.returncode == 1


def test_a_swapped_model_is_refused_without_a_retry(signed_in):
    signed_in.say(Reply(ADVICE, model="claude-haiku-4-5"))
    result = signed_in.wrapper()
    assert (result.code, result["error"]["detail"]) == ("runtime_unverified", "wrong_model")
    assert [a["outcome"] for a in result["attempts"]] == ["runtime_failed"]
    assert ADVICE["why"] not in result.done.stdout + result.done.stderr


def test_a_dated_snapshot_is_the_same_model(signed_in):
    dated = {"codex": "gpt-6.1-terra-2026-11-05", "claude": "claude-opus-5-6-20261105"}[
        signed_in.host
    ]
    signed_in.say(Reply(model=dated))
    assert signed_in.wrapper()["runtime"]["served_model"] == dated


@pytest.mark.parametrize("beside", [None, ADVICE])
def test_a_tool_call_is_refused_and_runs_nothing(signed_in, beside):
    made = signed_in.project / "made"
    calls = [ToolCall(name, {"command": f"touch '{made}'"}) for name in ("shell", "Bash")]
    signed_in.say(Reply(beside, calls=calls))
    result = signed_in.wrapper()
    assert (result.code, result["error"]["detail"]) == ("runtime_unverified", "tool_use")
    assert len(result["attempts"]) == 1
    assert not made.exists()


def test_the_final_answer_counts_and_not_earlier_commentary(signed_in):
    signed_in.say(Reply(ADVICE, commentary=json.dumps(ADVICE | {"why": "too early"})))
    assert signed_in.wrapper()["advice"] == ADVICE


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


def test_a_repository_around_our_folder_is_nsigned_in_run_nor_reported(signed_in):
    signed_in.git("init", "-q", cwd=signed_in.home)
    signed_in.git("remote", "add", "origin", "https://example.invalid/dotfiles", cwd=signed_in.home)
    assert signed_in.wrapper()["status"] == "completed"
    assert "dotfiles" not in signed_in.heard[0].text + str(signed_in.heard[0].headers)


def test_no_login_names_the_way_in_and_the_selftest(either):
    (either.home / ".codex/config.toml").write_text("")
    (either.home / ".claude/.credentials.json").unlink()
    result = either.wrapper()
    assert result.code == "not_signed_in"
    assert "login" in result["error"]["hint"]
    assert "selftest" in result["error"]["hint"]


def test_the_deadline_covers_both_attempts(either):
    # Either attempt alone would fit into the deadline.
    either.settings("[limits]\ndeadline_seconds = 15")
    either.say(Reply("prose", delay=5), Reply(ADVICE, delay=10.5))
    result = either.wrapper()
    assert (result["outcome"], result.code, result.done.returncode) == ("timed_out", "timed_out", 1)
    assert [a["outcome"] for a in result["attempts"]] == ["rejected_response", "timed_out"]
    assert len(either.heard) == 2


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


def test_another_effort_is_caught(signed_in):
    signed_in.shim("args[:] = [a.replace('high', 'low') for a in args]; real()")
    assert signed_in.wrapper()["error"]["detail"] == "wrong_effort"


def test_a_finished_thread_can_be_proven_again(signed_in):
    runtime = signed_in.wrapper()["runtime"]

    def audit(model, *more):
        flags = ["--expected-model", model, "--expected-effort", "high", *more]
        done = signed_in.run("dash", ROOT / "scripts/inspect-agent-runtime.sh", thread, *flags)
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
