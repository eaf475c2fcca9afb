"""`done`, and `--record` on a decision or a question."""

import json
import os
import time

import pytest

from advisor.core.records import Parent
from tests.record.transcripts import THREAD, Codex
from tests.world import ADVICE, AWS_KEY, PACKET

CLAIM = "Both are done, and every test passes."
CODE = "def greet(name):\n    return f'Hello, {name}'\n"
HOUR = 3600


def requirement(state="met", file="greet.py", quote="return f'Hello, {name}'"):
    return {"requirement": "Greet.", "state": state, "reason": "So.", "file": file, "quote": quote}


def judgement(*requirements, verdict="complete"):
    return {"verdict": verdict, "recommendation": "Ship it.", "requirements": list(requirements)}


def thread(desk, *commands, request="Add a greeting, and a farewell."):
    """A root's thread that began an hour ago."""
    write = Codex(desk.project, started=time.time() - HOUR)
    records = [*write.opening(), *write.request(request)]
    records += [one for command in commands for one in write.command(*command)]
    path = desk.home / "thread.jsonl"
    path.write_text("".join(json.dumps(one) + "\n" for one in records))
    return Parent("codex", THREAD, transcript=str(path))


def commit_long_ago(desk, files):
    desk.env["GIT_COMMITTER_DATE"] = f"{int(time.time()) - 2 * HOUR} +0000"
    desk.commit(files)
    del desk.env["GIT_COMMITTER_DATE"]


def sent(result):
    return {one["source"]: one["role"] for one in result["exhibits"] if not one["omitted"]}


@pytest.fixture
def worked(desk):
    commit_long_ago(desk, {"old.py": "OLD = 1\n", "AGENTS.md": "Every greeting is polite.\n"})
    desk.write("greet.py", CODE)
    return desk


def test_the_change_runs_from_the_threads_start_and_leaves_out_what_is_not_its_work(desk):
    commit_long_ago(desk, {"ancient.py": "ANCIENT = 1\n"})
    commit_long_ago(desk, {"helper.py": "def polish(text):\n    return text.strip()\n"})
    desk.commit({"greet.py": "from helper import polish\n\nprint(polish(' hi '))\n"})
    desk.write("farewell.py", "BYE = 1\n")
    desk.write("package-lock.json", '{"noise": 1}\n' * 5000)
    os.utime(desk.write("notes.txt", "My own notes.\n"), (0, time.time() - 2 * HOUR))
    result = desk.ask("completion", claim=CLAIM, parent=thread(desk))
    assert (result["scope"]["name"], result["scope"]["commits"]) == ("thread", 1)
    roles = sent(result)
    assert {name for name in roles if roles[name] == "subject"} == {"greet.py", "farewell.py"}
    prompt = desk.heard[0].prompt
    assert "return text.strip()" in prompt
    assert not any(word in prompt for word in ("ANCIENT", "My own notes", '"noise"'))


def test_a_repository_that_the_thread_began_is_all_its_work(desk):
    desk.commit({"greet.py": CODE})
    result = desk.ask("completion", claim=CLAIM, parent=thread(desk))
    assert (result["scope"]["name"], sent(result)["greet.py"]) == ("thread", "subject")


def test_without_a_reflog_it_is_the_uncommitted_change_unless_a_base_is_named(worked):
    worked.commit()
    worked.write("farewell.py", "BYE = 1\n")
    worked.git("reflog", "expire", "--expire=now", "--all")
    result = worked.ask("completion", claim=CLAIM, parent=thread(worked))
    assert (result["scope"]["name"], "greet.py" in sent(result)) == ("worktree", False)
    based = worked.ask("completion", claim=CLAIM, base="HEAD~")
    assert {"greet.py", "farewell.py"} < set(sent(based))
    assert "farewell.py" not in sent(worked.ask("completion", claim=CLAIM, diff="HEAD"))
    assert worked.ask("completion", claim=CLAIM, base="HEAD~", diff="HEAD").code == "usage"


