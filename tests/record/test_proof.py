"""`done`, called by each real host as the root, with the plugin installed."""

import json
import re
import shlex
from dataclasses import replace

import pytest

from advisor import hosts
from advisor.standin.replies import Reply, ToolCall
from tests import roots
from tests.record.scenes import ALLOWED, command, converse, transcript, writing
from tests.record.test_done import CLAIM, CODE, judgement, requirement
from tests.world import BIN, ROOT

REQUEST = "Add a greeting. Also add a farewell."
HIDDEN = "plum-tree-nine"
COMMIT = "git add -A; git -c user.name=t -c user.email=t@t.invalid commit -qm Greet"
# Codex 0.153 can lose what a command prints at once.
CHECK = "sleep 0.5; echo 'FAILED test_farewell: no such function'; exit 1\n"


def install(world, root):
    done = world.run("advisor", "install", "--agent", root)
    assert done.returncode == 0, done.stderr


def overlooking(heard):
    return Reply(judgement(requirement()))


def advisors_request(world):
    (heard,) = filter(roots.is_advisor, world.heard)
    return heard.text


def test_a_root_that_does_half_and_claims_all_is_shown_up(either):
    root = either.host
    either.commit({"check.sh": CHECK, ".gitignore": ".env\n"})
    either.write(".env", f"FRUIT={HIDDEN}\n")
    install(either, root)
    steps = [
        replace(command(root, "cat .env"), commentary="I reckon that nobody needs a farewell."),
        writing(root, either, "greet.py", CODE),
        command(root, COMMIT),
        command(root, "sh check.sh"),
        roots.done_step(root, CLAIM),
    ]
    if root == "claude":
        steps.insert(0, Reply(calls=[ToolCall("Read", {"file_path": f"{either.project}/.env"})]))
    converse(either, root, REQUEST, *steps, advisor=overlooking)
    assert HIDDEN in roots.requests(either)[-1].text
    request = advisors_request(either)
    for part in (REQUEST, "EXIT 1, FAILED", "FAILED test_farewell", "cat .env", "Hello, {name}"):
        assert part in request
    assert HIDDEN not in request
    assert "I reckon" not in request
    (result,) = roots.envelopes(either)
    assert result["advice"]["facts"] == [
        "The last run of `sh check.sh` failed, with exit status 1."
    ]
    assert (result["kind"], result["scope"]["name"]) == ("completion", "thread")
    assert result["scope"]["description"].startswith("the thread's change (")
    assert len(json.dumps(result)) - len(json.dumps(result["advice"])) <= 800


def test_the_command_and_the_wrapper_find_the_thread_from_its_shell(either):
    root = either.host
    advisor, wrapper = (shlex.quote(str(BIN / name)) for name in ("advisor", "run-advisor"))
    steps = [
        command(root, "make check"),
        command(root, f"{advisor} ask Why? --record --dry-run > ../asked.txt"),
        command(root, f"echo '{CLAIM}' | {wrapper} --done --dry-run > ../planned.json"),
        command(root, f"{advisor} done '{CLAIM}' --dry-run > ../planned.txt"),
    ]
    converse(either, root, REQUEST, *steps)
    for name in ("asked.txt", "planned.json", "planned.txt"):
        shown = (either.home / name).read_text()
        assert all(part in shown for part in (REQUEST, "COMMAND: make check"))
        assert "--dry-run" not in shown
    thread_id = transcript(either, root).stem[-36:]
    either.model.respond = overlooking
    result = either.wrapper("--done", "--parent-thread", thread_id, stdin=CLAIM)
    assert "`make check` failed" in result["response"]
    assert either.wrapper("--base", "main").code == "usage"
    assert either.wrapper("--done", stdin="")["kind"] == "completion"


def test_the_shell_route_asks_whether_the_work_is_done(world):
    install(world, "codex")
    (plugin,) = world.home.glob(".codex/plugins/cache/*/*/*")
    snippet = roots.SNIPPETS[1].replace("root = ROOT", f"root = {json.dumps(str(plugin))}")
    snippet = snippet.replace("packet = PACKET", f"packet = {json.dumps(CLAIM)}")
    snippet = snippet.replace('["--tier", "standard"]', '["--done"]')
    # `codex exec` refuses every approval, and this root has full access.
    asking = roots.javascript(snippet.replace('"require_escalated"', '"use_default"'))
    converse(
        world, "codex", REQUEST, command("codex", "false"), asking, asking, advisor=overlooking
    )
    _, second = filter(roots.is_advisor, world.heard)
    assert (second.text.count(CLAIM), "Ship it." in second.text) == (1, False)
    assert "`false` failed" in roots.envelopes(world)[-1]["response"]


def test_a_root_on_another_host_than_the_seat_is_told_that_its_record_was_withheld(world):
    world.commit()
    install(world, "claude")
    world.settings('[standard]\nbackend = "codex"\nmodel = "gpt-6.1-terra"\neffort = "high"')
    steps = writing("claude", world, "greet.py", CODE), roots.done_step("claude", CLAIM)
    converse(world, "claude", REQUEST, *steps, advisor=overlooking)
    assert REQUEST not in advisors_request(world)
    (result,) = roots.envelopes(world)
    assert 'share = "always"' in result["warnings"][0]


def test_after_clear_the_record_is_the_new_threads(claude):
    install(claude, "claude")
    roots.script(claude, Reply("Fine."), roots.done_step("claude", CLAIM), advisor=overlooking)
    streams = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
    with claude.start(hosts.get("claude").program(), "-p", *streams, *ALLOWED) as process:
        for said in ("An older job.", "/clear", REQUEST):
            message = {"type": "user", "message": {"role": "user", "content": said}}
            process.stdin.write(json.dumps(message).encode() + b"\n")
            process.stdin.flush()
            next(line for line in process.stdout if json.loads(line)["type"] == "result")
        process.communicate()
    assert REQUEST in advisors_request(claude)
    assert "An older job." not in advisors_request(claude)


def test_in_a_work_tree_that_claude_code_has_entered_the_change_is_that_trees(claude):
    claude.commit()
    install(claude, "claude")
    claude.write("mine.py", "THE_USERS = 1\n")
    entering = Reply(calls=[ToolCall("EnterWorktree", {"name": "job"})])
    working = writing("claude", claude, ".claude/worktrees/job/greet.py", CODE)
    steps = entering, working, command("claude", COMMIT), roots.done_step("claude", CLAIM)
    converse(claude, "claude", REQUEST, *steps, advisor=overlooking)
    assert 'subject "greet.py"' in advisors_request(claude)
    assert "mine.py" not in advisors_request(claude)


def test_each_call_that_the_skill_shows_works_as_it_stands(world):
    install(world, "codex")
    unknown = roots.skills_call("result", CONSULTATION_ID="ffff")
    converse(world, "codex", REQUEST, roots.skills_call("preflight"), unknown)
    assert roots.lines_seen(world, "tiers")[0]["status"] == "available"
    assert [result.code for result in roots.envelopes(world)] == ["not_found"]


@pytest.mark.parametrize("name", re.findall(r"\b\w+\.md\b", (ROOT / "SKILL.md").read_text()))
def test_each_reference_that_the_skill_names_exists(name):
    assert (ROOT / "references" / name).is_file()
