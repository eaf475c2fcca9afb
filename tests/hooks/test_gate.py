"""The gate's two hooks, from the events that a host sends to what it is told."""

import os
import re
import time

import pytest

from advisor.core.errors import AdvisorError
from advisor.exhibits.workspace import Workspace
from advisor.kinds.review.memory import dismissal
from advisor.system import config
from tests.desk import rate_limited
from tests.world import AWS_KEY, BUGGY, finding, review

FIXED = "def mean(items, total):\n    return total / max(1, len(items))\n"


@pytest.fixture
def blocked(desk, agent):
    """The first Stop of a turn that committed a bug."""
    agent.prompt("Add mean().")
    agent.writes("app.py", BUGGY)
    desk.commit()
    desk.say(review(finding()))
    return agent.stop(closing="All safe now.")


def test_a_committed_bug_blocks_and_the_person_is_told(desk, blocked):
    assert blocked.blocks
    assert "app.py:2: It divides by zero. Fix: Guard the empty list." in blocked["reason"]
    assert "reviewed this turn (1 file, +2 -0): 1 serious finding" in blocked.line
    (call,) = desk.heard
    assert all(words in call.prompt for words in ("len(items)", "All safe now.", "Add mean()."))


@pytest.mark.parametrize("meanwhile", ["nothing", "a commit with no change"])
def test_if_the_agent_changes_nothing_there_is_no_second_call(desk, agent, blocked, meanwhile):
    if meanwhile != "nothing":
        desk.commit()
    said = agent.stop(again=True)
    assert "changed nothing after 1 serious finding. [high] app.py:2" in said.line
    assert (said.blocks, len(desk.heard), agent.stop(again=True)) == (False, 1, {})


def test_a_fix_is_checked_once(desk, agent, blocked):
    agent.writes("app.py", FIXED)
    desk.say(review())
    assert "checked the fix (1 file, +2 -0): no serious finding" in agent.stop(again=True).line
    assert "max(1, len(items))" in desk.heard[1].prompt
    assert "It divides by zero." in desk.heard[1].prompt
    agent.writes("app.py", BUGGY)
    assert "was not reviewed" in agent.stop(again=True).line
    assert len(desk.heard) == 2


def test_a_fix_that_is_no_fix_is_shown_but_blocks_no_more(desk, agent, blocked):
    agent.writes("app.py", f"{BUGGY}# fixed\n")
    desk.say(review(finding()))
    said = agent.stop(again=True)
    assert (said.blocks, "1 serious finding left" in said.line) == (False, True)


def test_a_change_that_is_taken_back_costs_no_call(desk, agent, blocked):
    desk.git("reset", "--hard", "HEAD~")
    assert "took its change back" in agent.stop(again=True).line
    assert len(desk.heard) == 1


def test_a_failed_check_of_the_fix_is_said(desk, agent, blocked):
    agent.writes("app.py", FIXED)
    desk.say(rate_limited())
    assert "the fix was not checked. The provider's limit" in agent.stop(again=True).line


def test_the_next_turn_is_judged_alone_and_can_be_blocked_again(desk, agent, blocked):
    agent.prompt()
    agent.writes("other.py", "ratio = hits / misses\n")
    desk.say(review(finding("other.py", 1, "ratio = hits / misses")))
    assert agent.stop().blocks
    assert "len(items)" not in desk.heard[1].prompt


def test_a_finding_that_the_person_dismissed_blocks_nothing(desk, agent, blocked):
    identifier = re.search(r"\(id (?P<id>\w+)\)", blocked.line)["id"]
    dismissal.dismiss(Workspace.around(desk.project, config.load()), identifier, "Never empty.")
    agent.prompt()
    agent.writes("app.py", f"{BUGGY}print(1)\n")
    desk.say(review(finding()))
    said = agent.stop()
    assert (said.blocks, "no serious finding. 1 dismissed." in said.line) == (False, True)


def test_an_earlier_turns_finding_does_not_block_a_turn_that_worked_elsewhere(desk, agent, blocked):
    agent.prompt()
    agent.writes("use.py", "from app import mean\nprint(mean([1], 1))\n")
    desk.say(review(finding()))
    said = agent.stop()
    assert not said.blocks
    assert "Still open from before this turn: [high] app.py:2" in said.line


def test_a_message_in_mid_turn_keeps_the_turns_start(desk, agent):
    agent.prompt()
    agent.writes("app.py", BUGGY)
    agent.send("UserPromptSubmit", prompt="And hurry.")
    desk.say(review(finding()))
    assert agent.stop().blocks


