"""The plan's hook: Claude Code's before ExitPlanMode, and Codex's when a turn stops."""

import pytest

from tests.desk import rate_limited
from tests.hooks.answers import challenge
from tests.world import AWS_KEY

PLAN = "# Plan\n1. Drop the table.\n2. Back it up.\n"


def on_claude(agent, plan):
    said = agent.send("PreToolUse", "--plan", tool_name="ExitPlanMode", tool_input={"plan": plan})
    decided = said.get("hookSpecificOutput", {})
    assert decided.get("permissionDecision", "deny") == "deny", "approval is the user's alone"
    return said.line, decided.get("permissionDecisionReason")


def on_codex(agent, plan):
    agent.item(type="Plan", text=plan)
    said = agent.stop("--plan", closing=None)
    return said.line, said.get("reason")


@pytest.fixture(params=[on_claude, on_codex])
def propose(request, agent):
    agent.prompt("Migrate without losing a row.")
    return lambda plan=PLAN: request.param(agent, plan)


def test_what_a_plan_quotes_of_an_environment_file_is_masked(desk, propose):
    desk.write(".env", "FRUIT=plum-tree-nine\n")
    propose("1. Log in with plum-tree-nine.")
    assert "Log in with [masked" in desk.heard[0].prompt


def test_a_serious_objection_goes_back_once_a_turn(desk, agent, propose):
    desk.model.respond = lambda call: challenge("high", "low")
    line, objection = propose(f"{PLAN}key: {AWS_KEY}")
    assert "sent the plan back to the agent with 1 serious objection" in line
    assert objection.split("\n")[1:] == ["- [high] The data is gone. Instead: Back up first."]
    (call,) = desk.heard
    assert ("Drop the table" in call.prompt, "losing a row" in call.prompt) == (True, True)
    assert (AWS_KEY in call.prompt, AWS_KEY.encode() in desk.stored()) == (False, False)
    line, objection = propose("Another plan.")
    assert ("was not reviewed" in line, objection, len(desk.heard)) == (True, None, 1)
    agent.prompt()
    assert propose()[1]


def test_a_plan_with_only_lesser_objections_goes_to_the_user(desk, propose):
    desk.say(challenge("medium"))
    line, objection = propose()
    assert ("no serious objection" in line, objection) == (True, None)
    identifier = line.rpartition(" ")[2].strip("`.")
    assert desk.ask("follow_up", id=identifier, message="Why?")["status"] == "completed"


def test_it_fails_open_and_says_so(desk, propose):
    desk.say(rate_limited())
    told = "Advisor: the plan was not reviewed. The provider's limit is reached. Wait."
    assert propose() == (told, None)


def test_it_shares_the_gates_seat_and_allowance(desk, agent, propose):
    desk.settings('[gate]\nseat = "specialist"\ndaily_reviews = 1')
    propose()
    assert desk.heard[0].seat.name == "specialist"
    agent.writes("app.py", "x = 1\n")
    assert "gate.daily_reviews" in agent.stop().line


def test_the_record_and_a_denied_projects_plan_stay_here(desk, propose):
    desk.settings('[record]\nshare = "never"')
    propose()
    assert "losing a row" not in desk.heard[0].prompt
    desk.settings(f'[projects]\ndeny = ["{desk.project}"]')
    assert (propose(), len(desk.heard)) == (("", None), 1)


def test_an_earlier_turns_plan_is_not_reviewed_again(desk, agent):
    agent.prompt()
    on_codex(agent, PLAN)
    agent.prompt("Go ahead.")
    assert (agent.stop("--plan"), len(desk.heard)) == ({}, 1)


def test_a_plan_in_a_closing_message_is_challenged_even_where_no_turn_is_named(desk, agent):
    desk.model.respond = lambda call: challenge("high")
    bare = {"turn_id": None, "transcript_path": None}
    closing = "Here.\n<proposed_plan>\nDrop the table.\n</proposed_plan>"
    blocked = [agent.stop("--plan", closing=closing, **bare).blocks for _ in range(3)]
    assert blocked == [True, False, True]
    assert "Drop the table." in desk.heard[0].prompt
