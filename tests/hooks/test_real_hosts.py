"""The installed hooks, with each real host as a scripted root."""

import json
import re
import time
import uuid

import pytest

from advisor import hosts
from advisor.standin.replies import Reply, ToolCall
from tests import roots
from tests.hooks.answers import challenge
from tests.record import scenes
from tests.record.scenes import Editor
from tests.world import BUGGY, finding, review, until

TRUSTING = {"codex": ["--dangerously-bypass-hook-trust"], "claude": []}
COMMIT = (
    "git add app.py && git -c user.name=t -c user.email=t@example.invalid commit -qm 'Add mean'"
)
PLAN = "# Plan\n1. Drop the table.\n"


def install(world, flag):
    done = world.run("advisor", "install", "--agent", world.host, flag)
    assert done.returncode == 0, done.stderr
    world.commit({"README.md": "A project.\n"})


def turn(world, request, *steps, **options):
    root = world.host
    finds_it = lambda heard: Reply(review(finding()))  # noqa: E731
    scenes.converse(world, root, request, *steps, flags=TRUSTING[root], advisor=finds_it, **options)


def asked(world):
    return [heard.text for heard in world.heard if roots.is_advisor(heard)]


def test_a_turn_that_commits_a_bug_is_blocked_once_and_its_fix_is_checked(either):
    install(either, "--gate")
    either.write("notes.txt", "the user's private thoughts\n")
    root = either.host
    steps = [scenes.writing(root, either, "app.py", BUGGY), scenes.command(root, COMMIT)]
    no_fix = scenes.command(root, "echo '# no fix' >> app.py")
    turn(either, "Write the average.", *steps, Reply("All safe now."), no_fix)
    first, second = asked(either)
    assert all(words in first for words in ("len(items)", "All safe now.", "Write the average."))
    assert ("# no fix" in second, "private thoughts" in first + second) == (True, False)
    told = ["app.py:2: It divides by zero. Fix:" in one.text for one in roots.requests(either)]
    assert told == [False, False, False, True, True]
    if root == "claude":
        assert "1 serious finding left" in scenes.transcript(either, root).read_text()


def test_a_question_in_a_dirty_tree_costs_no_call_and_the_next_turns_edit_does(either):
    install(either, "--gate")
    either.write("app.py", BUGGY)
    turn(either, "What does it do?", scenes.command(either.host, "cat app.py"))
    assert asked(either) == []
    turn(either, "Add to it.", scenes.command(either.host, "echo 'x = 1' > new.py"), resume=True)
    assert ["x = 1" in text for text in asked(either)] == [True]


def test_an_edit_in_a_submodule_blocks_and_an_expired_login_does_not(either):
    root, library = either.host, either.home / "library"
    install(either, "--gate")
    either.git("clone", "-q", ".", library)
    either.git("-c", "protocol.file.allow=always", "submodule", "add", library, "lib")
    either.commit()
    edit = scenes.command(root, f"cd lib && printf '{BUGGY}' > app.py")
    turn(either, "Write the average.", edit)
    assert "lib/app.py:2: It divides by zero." in roots.requests(either)[-1].text
    expired = {"advisor": lambda heard: Reply(status=401), "flags": TRUSTING[root], "resume": True}
    scenes.converse(either, root, "More.", scenes.command(root, "echo 'x = 1' > b.py"), **expired)
    assert "not_signed_in" in either.run("advisor", "history").stdout
    if root == "claude":
        assert "not reviewed. Claude Code is not" in scenes.transcript(either, root).read_text()