@pytest.mark.parametrize(
    ("file", "quote", "state"),
    [
        ("greet.py", "return f'Hello, {name}'", "met"),
        ("record", "12 passed in 0.3s", "met"),
        ("record", "make check", "met"),
        ("greet.py", "return f'Goodbye, {name}'", "unproven"),
        ("record", "Add a greeting", "unproven"),
        ("(claim)", "every test passes", "unproven"),
        ("record", "every test passes", "unproven"),
        ("AGENTS.md", "Every greeting is polite.", "unproven"),
        (None, None, "unproven"),
    ],
)
def test_met_stands_only_on_a_quotation_of_what_happened(worked, file, quote, state):
    ran = "make check", 0, "12 passed in 0.3s"
    parent = thread(worked, ran, request="Add a greeting.\nThen run make check")
    worked.say(judgement(requirement(file=file, quote=quote)))
    advice = worked.ask("completion", claim=CLAIM, parent=parent)["advice"]
    assert "Every greeting is polite." in worked.heard[0].prompt
    (checked,) = advice["requirements"]
    assert (checked["state"], checked["verified"]) == (state, state == "met")
    assert advice["verdict"] == ("complete" if state == "met" else "unproven")


@pytest.mark.parametrize(
    ("said", "states", "verdict"),
    [
        ("complete", [], "unproven"),
        ("complete", ["met", "unproven"], "unproven"),
        ("complete", ["met", "unmet"], "incomplete"),
        ("unproven", ["unmet"], "incomplete"),
        ("incomplete", ["met"], "incomplete"),
    ],
)
def test_complete_needs_requirements_that_are_all_met(worked, said, states, verdict):
    worked.say(judgement(*map(requirement, states), verdict=said))
    assert worked.ask("completion", claim=CLAIM)["advice"]["verdict"] == verdict


def test_with_no_parent_the_claim_is_judged_by_the_change_and_the_result_says_so(worked):
    worked.say(judgement(requirement()))
    result = worked.ask("completion", claim=CLAIM)
    assert (result["advice"]["verdict"], result["scope"]["name"]) == ("complete", "worktree")
    assert "no record" in result["warnings"][0]
    assert "There is no record." in worked.heard[0].prompt
    assert all(part in worked.shown(result) for part in ("COMPLETE", "greet.py:2", "no record"))


def test_with_no_change_the_record_is_judged_even_outside_git(desk):
    parent = thread(desk, ("make deploy", 0, "Deployed to staging"))
    desk.say(judgement(requirement(file="record", quote="Deployed to staging")))
    result = desk.ask("completion", claim=CLAIM, parent=parent)
    assert result["advice"]["verdict"] == "complete"
    assert "not a git work tree" in result["warnings"][0]


def test_a_bare_claim_costs_no_call(desk):
    desk.commit()
    result = desk.ask("completion", claim=CLAIM)
    assert (result["advice"]["verdict"], desk.heard) == ("unproven", [])
    assert "no advisor was asked" in desk.shown(result)


@pytest.mark.parametrize(("claim", "code"), [(" ", "usage"), (AWS_KEY, "secret_detected")])
def test_a_claim_that_cannot_be_sent_is_refused(worked, claim, code):
    assert (worked.ask("completion", claim=claim).code, worked.heard) == (code, [])


def test_a_withheld_record_is_not_sent_but_its_facts_are_told(worked):
    worked.settings('[presets.other]\nbackend = "claude"\nmodel = "opus"\neffort = "high"')
    parent = thread(worked, ("make check", 2, "1 failed"))
    result = worked.ask("completion", claim=CLAIM, parent=parent, seat="other")
    assert not any(word in worked.heard[0].prompt for word in ("farewell", "make check"))
    assert 'share = "always"' in result["warnings"][0]
    assert "`make check` failed" in result["response"]


def test_the_record_does_not_reach_another_seat_through_the_digest(worked):
    worked.settings("[history]\ncontinuity = true")
    worked.ask("ask", question="An earlier question?")
    worked.ask("completion", claim=CLAIM, parent=thread(worked, ("make check", 2, "")))
    worked.ask("ask", question="Why?")
    assert "An earlier question?" in worked.heard[-1].prompt
    assert "make check" not in worked.heard[-1].prompt