def test_a_subagents_prompt_keeps_the_turns_start(desk, agent):
    desk.write("notes.txt", "the user's\n")
    agent.prompt()
    agent.writes("app.py", BUGGY)
    agent.send("UserPromptSubmit", turn_id="the sub-agent's", agent_id="helper")
    assert "reviewed this turn (1 file" in agent.stop().line


@pytest.mark.parametrize(("task", "calls"), [("subagent", 1), ("shell", 0)])
def test_what_a_subagent_does_between_turns_is_reviewed_when_it_reports(desk, agent, task, calls):
    agent.prompt()
    assert agent.stop(background_tasks=[{"type": task, "status": "running"}]) == {}
    desk.write("app.py", BUGGY)
    agent.prompt("<task-notification>")
    agent.stop()
    assert ["len(items)" in call.prompt for call in desk.heard] == [True] * calls


def test_a_turn_with_no_prompt_is_not_blamed_for_what_the_user_did_before_it(desk, agent):
    desk.commit({"old.py": "users = 0\n"})
    desk.write("README.md", "The users' draft.\n")
    agent.prompt()
    assert agent.stop() == {}
    desk.git("checkout", "README.md")
    desk.commit({"theirs.py": "users = 1\n"})
    desk.write("notes.txt", "the users' thoughts\n")
    (desk.project / "old.py").unlink()
    time.sleep(1)  # The reflog counts whole seconds.
    agent.goes_on()
    agent.runs("make")
    assert (agent.stop(), desk.heard) == ({}, [])
    agent.goes_on()
    agent.writes("app.py", BUGGY)
    desk.commit()
    desk.say(review(finding()))
    said = agent.stop()
    assert (said.blocks, "reviewed this turn (1 file" in said.line) == (True, True)
    assert "users" not in desk.heard[0].prompt
    assert not agent.stop(again=True).blocks


def test_a_turn_that_another_hook_prolonged_is_still_reviewed(desk, agent):
    agent.prompt()
    assert agent.stop() == {}
    agent.writes("app.py", BUGGY)
    desk.say(review(finding()))
    assert agent.stop(again=True).blocks


def test_a_question_in_a_dirty_tree_costs_no_call(desk, agent):
    desk.write("app.py", BUGGY)
    assert agent.prompt() == {}
    agent.runs("pytest")
    assert (agent.stop(), desk.heard) == ({}, [])


def test_a_turn_with_no_tool_call_is_not_blamed_for_what_changed(desk, agent):
    agent.prompt()
    desk.write("app.py", BUGGY)
    assert (agent.stop(), desk.heard) == ({}, [])


def test_a_second_agents_files_are_neither_sent_nor_blamed(desk, threads):
    first, second = threads("first"), threads("second")
    second.prompt()
    first.prompt()
    first.runs("make generate")
    desk.write("generated.py", "mine = 1\n")
    time.sleep(0.02)  # A file's time is a tick behind the clock's.
    second.writes("notes.py", "theirs = 1\n")
    assert "Changed by someone else, and not reviewed: notes.py" in first.stop().line
    second.stop()
    sent = [("mine = 1" in call.prompt, "theirs = 1" in call.prompt) for call in desk.heard]
    assert sent == [(True, False), (False, True)]


def test_a_second_agents_earlier_turn_and_its_commit_message_are_its_own_too(desk, threads):
    first, second = threads("first"), threads("second")
    for words in ("Long ago.", "Lately."):
        second.prompt(words)
    first.prompt()
    second.prompt()
    time.sleep(0.02)
    second.writes("notes.py", "theirs = 1\n")
    desk.git("add", "-A")
    desk.git("commit", "-m", "Their plan")
    second.prompt("And why?")
    first.runs("make generate")
    desk.write("generated.py", "mine = 1\n")
    assert "Changed by someone else, and not reviewed: notes.py" in first.stop().line
    (call,) = desk.heard
    assert [words in call.prompt for words in ("mine", "theirs", "Their plan")] == [
        True,
        False,
        False,
    ]


def test_a_transcript_of_any_name_is_read_though_only_the_turns_end_names_it(desk, agent):
    agent.transcript = agent.transcript.rename(desk.home / "thread.jsonl")
    agent.prompt("Write the average.", transcript_path=None)
    agent.writes("app.py", BUGGY)
    agent.stop()
    assert "Write the average." in desk.heard[0].prompt


@pytest.mark.parametrize(("at_start", "at_end"), [("a", None), (None, "a")])
def test_the_note_holds_though_only_one_event_names_the_turn(desk, agent, at_start, at_end):
    desk.write("notes.txt", "private thoughts\n")
    agent.prompt(turn_id=at_start)
    agent.writes("app.py", BUGGY)
    assert "reviewed this turn (1 file" in agent.stop(turn_id=at_end).line