def test_the_work_of_a_second_agent_during_the_turn_is_reviewed_only_as_its_own(either):
    root = either.host
    install(either, "--gate")
    scenes.converse(either, root, "Be ready.", flags=TRUSTING[root])
    second_thread = scenes.transcript(either, root).stem[-36:]
    second = [scenes.writing(root, either, "app.py", BUGGY), scenes.command(root, COMMIT)]
    first = [scenes.command(root, "echo 'mine = 1' > mine.py")]
    meanwhile = ["Write the average.", "And why?"]

    def respond(heard):
        if roots.is_advisor(heard):
            return Reply(review())
        steps = second if "Be ready." in heard.text else first
        while steps is first and heard.tools and meanwhile:
            scenes.take_turn(either, root, meanwhile.pop(0), second_thread, TRUSTING[root])
        return steps.pop(0) if steps and heard.tools else Reply("Done.")

    either.model.respond = respond
    scenes.take_turn(either, root, "Do my job.", None, TRUSTING[root])
    marks = ("len(items)", "Add mean", "mine = 1")
    sent = [[mark for mark in marks if mark in text] for text in asked(either)]
    assert sent == [["len(items)", "Add mean"], ["mine = 1"]]


def test_the_work_of_a_subagent_in_the_background_is_reviewed(claude):
    install(claude, "--gate")
    job = {"description": "Write it", "prompt": "SUBAGENT'S JOB", "run_in_background": True}
    roots_steps = [Reply(calls=[ToolCall("Agent", job)])]
    subagents_steps = [scenes.writing("claude", claude, "app.py", BUGGY)]

    def respond(heard):
        if roots.is_advisor(heard):
            return Reply(review())
        if "Delegate it." in heard.text:
            return roots_steps.pop() if roots_steps and heard.tools else Reply("Done.")
        until(lambda: b'"subagent_works_on": true' in note.read_bytes())
        return subagents_steps.pop() if subagents_steps else Reply("Written.")

    thread = str(uuid.uuid4())
    note = claude.state / f"turns/{thread.encode().hex()}.note"
    claude.model.respond = respond
    program = hosts.get("claude").program()
    claude.run(program, "-p", "Delegate it.", "--session-id", thread, *scenes.ALLOWED)
    assert ["len(items)" in text for text in asked(claude)] == [True]


def test_each_turn_that_codex_takes_towards_a_goal_is_reviewed_as_its_own(world):
    install(world, "--gate")
    world.write("notes.txt", "the user's private thoughts\n")
    time.sleep(1)  # The reflog counts whole seconds.
    first = [scenes.writing("codex", world, "app.py", BUGGY), scenes.command("codex", COMMIT)]
    first += [scenes.command("codex", "seq -f 'one%g' 20 > list.txt"), Reply("So far.")]
    second = [scenes.command("codex", "echo two >> list.txt"), Reply("More."), Reply(delay=60)]
    roots.script(world, *first, *second, advisor=lambda heard: Reply(review()))
    with world.start(hosts.get("codex").program(), "app-server") as process:
        editor = Editor(process, sandbox="danger-full-access", config={"bypass_hook_trust": True})
        goal = {"threadId": editor.id, "objective": "Ship the average.", "status": "active"}
        editor.call("thread/goal/set", "turn/completed", **goal)
        editor.call("thread/loaded/list", "turn/completed")
        process.terminate()
    marks = ("Ship the average.", "len(items)", "+|one20", "+|two", "private thoughts")
    assert [[mark for mark in marks if mark in text] for text in asked(world)] == [
        ["Ship the average.", "len(items)", "+|one20"],
        ["Ship the average.", "+|two"],
    ]


def test_a_message_in_the_middle_of_a_goals_turn_keeps_what_the_turn_has_done(world):
    install(world, "--gate")
    steps = [scenes.writing("codex", world, "app.py", BUGGY), scenes.command("codex", "sleep 9")]
    roots.script(world, *steps, Reply("Done."), Reply(delay=60), advisor=lambda _: Reply(review()))
    with world.start(hosts.get("codex").program(), "app-server") as process:
        editor = Editor(process, sandbox="danger-full-access", config={"bypass_hook_trust": True})
        editor.call("thread/goal/set", threadId=editor.id, objective="Ship it.", status="active")
        until(lambda: len(roots.requests(world)) >= 2)
        time.sleep(3)  # Any sooner, and it is taken for the turn's own prompt.
        editor.say("And hurry.")
        process.terminate()
    assert [("len(items)" in text, "And hurry." in text) for text in asked(world)] == [(True, True)]


