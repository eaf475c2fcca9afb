"""Transcripts that are huge, damaged or of a form not yet seen."""

import io
import json
import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.core.records import Parent
from advisor.exhibits import record
from advisor.roots import history, reading
from advisor.roots.events import Command, Edit, Request
from tests.record.transcripts import THREAD, WRITERS

either_form = pytest.mark.parametrize("host", WRITERS)


def lines(*records):
    return b"".join(json.dumps(one).encode() + b"\n" for one in records)


def record_of(project, host, path):
    project.set(share_record="always")
    parent = Parent(host, THREAD, transcript=str(path))
    return record.of_thread(parent, project.workspace, project.settings.select())


@either_form
def test_a_gigabyte_costs_little_memory_and_keeps_its_first_and_latest_requests(project, host):
    write, path = WRITERS[host](project.root), project.home / "thread.jsonl"
    with path.open("wb") as stream:
        stream.write(lines(*write.opening(), *write.request("FIRST")))
        stream.seek(1 << 30)
        stream.write(b"\n" + lines(*write.request("LATEST")))
        for number in range(3500):
            stream.write(lines(*write.command(f"make {number}", 0, "line\n" * 600)))
        stream.write(lines(*write.command("pytest", 1, "1 failed")) + b'{"type": "half writ')
    tracemalloc.start()
    made = record_of(project, host, path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    body = made.exhibits[0].body
    assert all(kept in body for kept in ("FIRST", "LATEST", "1 failed", "MB of it was not read"))
    assert peak < 50 << 20
    turn = history.of_turn(Parent(host, THREAD, transcript=str(path)))
    assert [event for event in turn.events if isinstance(event, Request)] == [Request("LATEST")]


@given(st.lists(st.binary(max_size=12)).map(b"\n".join), st.integers(1, 9))
def test_lines_read_backwards_are_the_lines(data, chunk):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(reading, "_CHUNK", chunk)
        patch.setattr(reading, "LONGEST_LINE", 10)
        found = list(reading._backwards(io.BytesIO(data), len(data), len(data)))[::-1]
    expected = [line if len(line) <= 10 else None for line in data.split(b"\n")] if data else []
    assert [line for _, line in found] == expected
    assert all(data.startswith(line, offset) for offset, line in found if line)


ANY = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.text(st.characters(exclude_categories=()), max_size=5)
    | st.sampled_from(["/\0", "/\ud800", "user", "Bash", "tool_result", "file://", "0000-01-01"]),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["type", "text", "/a"]), inner, max_size=2)
    ),
    max_leaves=3,
)


@st.composite
def damaged(draw, value):
    """The value, with one part of it, at any depth, replaced by anything."""
    if not isinstance(value, dict | list) or not value or not draw(st.integers(0, 5)):
        return draw(ANY)
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    changed = value.copy()
    changed[key] = draw(damaged(value[key]))
    return changed


@either_form
def test_no_record_breaks_the_reading_of_the_others(project, host):
    write, path = WRITERS[host](project.root), project.home / "thread.jsonl"
    sound = [*write.opening(), *write.request("a"), *write.command("b", 1, "c"), *write.edit("d")]

    @given(st.tuples(*(st.just(one) | damaged(one) for one in sound)), st.binary(max_size=20))
    def check(records, junk):
        after = lines(*write.request("KEPT"), *write.command("pytest", 2, "1 failed"))
        path.write_bytes(lines(*records) + junk + b"\n" + after)
        made = record_of(project, host, path)
        assert "|  KEPT\n" in made.exhibits[0].render()
        assert "`pytest` failed, with exit status 2" in "".join(made.facts)

    check()


@either_form
@pytest.mark.parametrize("content", [None, b"", b"\xff not JSON\n"])
def test_a_transcript_that_says_nothing_is_not_taken_for_a_turn_without_tools(
    project, host, content
):
    path = project.home / "thread.jsonl"
    if content is not None:
        path.write_bytes(content)
    made = record_of(project, host, path)
    assert (made.exhibits, made.called_tools) == ([], None)
    assert "no readable transcript" in made.withheld


@pytest.mark.parametrize("sort_keys", [False, True])
def test_a_codex_transcript_with_few_fields_is_read(project, sort_keys):
    meta = {"id": THREAD, "cwd": str(project.root / "web")}
    items = [
        {"type": "UserMessage", "content": "Add A."},
        {
            "type": "CommandExecution",
            "command": "make",
            "exit_code": 2,
            "aggregated_output": "x" * 900,
        },
        {"type": "CommandExecution", "command": ["npm test"], "status": "failed"},
        {"type": "FileChange", "changes": [{"path": "a.js"}]},
        {"type": "UserMessage", "content": [{"text": "Why?"}]},
    ]
    records = [{"timestamp": "2026-01-01T00:00:00Z", "type": "session_meta", "payload": meta}]
    records += [
        {"type": "event_msg", "payload": {"type": "item_completed", "item": item}} for item in items
    ]
    path = project.home / "thread.jsonl"
    path.write_text("".join(json.dumps(one, sort_keys=sort_keys) + "\n" for one in records))
    made = record_of(project, "codex", path)
    assert made.facts == [
        "The last run of `make` failed, with exit status 2.",
        "The last run of `npm test` failed.",
        "Edited after the last command: web/a.js.",
    ]
    assert all(part in made.exhibits[0].body for part in ("Add A.", "in web: make", "Why?"))
    assert made.started == 1767225600
    assert history.of_turn(Parent("codex", THREAD, transcript=str(path))).called_tools is False


def test_a_claude_transcript_with_few_fields_is_read_without_the_hosts_reminders(project):
    reminder = "<system-reminder>\n.env now holds A=1\n</system-reminder>"
    write, path = WRITERS["claude"](project.root), project.home / "thread.jsonl"
    whole = [*write.request(f"{reminder}\nAdd A."), *write.command("make", 1, f"bad\n{reminder}")]
    path.write_bytes(lines(*({"message": one["message"]} for one in whole + write.edit("a"))))
    events = history.of_thread(Parent("claude", THREAD, transcript=str(path))).events
    assert [one for one in events if isinstance(one, Request | Command | Edit)] == [
        Request("Add A."),
        Command("make", "", "failed", 1, "bad\n"),
        Edit(str(project.root / "a")),
    ]


def test_a_command_with_no_result_yet_is_unfinished(project):
    write, path = WRITERS["claude"](project.root), project.home / "thread.jsonl"
    path.write_bytes(lines(*write.request("a"), write.command("make", 0, "")[0]))
    past = history.of_thread(Parent("claude", THREAD, transcript=str(path)))
    assert past.events[-1] == Command("make", str(project.root), "unfinished")