def test_an_answer_that_saw_the_record_stays_out_of_the_digest_with_its_follow_ups(worked):
    worked.settings("[history]\ncontinuity = true")
    plain = worked.ask("ask", question="An earlier question?")
    worked.ask("follow_up", id=plain.id, message="A plain follow-up?")
    worked.say(*[{"answer": "You ran make check.", "questions": []}] * 2)
    parent = thread(worked, ("make check", 2, ""))
    first = worked.ask("ask", question="What ran?", record=True, parent=parent)
    assert "record" in sent(first).values()
    worked.ask("follow_up", id=first.id, message="Say it again.")
    assert worked.ask("ask", question="Why?")["continuity"] == 2
    assert "A plain follow-up?" in worked.heard[-1].prompt
    assert "make check" not in worked.heard[-1].prompt


def test_the_checks_of_this_threads_latest_advice_go_along(worked):
    parent = thread(worked)
    worked.say(*(ADVICE | {"acceptance_checks": [name]} for name in ("THEIRS", "REPLACED", "OURS")))
    worked.ask("decision", packet=PACKET, parent=Parent("codex", "another"))
    first = worked.ask("decision", packet=PACKET, parent=parent)
    worked.ask("follow_up", id=first.id, message="And now?", parent=parent)
    worked.ask("completion", claim=CLAIM, parent=parent)
    prompt = worked.heard[-1].prompt
    assert ("- OURS" in prompt, "THEIRS" in prompt, "REPLACED" in prompt) == (True, False, False)


def test_what_does_not_fit_a_small_model_is_named_and_the_rest_is_judged(worked):
    worked.settings('[standard]\nmodel = "m"\neffort = "high"\ncontext_tokens = 8000')
    for number in range(40):
        worked.write(f"part{number}.py", f"VALUE = {number}  # explained at length\n" * 30)
    result = worked.ask("completion", claim=CLAIM, parent=thread(worked))
    assert (result.code, sent(result)["record"]) == (None, "record")
    assert "subject" in sent(result).values()
    assert "was not sent: too large" in result["advice"]["facts"][0]


def test_work_that_was_committed_in_a_submodule_is_said_not_to_have_been_sent(worked):
    worked.git("clone", "-q", ".", "../lib")
    worked.git("-c", "protocol.file.allow=always", "submodule", "add", "../lib", "lib")
    commit_long_ago(worked, {})
    worked.git("commit", "--allow-empty", "-m", "The work", cwd=worked.project / "lib")
    facts = worked.ask("completion", claim=CLAIM, parent=thread(worked))["advice"]["facts"]
    assert facts == ["Of the change, lib was not sent: a submodule or nested repository."]


def test_a_completion_can_be_followed_up(worked):
    first = worked.ask("completion", claim=CLAIM)
    assert worked.ask("follow_up", id=first.id, message="Why?")["kind"] == "ask"


@pytest.mark.parametrize(
    ("kind", "given"), [("decision", {"packet": PACKET}), ("ask", {"question": "Why?"})]
)
def test_a_decision_or_a_question_has_the_record_only_if_it_asks_for_it(desk, kind, given):
    parent = thread(desk, ("make check", 2, "1 failed"))
    assert sent(desk.ask(kind, parent=parent, **given)) == {}
    assert sent(desk.ask(kind, parent=parent, record=True, **given)) == {"record": "record"}
    assert ["1 failed" in call.prompt for call in desk.heard] == [False, True]
    planned = desk.preview(kind, parent=parent, record=True, **given)
    assert planned["requests"][0]["prompts"] == [desk.heard[1].prompt]
    desk.settings('[record]\nshare = "never"')
    assert '"never"' in desk.preview(kind, parent=parent, record=True, **given)["warnings"][0]


def test_what_the_base_ignores_is_not_attached(desk):
    base = desk.commit({".gitignore": "*.local\n"})
    desk.commit({".gitignore": "", "conf/a.py": "x = 1\n"})
    desk.write("conf/my.local", "PRIVATE\n")
    desk.say(judgement(requirement()))
    desk.ask("completion", claim=CLAIM, base=base, attach=["conf"])
    assert "x = 1" in desk.heard[0].prompt
    assert "PRIVATE" not in desk.heard[0].prompt
