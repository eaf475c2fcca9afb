"""Free questions and follow-ups."""

import json
import threading
import time

import pytest

from advisor.standin.replies import Reply, ToolCall
from tests.world import ADVICE, AWS_KEY, PACKET, ROOT, until

AGREEMENT = ROOT / "examples/agreement.schema.json"


def test_a_question_takes_masked_context_and_can_ask_back(either):
    either.say({"answer": "Perhaps.", "questions": ["Which version?"]})
    result = either.advisor("ask", "Why does it fail?", stdin=f"log line {AWS_KEY}\n")
    assert result["advice"]["questions"] == ["Which version?"]
    assert "log line [masked" in either.heard[0].text
    assert result["exhibits"][0]["masked"] == 1
    assert either.advisor("ask", f"Is {AWS_KEY} valid?").code == "secret_detected"


def test_the_callers_schema_is_enforced_as_written(either):
    answer = {"position": "agree", "confidence": 0.8, "reason": "Yes."}
    either.say(answer | {"confidence": 8, "reservations": None}, answer | {"reservations": None})
    result = either.advisor("ask", "Agree?", "--schema", AGREEMENT)
    assert result["advice"] == answer
    assert result["attempts"][0]["rejection"] == {"class": "wrong-type", "field": "confidence"}
    assert "reservations" in either.heard[0].schema["required"]


@pytest.mark.parametrize(
    ("schema", "cause"),
    [
        ("{not", "not JSON"),
        ("null", "not a JSON Schema"),
        ('{"type": "objekt"}', "objekt"),
        ('{"properties": {"enum": {"$ref": "URL/schema"}}}', "remote $ref"),
        ('{"$ref": "#/$defs/gone"}', "does not exist"),
        ('{"$ref": "#"}', "without end"),
        ('{"required": ["a"], "properties": {"a": {"$ref": "#/required"}}}', "not of type"),
    ],
)
def test_a_schema_that_cannot_judge_is_refused_first(world, schema, cause):
    path = world.write("schema.json", schema.replace("URL", world.model.url))
    result = world.advisor("ask", "Why?", "--schema", path)
    assert (result.code, world.heard) == ("usage", [])
    assert cause in result.message


def test_a_follow_up_keeps_its_thread_seat_and_workspace(either):
    either.write("a.py", "new_exhibit = 1\n")
    either.say(ADVICE)
    first = either.wrapper()
    either.json("models", "set", "standard", "--model", "changed")
    second = either.advisor("follow-up", first.id[:6], "And now?", "--attach", "a.py", cwd="/")
    assert (second["selection"], second["follows"]) == (first["selection"], first.id)
    assert second["runtime"] == first["runtime"]
    assert second["usage"]["totals"] == first["usage"]["totals"]
    assert all(part in either.heard[1].text for part in (PACKET, ADVICE["why"], "new_exhibit"))
    assert either.heard[1].tools == either.heard[0].tools
    either.say(Reply(model="claude-haiku-4-5"))
    assert either.advisor("follow-up", first.id, "More?")["error"]["detail"] == "wrong_model"
    either.settings('[projects]\ndeny = ["~/project"]')
    assert either.advisor("follow-up", first.id, "More?", cwd="/").code == "project_denied"


def test_a_follow_up_needs_a_proven_thread_that_still_exists(either):
    assert either.advisor("follow-up", "abc", "Why?").code == "not_found"
    either.say(Reply(model="other"))
    assert either.advisor("follow-up", either.wrapper().id, "Why?").code == "not_found"
    first = either.wrapper()
    for path in either.home.rglob(f"*{first['runtime']['thread_id']}.jsonl"):
        path.unlink()
    assert either.advisor("follow-up", first.id, "Why?").code == "not_found"


def test_two_follow_ups_do_not_interleave(either):
    first, alone = either.wrapper(), threading.Lock()

    def respond(heard):
        if not alone.acquire(blocking=False):
            return Reply(model="overlapped")
        time.sleep(1)
        alone.release()
        return Reply()

    either.model.respond = respond
    both = [
        either.start("advisor", "follow-up", first.id, word, "--json") for word in ("ONE", "TWO")
    ]
    assert [json.loads(one.communicate()[0])["error"] for one in both] == [None, None]
    assert {"ONE", "TWO"} <= set(either.heard[-1].text.splitlines())


def test_after_a_bad_turn_a_thread_is_not_paid_for_again(either):
    first = either.wrapper()
    either.say(Reply(ADVICE, calls=[ToolCall("shell", {})]))
    assert either.advisor("follow-up", first.id, "Why?")["error"]["detail"] == "tool_use"
    again = either.advisor("follow-up", first.id, "Why?")
    assert ("earlier turn" in again.message, again["attempts"]) == (True, [])


def test_a_thread_goes_on_after_a_cancelled_turn(either):
    first = either.wrapper()
    either.say(Reply(delay=200))
    slow = either.advisor("follow-up", first.id, "Slow?", "--background")
    until(lambda: len(either.heard) == 2)
    either.advisor("cancel", slow.id)
    assert either.advisor("follow-up", first.id, "Again?")["error"] is None


def test_a_follow_up_goes_to_no_vendor_that_the_owner_has_removed(claude):
    first = claude.wrapper()
    (claude.state / "advisor.toml").unlink()
    assert (claude.advisor("follow-up", first.id, "Why?").code, len(claude.heard)) == (
        "config_invalid",
        1,
    )


def test_a_pattern_that_would_backtrack_for_ever_is_judged_all_the_same(world):
    schema = world.write("schema.json", json.dumps({"type": "string", "pattern": r"^(\w+\s?)*$"}))
    world.say({"answer": "an ordinary sentence " * 10 + "."}, {"answer": "no full stop"})
    assert world.advisor("ask", "Why?", "--schema", schema)["advice"] == "no full stop"


def test_a_silent_pipe_is_neither_waited_on_nor_taken_for_no_context(world):
    with world.start("advisor", "ask", "Why?", "--json") as silent:
        assert "--wait-for-stdin" in json.loads(silent.stdout.readline())["error"]["hint"]
    slow = f"(sleep 6; echo LOG) | '{ROOT}/scripts/advisor' ask Why --wait-for-stdin"
    assert world.run("sh", "-c", slow).returncode == 0
    assert "1|LOG" in world.heard[0].text


def test_a_schema_file_nested_too_deeply_is_a_usage_error(world):
    world.write("deep.json", '{"items":' * 600 + "{}" + "}" * 600)
    done = world.run("advisor", "ask", "Why?", "--schema", "deep.json")
    assert (done.returncode, world.heard) == (2, [])
    assert "nested too deeply" in done.stderr
