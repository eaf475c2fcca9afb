"""A tool's result costs the root little more than the advice."""

import json

from advisor.doors.mcp import brief
from advisor.engine.envelope import Envelope
from tests import rpc
from tests.world import ADVICE, BUGGY, PACKET, finding, review

BUDGET = 800


def size(value):
    return len(json.dumps(value))


def test_a_decision_takes_its_advice_and_800_bytes(either):
    either.say(ADVICE)
    with rpc.serve(either) as client:
        result = client.call("consult", {"threadId": "0" * 36}, packet=PACKET)
    assert list(result)[:2] == ["status", "advice"]
    assert size(result) <= size(ADVICE) + BUDGET
    assert "sha256" not in json.dumps(result)
    assert "response" in either.advisor("result", result["consultation_id"])


def test_each_answer_of_a_panel_is_there_once(desk):
    answers = [ADVICE | {"recommendation": f"OPINION {n} " + "long " * 500} for n in range(3)]
    desk.say(*answers)
    whole = desk.ask("panel", packet=PACKET, lenses=["security", "simplicity", "operations"])
    result = brief.of(Envelope.from_json(whole))
    assert [json.dumps(result).count(f"OPINION {n}") for n in range(3)] == [1, 1, 1]
    assert size(result) <= sum(size(answer) + BUDGET for answer in answers)


def test_a_review_of_400_files_begins_with_its_verdict_and_names_only_what_was_left_out(desk):
    desk.commit()
    desk.write("app.py", BUGGY)
    for number in range(400):
        desk.write(f"src/module_{number}.py", f"x = {number}\n")
        desk.write(f"assets/images/picture_{number}.png", b"\0")
    desk.say(review(finding()))
    result = brief.of(Envelope.from_json(desk.ask("review")))
    assert json.dumps(result).startswith('{"status": "completed", "advice": {"verdict": "findings"')
    assert all(one["omitted"] for one in result["exhibits"])
    assert len(result["exhibits"]) + result["more_omitted"] == 400
    assert size(result) <= size(result["advice"]) + BUDGET
