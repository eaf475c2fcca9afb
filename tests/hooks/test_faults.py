"""Whatever a hook is sent, and whatever goes wrong, it ends the turn cleanly."""

import json
import random
import signal
import sys

from hypothesis import given, settings
from hypothesis import strategies as st

from advisor.doors.hooks import events, reviewing
from advisor.setup.install import hooks as installed
from advisor.standin.replies import Reply
from tests.desk import rate_limited, swapped
from tests.world import BUGGY, finding, review, until

FIELDS = (
    *("hook_event_name", "session_id", "turn_id", "prompt_id", "transcript_path", "cwd"),
    *("stop_hook_active", "last_assistant_message", "tool_name", "tool_input"),
)
odd_text = st.text(st.characters(), max_size=20) | st.sampled_from(
    ["Stop", "UserPromptSubmit", "PreToolUse", "ExitPlanMode", "../../x", "\0", "\ud800", "x" * 999]
)
values = st.recursive(
    st.none() | st.booleans() | st.integers() | odd_text,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("plan"), inner),
    max_leaves=3,
)


@given(st.binary(max_size=40) | values.map(lambda value: json.dumps(value).encode()))
def test_any_input_is_an_event_or_is_refused(data):
    try:
        is_object = not data.strip() or isinstance(json.loads(data), dict)
    except ValueError:
        is_object = False
    try:
        assert (events.parse(data).name, is_object) == (events.STOP, True)
    except events.BadEvent:
        assert not is_object


@settings(max_examples=80)
@given(
    name=st.sampled_from(["Stop", "UserPromptSubmit", "PreToolUse"]),
    flags=st.sampled_from([(), ("--plan",)]),
    damage=st.dictionaries(st.sampled_from(FIELDS), values, min_size=1, max_size=3),
)
def test_a_damaged_event_blocks_nothing_and_is_no_bug(desk, agent, hook, name, flags, damage):
    agent.writes("app.py", BUGGY)
    said = hook(json.dumps(agent.event(name) | damage).encode(), *flags)
    assert set(said) <= {"systemMessage"}
    assert "Unexpected" not in said.line
    assert desk.git("status", "--porcelain") == "?? app.py"


def test_many_turns_with_faults_block_at_most_once_and_never_pass_in_silence(desk, agent):
    chance = random.Random(14)
    turns = desk.state / "turns"
    answers = [rate_limited(), RuntimeError("boom"), swapped, "not json", review()]
    answers += [review(finding())] * 5
    desk.model.respond = lambda call: chance.choice(answers)
    faults = [
        *[lambda: None] * 4,
        lambda: [note.write_text('{"start": 1') for note in turns.glob("*.note")],
        lambda: [copy.unlink() for copy in turns.glob("copies/*")],
        lambda: agent.transcript.write_text("\0garbage\n"),
    ]
    blocks = []
    for number in range(20):
        agent.prompt()
        agent.writes("app.py", f"{BUGGY}# turn {number}\n")
        chance.choice(faults)()
        said = agent.stop()
        assert said.line
        blocks.append(said.blocks)
        if said.blocks:
            if chance.random() < 0.5:
                agent.writes("app.py", f"{BUGGY}# fix {number}\n")
            said = agent.stop(again=True)
            assert (said.blocks, bool(said.line)) == (False, True)
        if chance.random() < 0.3:
            desk.commit()
    assert 3 < sum(blocks) < 17
    assert len(list(turns.rglob("*"))) < 8


def test_it_gives_up_before_the_host_does(world):
    assert reviewing.TIME_LIMIT < installed._REVIEW_SECONDS
    world.commit()
    world.write("app.py", BUGGY)
    world.say(Reply(delay=200))
    hurried = "from advisor.doors import hooks; from advisor.doors.hooks import reviewing\n"
    done = world.run(sys.executable, "-c", f"{hurried}reviewing.TIME_LIMIT = 1; hooks.main([])")
    assert "within 1 s" in json.loads(done.stdout)["systemMessage"]


def test_a_gate_that_is_stopped_exits_0_and_one_that_is_killed_is_swept_up(world):
    world.commit()
    world.write("app.py", BUGGY)
    for number, status in ((signal.SIGKILL, -signal.SIGKILL), (signal.SIGTERM, 0)):
        world.heard.clear()
        world.say(Reply(delay=200))
        with world.start("advisor", "gate") as gate:
            gate.stdin.close()
            until(lambda: world.heard)
            gate.send_signal(number)
            assert gate.wait() == status
        assert bool(world.scratch()) == (number == signal.SIGKILL)


def test_it_exits_0_with_no_stdout_and_with_a_folder_that_it_cannot_write(world):
    world.commit()
    (world.state / "turns").write_text("a file in the folder's place")
    event = json.dumps({"hook_event_name": "UserPromptSubmit", "session_id": "s"})
    done = world.run("advisor", "gate", stdin=event)
    assert (done.returncode, "not noted" in json.loads(done.stdout)["systemMessage"]) == (0, True)
    closed = world.run("sh", "-c", '"$0" -m advisor gate >&- 2>&-', sys.executable, stdin=event)
    assert closed.returncode == 0


def test_a_turn_that_changes_nothing_imports_none_of_the_engine(world):
    world.commit()
    world.write("app.py", BUGGY)
    heavy = {"subprocess", "dataclasses", "pathlib", "typing", "advisor.core"}

    def imported(*argv, name=""):
        event = json.dumps({"hook_event_name": name, "session_id": "s"})
        done = world.run(sys.executable, "-I", "-X", "importtime", *argv, stdin=event)
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    gate = ("-m", "advisor", "gate")
    assert heavy <= imported(*gate, name="UserPromptSubmit"), "the first prompt copies the file"
    heavy -= imported("-m", "runpy")
    assert heavy.isdisjoint(imported(*gate, name="UserPromptSubmit"))
    assert heavy.isdisjoint(imported(*gate, name="Stop") | imported(*gate, "--plan", name="Stop"))
