"""A second agent, or a person, works in the same tree during the turn."""

import pytest

from advisor.roots.events import Command, Edit, History, ToolCall, TurnStart, Unread
from advisor.turns.authorship import Authorship


def turn(*events):
    return History((TurnStart(), *events))


def ran(text):
    return Command(text, "/", "passed")


@pytest.fixture
def shared(tree):
    tree.begin()
    tree.write("mine.py", "mine\n")
    tree.write("other.py", "other\n")
    return tree


@pytest.mark.parametrize(
    "reading",
    [
        ToolCall("Read", may_write=False),
        ran("cat other.py | head -n 3 2>/dev/null"),
        ran("bash -lc 'git status --short && sed -n 1,20p other.py; rg x 2>&1'"),
        ran("git --no-pager log | sort | uniq -c; git branch; sed -n '1,9p;/def/,/end/p' a.py"),
    ],
)
def test_an_agent_that_otherwise_only_read_changed_just_the_files_that_it_edited(shared, reading):
    ours = Authorship(turn(reading, Edit(str(shared.root / "mine.py"))))
    assert (list(shared.changed(ours)), shared.end(ours).by_others) == (["mine.py"], ["other.py"])


@pytest.mark.parametrize(
    "event",
    [
        ran("make format"),
        ran("cat a > b"),
        ran("sed -n 1p -i a"),
        ran("sh generate.sh"),
        ran("sort -o a a"),
        ran("git -C lib stash"),
        ran("sed -n '1p;w a' b"),
        ran("bash -c 'ls; ./generate'"),
        ran("echo $(./generate)"),
        ran("find . -exec fix {} +"),
        ran("git diff --output=x"),
        ToolCall("Task", may_write=True),
        ToolCall("exec", may_write=False),
        Unread(1),
    ],
)
def test_in_doubt_a_file_is_the_turns(event):
    assert not Authorship(turn(event)).is_someone_elses("/project/a.py")


def test_what_another_agents_record_names_is_that_agents_unless_ours_names_it_too(shared):
    theirs = turn(ran("echo other > other.py"), Edit(str(shared.root / "mine.py")))
    ours = Authorship(turn(ran("pytest test_other.py"), ran("echo mine > mine.py")), (theirs,))
    assert list(shared.changed(ours)) == ["mine.py"]


def test_an_edit_in_an_untracked_repository_is_said_to_be_missing(tree):
    tree.sh("git clone -q . clone")
    tree.begin()
    tree.write("clone/a.py", "edited\n")
    ours = Authorship(turn(Edit(str(tree.root / "clone/a.py"))))
    assert "clone was not sent" in tree.end(ours).subject.missing[0]
