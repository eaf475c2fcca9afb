import json
import threading

import pytest

from advisor.standin.replies import Reply
from tests import rpc
from tests.kinds.test_scrutiny import DEBATE, rulings
from tests.world import ADVICE, AWS_KEY, BUGGY, PACKET, briefed, finding, review, until


def test_the_server_says_when_to_consult_within_its_budgets(world):
    with rpc.serve(world) as client:
        listed = client.reply(client.send("tools/list", {}))
        assert client.call("preflight")["tiers"]["standard"]["model"] == "gpt-6.1-terra"
    assert len(client.hello["instructions"]) <= 250
    assert "advisor:consultation" in client.hello["instructions"]
    assert len(json.dumps(listed)) <= 8000
    assert len(listed["tools"]) >= 10


def test_a_consultation_has_progress_a_parent_and_can_leave_no_text(either):
    either.settings("[history]\nkeep_text = false")
    either.say(ADVICE | {"risks": "lone \ud800"} if either.host == "claude" else ADVICE)
    with rpc.serve(either) as client:
        meta = {"threadId": "from-the-host", "progressToken": 7}
        reply = client.reply(client.begin("consult", meta, packet=PACKET))
    result = briefed(reply["structuredContent"])
    assert json.loads(reply["content"][0]["text"]) == result
    assert result["runtime"]["parent_thread_id"] == "from-the-host"
    assert "asking" in client.notes[0]["params"]["message"]
    until(lambda: not either.processes())
    assert ADVICE["why"].encode() not in either.stored()


@pytest.mark.parametrize(
    ("tool", "arguments", "named"),
    [
        ("review", {"atach": ["a.py"]}, "`atach`"),
        ("consult", {"packet": PACKET, "model": "x"}, "`model`"),
        ("consult", {"packet": [AWS_KEY]}, "`packet`"),
        ("consult", {"packet": PACKET, "tier": "standard", "preset": "p"}, "exclude"),
        ("consul", {}, "`consul`"),
    ],
)
def test_a_wrong_argument_is_refused_by_name(world, tool, arguments, named):
    with rpc.serve(world) as client:
        reply = client.reply(client.begin(tool, **arguments))
    result = briefed(reply["structuredContent"])
    assert (reply["isError"], result.code, world.heard) == (True, "usage", [])
    assert named in result.message
    assert AWS_KEY not in json.dumps(reply)


def test_every_kind_has_a_tool(either):
    either.commit()
    either.write("app.py", BUGGY)
    with rpc.serve(either) as client:
        either.say(review(finding()))
        reviewed = briefed(client.call("review"))
        assert reviewed["advice"]["findings"][0]["verified"]
        assert client.call("follow_up", id=reviewed.id, message="Sure?")["advice"]["answer"]
        schema = {"type": "object", "properties": {"n": {"type": "integer"}}}
        assert client.call("ask", question="How many?", schema=schema)["advice"] == {"n": 1}
        panel = briefed(client.call("panel", packet=PACKET, seats=["standard", "specialist"]))
        assert [member["status"] for member in panel["members"]] == ["completed"] * 2
        either.say(rulings())
        assert client.call("debate", packet=DEBATE, attach=["app.py"])["advice"]["ended"]
        assert client.call("consult", packet=PACKET, dry_run=True)["dry_run"]
        assert len(client.call("history", kind="review")["consultations"]) == 1


def test_cancellation_ends_the_child(world):
    world.say(Reply(delay=200))
    with rpc.serve(world) as client:
        number = client.begin("consult", packet=PACKET)
        until(lambda: world.heard)
        client.notify("notifications/cancelled", {"requestId": number})
        assert client.call("result", wait=30)["outcome"] == "cancelled"


def test_a_slow_call_hands_back_an_id(world):
    world.say(Reply(ADVICE, delay=3))
    with rpc.serve(world, "--patience", "0.5") as client:
        running = briefed(client.call("consult", packet=PACKET))
        assert (running["status"], running["outcome"]) == ("running", None)
        fetched = until(lambda: client.call("result", id=running.id, wait=60)["advice"])
    assert fetched == ADVICE


@pytest.mark.parametrize("ending", ["close", "kill"])
def test_an_answer_survives_the_server(world, ending):
    release = threading.Event()
    world.model.respond = lambda heard: release.wait(60) and Reply(ADVICE)
    with rpc.serve(world) as client:
        client.begin("consult", packet=PACKET)
        until(lambda: world.heard)
        if ending == "kill":
            client.process.kill()
    release.set()
    assert world.advisor("result", "--wait", "60")["advice"] == ADVICE


def test_a_call_given_up_in_silence_can_be_fetched_and_ends_by_its_deadline(world):
    world.settings("[limits]\ndeadline_seconds = 12")
    world.say(ADVICE, Reply(delay=200))
    with rpc.serve(world) as client:
        for heard, outcome in enumerate(["accepted", "timed_out"], 1):
            client.begin("consult", packet=PACKET)
            until(lambda heard=heard: len(world.heard) == heard)
            assert client.call("result", wait=30)["outcome"] == outcome


def test_a_background_call_can_be_cancelled(world):
    world.say(Reply(delay=200))
    with rpc.serve(world) as client:
        started = briefed(client.call("ask", question="Why?", background=True))
        reply = client.reply(client.begin("cancel", id=started.id[:8]))
    assert (reply["structuredContent"]["outcome"], reply["isError"]) == ("cancelled", False)


def test_the_workspace_comes_from_the_host_or_the_owner_never_an_argument(world):
    world.write("a.py", "1\n")
    there = str(world.project)
    ask = {"question": "Why?", "attach": ["a.py"], "dry_run": True}
    with rpc.serve(world, cwd="/") as client:
        assert briefed(client.call("ask", **ask)).code == "exhibit_refused"
        assert briefed(client.call("ask", **ask, workspace=there)).code == "project_denied"
        meta = {"threadId": "t", "x-codex-turn-metadata": {"workspaces": {there: {}}}}
        assert client.call("ask", meta, **ask)["dry_run"]
        world.settings('[projects]\nallow = ["~/project", "~/other"]')
        assert client.call("ask", **ask, workspace=there)["dry_run"]
    with rpc.serve(world, cwd=world.home / "tmp") as client:
        assert briefed(client.call("ask", **ask, workspace=there)).code == "project_denied"
