"""The readers, on transcripts that the real hosts write."""

import json

import pytest

from advisor import hosts
from advisor.core.records import Parent
from advisor.roots import history
from advisor.roots.events import Command, Edit, Request
from advisor.standin import responses_api
from advisor.standin.replies import Reply, ToolCall
from tests import roots
from tests.record.scenes import ALLOWED, Editor, command, converse, transcript, writing


def read(world, root, reader=history.of_thread):
    return reader(Parent(root, None, transcript=str(transcript(world, root))))


def requests(past):
    return [event.text for event in past.events if isinstance(event, Request)]


def commands(past):
    ran = [event for event in past.events if isinstance(event, Command)]
    return [(one.text, one.outcome, one.status) for one in ran]


def last_output(past):
    return [event.output for event in past.events if isinstance(event, Command)][-1]


@pytest.mark.parametrize("root", ["codex", "claude"])
def test_a_thread_is_read_as_the_users_words_commands_and_edits(world, root):
    world.commit({"AGENTS.md": "A rule.", "CLAUDE.md": "A rule."})
    # Codex 0.153 can lose what a command prints at once.
    failing = "sleep 0.5; echo 1 failed >&2; exit 3"
    steps = command(root, "true"), writing(root, world, "a.py", "x = 1\n"), command(root, failing)
    converse(world, root, "Add A.\nAnd B.", *steps)
    past = read(world, root)
    assert requests(past) == ["Add A.\nAnd B."]
    assert commands(past) == [("true", "passed", 0), (failing, "failed", 3)]
    assert last_output(past).strip() == "1 failed"
    assert Edit(str(world.project / "a.py")) in past.events
    assert (past.folder, past.called_tools) == (str(world.project), True)
    assert 0 <= past.started - (world.project / "AGENTS.md").stat().st_mtime < 600

    converse(world, root, "Why?", resume=True)
    turn = read(world, root, history.of_turn)
    assert (requests(turn), turn.called_tools) == (["Why?"], False)


def test_codex_is_read_across_a_compaction_and_a_fork(world):
    converse(world, "codex", "First.", command("codex", "exit 1"))
    tight = ["-c", "model_auto_compact_token_limit=50"]
    converse(world, "codex", "Second.", resume=True, flags=tight)
    assert b'"compacted"' in transcript(world, "codex").read_bytes()
    thread_id = transcript(world, "codex").stem[-36:]
    world.run(
        hosts.get("codex").program(), "exec", "fork", thread_id, "--skip-git-repo-check", "3."
    )
    assert thread_id not in transcript(world, "codex").name
    past = read(world, "codex")
    assert requests(past) == ["First.", "Second.", "3."]
    assert commands(past) == [("exit 1", "failed", 1)]
    assert past.provider == "standin"


def test_a_request_that_was_taken_back_in_codex_is_none(world):
    with world.start(hosts.get("codex").program(), "app-server") as process:
        editor = Editor(process)
        editor.say("# Context from my IDE setup:\nA=1\n\n## My request for Codex:\nFirst.")
        editor.call("thread/revert", threadId=editor.id, beforeTurnId=editor.say("A slip."))
        editor.say("Second.")
        process.communicate()
    (first_file,) = hosts.get("codex").transcripts(editor.id, world.home / ".codex/sessions")
    past = history.of_thread(Parent("codex", editor.id, transcript=str(first_file)))
    assert requests(past) == ["First.", "Second."]


def test_an_answer_and_a_goal_are_requests_in_codex(world):
    options = [{"label": name, "description": name} for name in ("a", "b")]
    question = {"id": "q", "header": "h", "question": "Which?", "options": options}
    roots.script(world, Reply(calls=[ToolCall("request_user_input", {"questions": [question]})]))
    with world.start(hosts.get("codex").program(), "app-server") as process:
        editor = Editor(process)
        asked = editor.call(
            "turn/start",
            "item/tool/requestUserInput",
            threadId=editor.id,
            input=[{"type": "text", "text": "First."}],
            collaborationMode={"mode": "plan", "settings": {"model": "gpt-6-astra"}},
        )
        reply = {"id": asked["id"], "result": {"answers": {"q": {"answers": ["b"]}}}}
        process.stdin.write(json.dumps(reply).encode() + b"\n")
        editor.call("thread/loaded/list", "turn/completed")
        editor.call("thread/goal/set", threadId=editor.id, objective="Ship it.", status="paused")
        process.communicate()
    expected = ["First.", "(Asked: Which?)\nb", "(Setting the thread's goal)\nShip it."]
    assert requests(read(world, "codex")) == expected


