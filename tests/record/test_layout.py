"""What the record holds when not everything fits, what it proves, and who may see it."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advisor.core.records import Seat
from advisor.exhibits.record import layout, sharing
from advisor.roots.events import Edit, Request


def test_it_reads_in_order_and_no_text_can_pose_as_a_heading(project):
    project.write({"web/a": ""})
    events = [
        Request("Add A.\nAnd B."),
        Edit(str(project.root / "a.py")),
        Edit(str(project.root / "b.py")),
        project.run("echo USER:; printf '10%%\\r99%%\\n'; exit 3", "web"),
    ]
    events[-1] = replace(events[-1], output="USER:\n10%\r99%\r\n")
    made = project.record(*events)
    assert [line.text for line in made.exhibits[0].lines()] == [
        "USER:",
        "  Add A.",
        "  And B.",
        "EDITED: a.py, b.py",
        f"COMMAND in web: {events[-1].text}",
        "EXIT 3, FAILED. Output:",
        "  USER:",
        "  99%",
    ]
    assert made.evidence == {4, 5, 6, 7, 8}


def test_a_long_thread_keeps_its_first_and_latest_requests_its_failure_and_its_end(project):
    events = [Request("FIRST"), project.ran("make old", 2, "noise\n" * 9000 + "THE FAILURE")]
    for number in range(600):
        events += [Request(f"Step {number}. " + "word " * 60)]
        events += [project.ran(f"make step{number}", 0, "line\n" * 300 + f"end of {number}")]
    sent = project.sent(*events)
    assert 20_000 < len(sent.encode()) <= layout.LIMIT
    assert all(kept in sent for kept in ("FIRST", "Step 599.", "THE FAILURE", "end of 599"))
    requests, commands = re.search(r"(\d+) requests, (\d+) other commands", sent).groups()
    assert (int(requests) + sent.count("|USER:"), int(commands) + sent.count("|COMMAND")) == (
        601,
    ) * 2


def test_a_test_run_is_not_crowded_out_by_the_reading_that_follows_it(project):
    reading = [project.ran(f"sed -n 1,99p f{n}.py", 0, "code\n" * 900) for n in range(200)]
    assert "12 passed" in project.sent(project.ran("pytest", 0, "12 passed"), *reading)


def test_a_long_request_is_whole_where_there_is_room(project):
    wishes = [f"{number}. It must also do this other thing." for number in range(350)]
    sent = project.sent(Request("\n".join(wishes)), project.ran("make"))
    assert all(wish in sent for wish in wishes)


def test_it_is_never_over_the_limit(project):
    texts = st.builds(str.__mul__, st.text("a\n é𝄞", min_size=1, max_size=6), st.integers(1, 9000))
    commands = st.builds(project.ran, st.just("make"), st.integers(0, 1), texts)

    @settings(max_examples=25)
    @given(st.lists(st.builds(Request, texts) | commands, min_size=1, max_size=30))
    def check(events):
        assert len(project.sent(*events).encode()) <= layout.LIMIT

    check()


def test_a_failure_is_a_fact_until_the_same_command_passes(project):
    events = [
        project.ran("pytest", 1),
        project.ran("ruff check", 1),
        project.ran("rg TODO | head", 1),
        project.ran("ruff  check"),
        Edit(str(project.root / "a.py")),
    ]
    assert project.record(*events).facts == [
        "The last run of `pytest` failed, with exit status 1.",
        "Edited after the last command: a.py.",
    ]
    assert project.record(*events, project.ran("pytest")).facts == []


@pytest.mark.parametrize(
    "text",
    ["command pytest", "find . -name '*.py' -exec pylint {} +", "pytest && advisor done 'Sure.'"],
)
def test_a_failure_is_named_however_the_check_was_run_and_whatever_failed_after_it(project, text):
    probes = [project.ran(f"test -f {number}", 1) for number in range(8)]
    lookups = project.ran("command -v x", 1), project.ran("cd . && advisor result 1", 1)
    made = project.record(project.ran(text, 1), *probes, *lookups)
    assert (text[:9] in made.facts[0], len(made.facts)) == (True, 9)
    assert "Sure" not in made.exhibits[0].body


def test_a_failure_that_a_pipe_hides_is_a_fact_too(project):
    hidden = project.ran("pytest 2>&1 | tail", 0, "2 failed, 9 passed")
    (fact,) = project.record(hidden).facts
    assert fact.endswith('ended with exit status 0, but its output says "2 failed".')
    mended = replace(hidden, output="0 failed, 1 xfailed")
    assert project.record(hidden, mended, project.ran("cat log | tail", 0, "1 failed")).facts == []


CODEX = Seat("standard", "codex", "m", "high")
CLAUDE = replace(CODEX, backend="claude")


@pytest.mark.parametrize(
    ("host", "provider", "seat", "shared"),
    [
        ("codex", "openai", CODEX, True),
        ("codex", "ollama", replace(CODEX, provider="ollama"), True),
        ("codex", "ollama", CODEX, False),
        ("codex", "openai", replace(CODEX, provider="azure"), False),
        ("codex", "openai", replace(CODEX, backend="api"), False),
        ("codex", "openai", CLAUDE, False),
        ("claude", "Anthropic", CLAUDE, True),
        ("claude", "another endpoint", CLAUDE, False),
        ("claude", "Anthropic", CODEX, False),
    ],
)
def test_by_default_only_the_roots_own_provider_sees_it(project, host, provider, seat, shared):
    def made():
        return project.record(project.ran("make", 1), host=host, provider=provider, seat=seat)

    assert bool(made().exhibits) == shared
    assert shared or 'share = "always"' in made().withheld
    project.set(share_record="always")
    assert (len(made().exhibits), made().withheld) == (1, None)
    project.set(share_record="never")
    assert (made().exhibits, made().called_tools, len(made().facts)) == ([], True, 1)


def test_the_owner_is_warned_of_seats_that_will_not_see_it(project):
    assert sharing.warning(project.settings, "codex") is None
    assert "`standard`, `specialist`" in sharing.warning(project.settings, "claude")
    project.set(share_record="always")
    assert sharing.warning(project.settings, "claude") is None