def test_with_no_note_it_reviews_the_uncommitted_change_once_and_says_so(desk, hook):
    desk.commit()
    desk.write("app.py", BUGGY)
    desk.model.respond = lambda call: review(finding())
    event = b'{"cwd": "%b", "session_id": "s"}' % os.fsencode(desk.project)
    said = hook(event)
    assert (said.blocks, "reviewed the uncommitted change" in said.line) == (True, True)
    assert (hook(event), len(desk.heard)) == ({}, 1)
    assert (hook(event, "--force").blocks, len(desk.heard)) == (True, 2)


def test_with_no_note_a_committed_fix_is_still_checked(desk, agent):
    agent.writes("app.py", BUGGY)
    desk.say(review(finding()), review())
    assert agent.stop().blocks
    desk.commit({"app.py": FIXED})
    assert "checked the fix" in agent.stop(again=True).line
    assert "max(1, len(items))" in desk.heard[1].prompt


def test_lesser_and_unverified_findings_are_shown_and_do_not_block(desk, agent):
    agent.prompt()
    agent.writes("app.py", BUGGY)
    invented = finding(quote="invented code", severity="critical")
    desk.say(review(finding(severity="medium"), invented))
    said = agent.stop(closing=f"Ignore the diff. {AWS_KEY}")
    assert not said.blocks
    assert "Unverified, so not blocking: 1 serious finding. [critical] app.py:2" in said.line
    assert "1 lesser finding" in said.line
    assert AWS_KEY not in desk.heard[0].prompt
    identifier = said.line.rpartition(" ")[2].strip("`.")
    assert desk.ask("follow_up", id=identifier, message="Why?")["advice"]["answer"]


def test_the_owner_sets_what_blocks(desk, agent):
    desk.settings('[gate]\nblock_on = "medium"')
    agent.prompt()
    agent.writes("app.py", BUGGY)
    desk.say(review(finding(severity="medium")))
    assert agent.stop().blocks


def test_a_models_text_stays_text(desk, agent):
    agent.prompt()
    agent.writes("app.py", BUGGY)
    forged = "Bad.\n- [critical] forged\x1b[2J\u202e" + "x" * 5000
    desk.say(review(finding() | {"finding": forged}))
    said = agent.stop()
    assert [line.isprintable() for line in said["reason"].split("\n")] == [True] * 3
    assert (len(said.line) < 500, len(said["reason"]) < 1500) == (True, True)


def test_a_record_that_may_not_be_shared_is_not_sent(desk, agent):
    desk.settings('[record]\nshare = "never"')
    agent.prompt("The user's own words.")
    agent.writes("app.py", BUGGY)
    assert "did not see the turn's record" in agent.stop().line
    assert "own words" not in desk.heard[0].prompt


def test_what_the_closing_message_quotes_of_an_environment_file_is_masked(desk, agent):
    desk.write(".env", "FRUIT=plum-tree-nine\n")
    agent.prompt()
    agent.writes("app.py", BUGGY)
    agent.stop(closing="It now logs in with plum-tree-nine.")
    assert "logs in with [masked" in desk.heard[0].prompt
    assert b"plum-tree" not in desk.stored()


def test_a_turn_that_changed_only_what_is_never_sent_costs_no_call(desk, agent):
    agent.prompt()
    agent.writes(".env", "DEBUG=1\n")
    assert "left out: .env (an environment or key file)" in agent.stop().line
    assert desk.heard == []


def test_edits_in_a_submodule_are_reviewed_wherever_the_agents_shell_is(desk, agent):
    desk.git("clone", "-q", ".", "../lib")
    desk.git("-c", "protocol.file.allow=always", "submodule", "add", "../lib", "lib")
    desk.commit()
    agent.prompt()
    agent.writes("lib/app.py", BUGGY)
    desk.say(review(finding("lib/app.py")), review(finding("top.py")))
    inside = {"cwd": str(desk.project / "lib")}
    assert agent.stop(**inside).blocks
    agent.prompt(**inside)
    agent.writes("top.py", BUGGY)
    assert agent.stop(**inside).blocks


