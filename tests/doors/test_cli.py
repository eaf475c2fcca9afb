"""What a person sees."""

import json
import os
import pty
import subprocess

import pytest

from advisor.standin.replies import Reply
from tests.kinds.test_scrutiny import DEBATE, rulings
from tests.world import ADVICE, BUGGY, PACKET, ROOT, finding, review

HOSTILE = "[bold red]x[/] \x1b]0;title\x07\x1b[2J\x9b31m\r\u202e"


def test_advice_is_readable_and_progress_is_live_on_a_terminal(world):
    world.say(Reply(ADVICE, delay=0.5))
    ours, theirs = pty.openpty()
    packet = ROOT / "examples/decision.md"
    process = world.start("advisor", "consult", packet, stderr=theirs, env={"TERM": "xterm"})
    out, _ = process.communicate()
    os.close(theirs)
    assert b"asking gpt-6.1-terra" in os.read(ours, 1 << 16)
    os.close(ours)
    assert b"RECOMMENDATION\n  Use the outbox." in out
    assert b"- Count the emails." in out


@pytest.mark.parametrize(
    ("arguments", "stdin", "answer"),
    [
        (["consult"], PACKET, ADVICE | {"why": HOSTILE}),
        (
            ["panel", "--lens", "security", "--lens", "simplicity"],
            PACKET,
            ADVICE | {"why": HOSTILE},
        ),
        (["ask", "Why?"], "", {"answer": HOSTILE, "questions": [HOSTILE]}),
        (["review", "app.py"], "", review(finding(HOSTILE, quote=HOSTILE) | {"finding": HOSTILE})),
        (["debate", "--attach", "app.py"], DEBATE, rulings() | {"verdict": HOSTILE}),
        (["consult", "--dry-run"], PACKET + HOSTILE, None),
    ],
    ids=range(6),
)
def test_text_cannot_drive_the_terminal(world, arguments, stdin, answer):
    world.write("app.py", BUGGY)
    world.model.respond = lambda heard: Reply(answer)
    done = world.run("advisor", *arguments, stdin=stdin)
    assert done.returncode == 0, done.stderr
    assert "[bold red]x[/]" in done.stdout
    assert not set("\x1b\x07\x9b\r\u202e") & set(done.stdout)


def test_a_review_shows_findings_by_severity_with_the_unverified_apart(world):
    world.write("app.py", BUGGY)
    found = [finding(severity="low"), finding(quote="invented code"), finding(severity="critical")]
    world.say(review(*found))
    out = world.run("advisor", "review", "app.py").stdout
    order = [
        "CRITICAL app.py:2",
        "> 2     return total / len(items)",
        "Fix: Guard",
        "LOW",
        "UNVERIFIED HIGH",
    ]
    assert [out.index(part) for part in order] == sorted(out.index(part) for part in order)


def test_an_error_goes_to_stderr_with_its_hint(world):
    done = world.run("advisor", "consult", "no-such-file")
    assert (done.returncode, done.stdout) == (2, "")
    assert "Cannot read no-such-file" in done.stderr
    assert world.advisor("consult", "--no-such-flag").code == "usage"


@pytest.mark.parametrize("agent", ["codex", "claude"])
def test_the_selftest_shows_a_canned_receipt_and_the_wire(world, agent):
    done = world.run("dash", ROOT / "scripts/advisor", "selftest", "--agent", agent)
    assert done.returncode == 0, done.stdout
    for words in ("not advice", "ADVISOR RESPONSE", "markers_leaked", "tool_use", "wrong_model"):
        assert words in done.stdout
    assert world.heard == []


def test_the_selftest_fails_when_context_leaks(world):
    world.shim(
        "args[:] = [a.replace('developer_instructions', 'compact_prompt') for a in args]; real()"
    )
    done = world.run("advisor", "selftest", "--json")
    failed = [check["name"] for check in json.loads(done.stdout)["checks"] if check["fix"]]
    assert (done.returncode, failed) == (1, ["codex.markers_leaked"])


@pytest.mark.parametrize(
    ("program", "words", "offered"),
    [
        ("advisor", "advisor fol", "follow-up"),
        ("advisor", "advisor review --fail-on cr", "critical"),
        ("advisor-models", "advisor-models ref", "refresh"),
        ("run-advisor", "run-advisor --tier sp", "specialist"),
    ],
)
def test_shell_completion(world, program, words, offered):
    variable = f"_{program.upper().replace('-', '_')}_COMPLETE"
    env = {variable: "bash_complete", "COMP_WORDS": words, "COMP_CWORD": str(words.count(" "))}
    assert world.run(program, env=env, stdout=subprocess.PIPE).stdout == f"plain,{offered}\n"
