"""Each hook: on a quiet turn beside `python -c pass` plus `git status`, and when it reviews."""

import itertools
import json
import sys

from benchmarks.cases import real_code, unlimited
from benchmarks.measure import Sample, command, compare
from tests.world import make

BUDGET = 2.5
ROUNDS = 41


def hook(world, event, *flags):
    return command(world, sys.executable, "-I", "-m", "advisor", "gate", *flags, stdin=event)


def event(world, name, **fields):
    """It names no turn, so that each prompt begins a new one."""
    known = {"hook_event_name": name, "session_id": "benchmark", "cwd": str(world.project)}
    return json.dumps(known | fields)


def baseline(world):
    parts = [command(world, sys.executable, "-c", "pass"), command(world, "git", "status")]
    return lambda: Sample(sum(part().seconds for part in parts))


def quiet_turns():
    for files in (200, 20_000):
        with make() as world:
            world.commit({f"src/{n // 100}/{n}.py": f"x = {n}\n" for n in range(files)})
            yield from _both_hooks(world, f"{files:,} files, clean")
            for n in range(20):
                world.write(f"src/0/{n}.py", "edited\n" * 100)
                world.write(f"notes/{n}.txt", "untracked\n" * 100)
            yield from _both_hooks(world, f"{files:,} files, 40 dirty")
            yield _after_an_edit_by_hand(world, files)


def _both_hooks(world, tree):
    for name in ("UserPromptSubmit", "Stop"):
        ours = hook(world, event(world, name))
        yield compare(f"`{name}` hook, {tree}", ours, baseline(world), BUDGET, ROUNDS)


def _after_an_edit_by_hand(world, files):
    """The one prompt that must judge and copy a file that the gate has not seen."""
    prompt = hook(world, event(world, "UserPromptSubmit"))
    edits = itertools.count()

    def edit_and_prompt(memory=False):
        world.write("src/0/0.py", f"x = {next(edits)}\n")
        return prompt(memory)

    what = f"`UserPromptSubmit` hook, {files:,} files, first after an edit by hand"
    return compare(what, edit_and_prompt, baseline(world))


def turn_without_a_plan():
    with make() as world:
        world.commit({"a.py": "x = 1\n"})
        transcript = world.home / "rollout-long.jsonl"
        transcript.write_text(
            (json.dumps({"type": "event_msg", "text": "x" * 999}) + "\n") * 50_000
        )
        ours = hook(world, event(world, "Stop", transcript_path=str(transcript)), "--plan")
        what = "Codex's plan hook, on a turn with no plan"
        yield compare(what, ours, baseline(world), BUDGET, ROUNDS)


def reviewed_turns():
    for name, size in (("2 KB", 2000), ("300 KB", 300_000)):
        with make() as world:
            unlimited(world)
            world.commit()
            what = f"`Stop` hook on a turn that wrote {name}, against `review` of it"
            yield compare(what, _turn(world, real_code(size)), command(world, "advisor", "review"))


def _turn(world, code):
    """Only its end is timed. Each writes something new, so that each is reviewed."""
    prompt, stop = (hook(world, event(world, name)) for name in ("UserPromptSubmit", "Stop"))
    turns = itertools.count()

    def once(memory=False):
        (world.project / "code.py").unlink(missing_ok=True)
        prompt()
        world.write("code.py", f"TURN = {next(turns)}\n{code}")
        sample = stop(memory)
        assert world.json("history", "--limit=1")["consultations"][0]["kind"] == "gate"
        return sample

    return once


ALL = [quiet_turns, turn_without_a_plan, reviewed_turns]