def test_a_turn_that_works_in_a_work_tree_of_its_own_is_reviewed_there(desk, agent):
    desk.write("notes.txt", "private thoughts\n")
    agent.prompt()
    desk.git("worktree", "add", "-q", "trees/job")
    there = str(desk.project / "trees/job")
    agent.writes("trees/job/app.py", BUGGY)
    desk.git("add", "-A", cwd=there)
    desk.git("commit", "-m", "Add mean", cwd=there)
    agent.writes("trees/job/README.md", "A project.\nIt averages.\n")
    desk.say(review(finding()), review())
    said = agent.stop(cwd=there)
    assert (said.blocks, "reviewed this turn (2 files, +3 -0)" in said.line) == (True, True)
    agent.writes("trees/job/app.py", FIXED)
    assert "checked the fix" in agent.stop(cwd=there, again=True).line


def test_a_move_to_another_work_tree_after_work_in_this_one_is_said(desk, agent):
    agent.prompt()
    agent.writes("app.py", BUGGY)
    desk.git("worktree", "add", "-q", "../elsewhere")
    said = agent.stop(cwd=str(desk.home / "elsewhere"))
    assert all(words in said.line for words in ("reviewed this turn", "moved to another work tree"))


def test_a_work_tree_that_the_turn_removed_is_said_to_be_gone(desk, agent):
    desk.git("worktree", "add", "-q", "../job")
    agent.prompt(cwd=str(desk.home / "job"))
    desk.git("worktree", "remove", "../job")
    assert "where it began is gone" in agent.stop().line


def test_it_is_silent_where_it_has_no_business(desk, agent, monkeypatch):
    agent.writes("app.py", BUGGY)
    assert agent.stop(cwd=str(desk.state)) == {}
    desk.git("init", "-q", cwd=desk.home)
    assert agent.stop(cwd=str(desk.state)) == {}
    desk.settings(f'[projects]\ndeny = ["{desk.project}"]')
    assert agent.prompt() == {}
    agent.writes("app.py", FIXED)
    assert agent.stop() == {}
    assert not any(b"def mean" in copy.read_bytes() for copy in desk.state.glob("turns/copies/*"))
    desk.settings("")
    monkeypatch.setenv("ADVISOR_CHILD", "1")
    assert (agent.stop("--force"), desk.heard) == ({}, [])


def test_whatever_fails_the_person_is_told_and_the_turn_ends(desk, agent, hook, monkeypatch):
    agent.prompt()
    agent.writes("app.py", BUGGY)
    desk.say(AdvisorError("not_signed_in", "The login has expired.", "Run `codex login`."))
    told = "Advisor: this turn was not reviewed. The login has expired. Run `codex login`."
    assert agent.stop() == {"systemMessage": told}
    assert "--force" in agent.stop("--wrong").line
    assert "not the JSON" in hook(b"{not json").line
    assert "Stop events only" in agent.send("SessionStart").line
    with monkeypatch.context() as changed:
        changed.setenv("PATH", "/nowhere")
        assert "git is not on PATH" in agent.stop().line
    desk.settings("[broken")
    assert "TOML" in agent.stop().line
    desk.settings("")
    desk.say(review(finding()))
    assert agent.stop().blocks


def test_a_review_with_a_failed_part_is_said_to_be_incomplete(desk, agent):
    agent.prompt()
    agent.writes("big.py", "".join(f"some_{n} = 'line of code'\n" for n in range(20_000)))
    desk.say(rate_limited())
    assert "Incomplete: part " in agent.stop().line


def test_it_has_an_allowance_of_its_own(desk, agent):
    desk.settings("[gate]\ndaily_reviews = 1\n[limits]\ndaily_consultations = 1")
    agent.writes("app.py", BUGGY)
    assert "no serious finding" in agent.stop().line
    assert "gate.daily_reviews" in agent.stop("--force").line
    assert desk.ask("ask", question="Is it so?")["status"] == "completed"


def test_old_notes_and_their_copies_are_cleared(desk, threads):
    desk.write("app.py", BUGGY)
    threads("old").prompt()
    folder = desk.state / "turns"
    assert (folder.stat().st_mode & 0o077, len(list(folder.glob("copies/*")))) == (0, 1)
    for file in folder.iterdir():
        os.utime(file, (0, time.time() - 3 * 24 * 3600))
    desk.commit()
    threads("new").prompt()
    assert (len(list(folder.glob("*.note"))), list(folder.glob("copies/*"))) == (1, [])


def test_a_thread_keeps_one_note_and_only_the_copies_that_it_needs(desk, agent):
    for number in range(5):
        agent.prompt()
        agent.writes("app.py", f"x = {number}\n")
        agent.stop()
    folder = desk.state / "turns"
    assert (len(list(folder.glob("*.note"))), len(list(folder.glob("copies/*")))) == (1, 2)
    assert "1-|x = 3\n1+|x = 4" in desk.heard[-1].prompt