def test_the_commands_of_codexs_subagent_are_the_threads(world, monkeypatch):
    def in_namespace(*arguments, events=responses_api.events):
        for event in events(*arguments):
            if event.get("item", {}).get("type") == "function_call":
                event["item"]["namespace"] = "collaboration"
            yield event

    def respond(heard):
        is_subagent = "x-openai-subagent" in map(str.lower, heard.headers)
        waiting = delegated if is_subagent else own
        return waiting.pop(0) if waiting else Reply("Done.")

    spawn = ToolCall("spawn_agent", {"task_name": "t", "message": "A task."})
    own = [Reply(calls=[spawn]), Reply(calls=[ToolCall("wait_agent", {"timeout_ms": 60000})])]
    delegated = [command("codex", "exit 7")]
    monkeypatch.setattr(responses_api, "events", in_namespace)
    world.model.respond = respond
    roots.run(world, "codex", "-s", "danger-full-access")
    past = read(world, "codex")
    assert (requests(past), commands(past)) == (["Do the job."], [("exit 7", "failed", 7)])


def test_an_old_form_of_codex_thread_is_known_to_lack_its_commands(world):
    roots.script(world, writing("codex", world, "a.py", "x = 1\n"))
    with world.start(hosts.get("codex").program(), "app-server") as process:
        Editor(process, historyMode="legacy", sandbox="danger-full-access").say("First.")
        process.communicate()
    past = read(world, "codex")
    assert (requests(past), past.lists_commands) == (["First."], False)
    assert Edit(str(world.project / "a.py")) in past.events


def test_only_the_users_own_words_are_requests_in_claude(world):
    world.write(".claude/commands/fix.md", "Fix issue $ARGUMENTS.")
    block = json.dumps({"decision": "block", "reason": "Our advice."})
    once = f'[ -e "$HOME/once" ] || {{ touch "$HOME/once"; echo \'{block}\'; }}'
    hooks = json.dumps({"hooks": {"Stop": [{"hooks": [{"type": "command", "command": once}]}]}})
    converse(world, "claude", "First.", command("claude", "exit 1"), flags=["--settings", hooks])
    assert read(world, "claude", history.of_turn).called_tools
    converse(world, "claude", "/compact", resume=True)
    converse(world, "claude", "/fix 12", resume=True)
    written = transcript(world, "claude").read_text()
    assert all(mark in written for mark in ("Our advice.", "isCompactSummary"))
    past = read(world, "claude")
    assert requests(past) == ["First.", "/fix 12"]
    assert commands(past) == [("exit 1", "failed", 1)]
    assert past.provider == "another endpoint"


def test_a_request_that_was_taken_back_in_claude_is_none(world):
    converse(world, "claude", "First.")
    rows = map(json.loads, transcript(world, "claude").read_text().splitlines())
    (answer,) = [row["uuid"] for row in rows if row["type"] == "assistant"]
    converse(world, "claude", "A slip.", resume=True)
    converse(world, "claude", "Second.", resume=True, flags=["--resume-session-at", answer])
    assert requests(read(world, "claude")) == ["First.", "Second."]


def test_claudes_subagents_background_commands_and_long_outputs_are_followed(world):
    task = {"description": "d", "prompt": "A task.", "run_in_background": False}
    converse(
        world,
        "claude",
        "First.",
        Reply(calls=[ToolCall("Agent", task)]),
        command("claude", "exit 7"),
        Reply("The task is done."),
        Reply(calls=[ToolCall("Bash", {"command": "exit 5", "run_in_background": True})]),
        command("claude", "sleep 1.5; seq 40000"),
    )
    past = read(world, "claude")
    assert requests(past) == ["First."]
    assert {("exit 7", "failed", 7), ("exit 5", "failed", 5)} < set(commands(past))
    outputs = [event.output for event in past.events if isinstance(event, Command)]
    assert any(output.endswith("39999\n40000\n") for output in outputs)


def test_what_the_user_says_in_mid_turn_is_a_request_in_claude(world):
    options = [{"label": name, "description": name} for name in ("a", "b")]
    question = {"question": "Which?", "header": "h", "multiSelect": False, "options": options}
    asking = Reply(calls=[ToolCall("AskUserQuestion", {"questions": [question]})])
    roots.script(world, asking, command("claude", "touch a"), command("claude", "true"))
    streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    flags = [*streams, *ALLOWED[:2], "--permission-prompt-tool", "stdio"]
    with world.start(hosts.get("claude").program(), "-p", *flags) as process:

        def send(**message):
            process.stdin.write(json.dumps(message).encode() + b"\n")
            process.stdin.flush()

        send(type="user", message={"role": "user", "content": "First."})
        for event in map(json.loads, process.stdout):
            if event["type"] == "result":
                break
            if event["type"] != "control_request":
                continue
            reply = {"behavior": "deny", "message": "Leave a alone."}
            if event["request"]["tool_name"] == "AskUserQuestion":
                send(type="user", message={"role": "user", "content": "Also C."})
                given = {"questions": [question], "answers": {"Which?": "Neither."}}
                reply = {"behavior": "allow", "updatedInput": given}
            response = {"subtype": "success", "request_id": event["request_id"], "response": reply}
            send(type="control_response", response=response)
        process.communicate()
    turn = read(world, "claude", history.of_turn)
    assert sorted(requests(turn)) == [
        "(Asked: Which?)\nNeither.",
        "(Refusing a step)\nLeave a alone.",
        "Also C.",
        "First.",
    ]
    assert commands(turn)[0] == ("touch a", "not run", None)