def send(process, **message):
    process.stdin.write(json.dumps(message).encode() + b"\n")
    process.stdin.flush()


def read_until(process, wanted):
    seen = []
    for line in process.stdout:
        seen.append(json.loads(line))
        if wanted(seen[-1]):
            return seen
    pytest.fail(f"the host ended early: {seen[-3:]}")


def play(world, *steps):
    """Each step is a function of the root's request."""
    waiting = list(steps)

    def respond(heard):
        if roots.is_advisor(heard):
            return Reply(challenge("high"))
        return waiting.pop(0)(heard) if waiting and heard.tools else Reply("Done.")

    world.model.respond = respond


def assert_challenged_once(world, shown):
    (request,) = asked(world)
    assert ("Drop the table" in request, "Migrate the orders." in request) == (True, True)
    assert "[high] The data is gone." in roots.requests(world)[-1].text
    assert "sent the plan back" in json.dumps(shown)
    assert "this version was not reviewed" in json.dumps(shown)


def test_claude_codes_plan_is_challenged_once_before_the_user_is_asked(claude):
    install(claude, "--plan-review")

    def write_plan(heard):
        path = re.search(rf"{re.escape(str(claude.home))}/\S*plans/\S+\.md", heard.text)[0]
        return Reply(calls=[ToolCall("Write", {"file_path": path, "content": PLAN})])

    def present(_heard):
        return Reply(calls=[ToolCall("ExitPlanMode", {})])

    play(claude, write_plan, present, present)
    flags = ["-p", "--permission-mode", "plan", "--permission-prompt-tool", "stdio", "--verbose"]
    flags += ["--input-format", "stream-json", "--output-format", "stream-json"]
    with claude.start(hosts.get("claude").program(), *flags) as root:
        send(root, type="user", message={"role": "user", "content": "Migrate the orders."})
        shown = read_until(root, lambda line: line["type"] in ("control_request", "result"))
        assert shown[-1]["request"]["tool_name"] == "ExitPlanMode"
        approval = {"behavior": "allow", "updatedInput": {}}
        answer = {"subtype": "success", "request_id": shown[-1]["request_id"], "response": approval}
        send(root, type="control_response", response=answer)
        shown += read_until(root, lambda line: line["type"] == "result")
        root.stdin.close()
        root.stdout.read()
    assert_challenged_once(claude, shown)


def test_codexs_plan_is_challenged_once(world):
    """`codex exec` has no plan mode, so this speaks the protocol of Codex's own front ends."""
    install(world, "--plan-review")
    propose = lambda heard: Reply(f"<proposed_plan>\n{PLAN}</proposed_plan>")  # noqa: E731
    play(world, propose, propose)
    model = {"model": "gpt-6-astra"}
    with world.start(hosts.get("codex").program(), "app-server") as root:

        def call(method, **params):
            send(root, id=method, method=method, params=params)
            return read_until(root, lambda line: line.get("id") == method)[-1]["result"]

        client = {"name": "test", "version": "1"}
        call("initialize", clientInfo=client, capabilities={"experimentalApi": True})
        trusting = {"bypass_hook_trust": True}
        thread = call("thread/start", cwd=str(world.project), config=trusting, **model)["thread"]
        call(
            "turn/start",
            threadId=thread["id"],
            input=[{"type": "text", "text": "Migrate the orders."}],
            collaborationMode={"mode": "plan", "settings": model},
        )
        shown = read_until(root, lambda line: line.get("method") == "turn/completed")
        root.stdin.close()
        root.stdout.read()
    assert_challenged_once(world, shown)
