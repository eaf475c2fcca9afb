"""Exactly what a turn changed, whatever it did with git on the way."""

import os

import pytest

from advisor.exhibits import exhibit
from advisor.turns import copies, notes
from tests.turns.tree import Tree, numbered
from tests.world import AWS_KEY

BUG = {"a.py": ["-l30", "+bug"]}
PLANT = "sed -i.old s/^l30$/bug/ a.py && rm a.py.old"
COMMIT = "git commit -qam mine"


@pytest.fixture
def busy(tree):
    """The user has edits and notes; `other` and the remote have work of other people."""
    tree.sh("git checkout -qb other")
    tree.commit({"b.py": numbered(l5="theirs"), "theirs.py": "theirs\n"}, "on other")
    tree.sh("git checkout -q main && git clone -q . ../remote && git remote add origin ../remote")
    remote = tree.home / "remote"
    (remote / "a.py").write_text(numbered(l10="fetched"))
    tree.sh("git commit -qam upstream", cwd=remote)
    tree.commit({"old.py": "old\n"}, "before the turn")
    tree.write("a.py", numbered(l20="the user's"))
    tree.write("notes.txt", "private thoughts\n")
    tree.begin()
    return tree


PULL = "git pull -q --rebase --autostash origin main"
TURNS = {
    "an edit": PLANT,
    "staged": f"{PLANT}; git add a.py",
    "a commit that takes the user's work along": f"{PLANT}; git add -A; {COMMIT}",
    "an amended commit of the user's": f"{PLANT}; git commit -qa --amend -m new",
    "a commit, amended": f"git commit -q --allow-empty -m x; {PLANT}; git commit -qa --amend -m y",
    "a pull first": f"{PULL}; {PLANT}",
    "a commit, rebased on a pull": f"{PLANT}; {COMMIT}; {PULL}",
    "a commit, and a merging pull": f"{PLANT}; {COMMIT}; git pull -q --no-rebase origin main",
    "another branch checked out": f"git checkout -q other; {PLANT}",
    "a merge": f"git merge -q other; {PLANT}",
    "an unfinished merge": f"git merge -q --no-commit other; {PLANT}",
    "a merge, finished by hand": f"git merge -q --no-commit other; {PLANT}; {COMMIT}",
    "a cherry-pick": f"git cherry-pick other; {PLANT}",
    "a rebase": f"{PLANT}; {COMMIT}; git rebase -q other",
    "a soft reset": f"git reset -q --soft HEAD~; {PLANT}",
    "old commits squashed": f"git reset -q --soft HEAD~; {PLANT}; {COMMIT}",
    "the user's work stashed": f"git stash -qu; {PLANT}",
    "stashed and back": f"git stash -qu; git stash pop -q; {PLANT}",
    "a branch that it left": f"git checkout -qb fix; {PLANT}; {COMMIT}; git checkout -q main",
    "a branch, merged back": (
        f"git checkout -qb fix; {PLANT}; {COMMIT}; git checkout -q main; git merge -q fix"
    ),
    "a commit that it threw away": (
        f"echo x > x.py; git add x.py; git commit -qm x; git reset -q --keep HEAD~; {PLANT}"
    ),
    "a fixup, squashed in": (
        f"git commit -qam wip; {PLANT}; git commit -qa --fixup HEAD; "
        "git rebase -qi --autosquash other"
    ),
    "a commit with an old date": f"{PLANT}; GIT_COMMITTER_DATE=2001-01-01T00:00 {COMMIT}",
}


@pytest.mark.parametrize("turn", TURNS)
def test_only_the_turns_own_line_is_in_the_change(busy, turn):
    busy.sh(TURNS[turn])
    assert busy.changed() == BUG


@pytest.mark.parametrize(
    "turn",
    [
        "git add -A; git commit -qm all",
        PULL,
        "git checkout -q other",
        "git stash -qu",
        "git rebase -q --autostash other",
        "touch a.py b.py notes.txt",
        "echo notes.txt >> .git/info/exclude",
    ],
)
def test_moving_other_peoples_work_about_is_no_change(busy, turn):
    busy.sh(turn)
    assert busy.changed() == {}


def test_destroying_uncommitted_work_is_a_change(busy):
    busy.sh("git checkout -q a.py; rm notes.txt")
    assert busy.changed() == {"a.py": ["-the user's", "+l20"], "notes.txt": ["-private thoughts"]}


def test_stashing_a_file_of_which_there_is_no_copy_is_no_change(tree):
    tree.write(".env", "DEBUG=1\n")
    tree.begin()
    tree.sh("git stash -qu")
    assert tree.changed() == {}


def test_an_old_stash_is_not_the_turns_work(tree):
    tree.write("a.py", numbered(l3="stashed"))
    tree.write("new.py", "stashed\n")
    tree.sh("git stash -qu")
    tree.begin()
    tree.sh(f"git stash pop -q; {PLANT}")
    assert tree.changed() == BUG


@pytest.mark.parametrize("how", ["merge", "rebase", "cherry-pick"])
def test_of_a_conflict_only_the_resolution_is_the_turns(tree, how):
    tree.sh("git checkout -qb other")
    tree.commit({"a.py": numbered(l5="theirs", l30="also theirs")}, "theirs")
    tree.sh("git checkout -q main")
    tree.commit({"a.py": numbered(l5="ours", l15="also ours")}, "ours")
    tree.begin()
    tree.sh(f"! git {how} other")
    tree.write("a.py", numbered(l5="neither", l15="also ours", l30="also theirs"))
    tree.sh(f"git add a.py; git {how} --continue")
    assert sorted(tree.changed()["a.py"]) == ["+neither", "-ours", "-theirs"]


def test_without_a_reflog_a_new_local_commit_is_the_turns(tree):
    tree.sh("git config core.logAllRefUpdates false; rm -r .git/logs")
    tree.begin()
    tree.sh(f"{PLANT}; {COMMIT}")
    assert tree.changed() == BUG


def test_the_turns_commit_messages_go_along_and_no_others(busy):
    busy.sh(f"{PLANT}; git commit -qam 'Plant it'; git pull -q --no-rebase origin main")
    (claim,) = [one for one in busy.end().subject.briefing if one.role == "claim"]
    assert "Plant it" in claim.body
    assert "upstream" not in claim.body


@pytest.mark.parametrize("object_format", ["sha1", "sha256"])
def test_the_first_commit_of_a_repository(at_home, object_format):
    tree = Tree(at_home)
    tree.sh(f"rm -rf .git; git init -q --object-format={object_format}")
    tree.write("old.py", "old\n")
    tree.begin()
    tree.write("new.py", "new\n")
    assert tree.changed() == {"new.py": ["+new"]}
    tree.commit({})
    assert tree.changed() == {"new.py": ["+new"]}


def test_odd_names_links_and_a_folder_in_a_files_place(tree):
    odd = os.fsdecode(b'sp ace"\n\xff.py')
    tree.write(odd, "one\n")
    tree.begin()
    tree.write(odd, "one\ntwo\n")
    tree.sh("rm b.py; mkdir b.py; echo in > b.py/in.py; ln -s a.py link; mkfifo pipe")
    changed = tree.changed()
    assert (changed[odd], changed["b.py/in.py"], len(changed["b.py"])) == (["+two"], ["+in"], 40)
    assert changed["link"] == ["+a.py"]


def test_line_endings_are_compared_as_git_would(tree):
    tree.sh("git config core.autocrlf true; rm a.py; git checkout -q a.py")
    tree.begin()
    tree.write("a.py", numbered(l30="bug").replace("\n", "\r\n"))
    assert tree.changed() == BUG


def test_edits_and_commits_inside_a_submodule_are_in_the_change(tree):
    tree.sh("git clone -q . ../lib; git -c protocol.file.allow=always submodule -q add ../lib lib")
    tree.commit({})
    tree.write("lib/a.py", numbered(l20="the user's"))
    tree.begin()
    tree.sh(f"cd lib; {PLANT}; {COMMIT}; echo new > new.py")
    assert tree.changed() == {"lib/a.py": BUG["a.py"], "lib/new.py": ["+new"]}


def test_a_new_repository_inside_the_tree_is_said_to_be_missing(tree):
    tree.sh("git clone -q . old-clone")
    tree.begin()
    tree.sh("git clone -q . new-clone")
    assert tree.end().subject.missing == [f"new-clone {exhibit.not_sent(exhibit.NESTED_WORK)}"]


def test_a_linked_work_tree_has_its_own_turns(tree):
    tree.sh("git worktree add -q ../linked")
    main, tree.root = tree.root, tree.home / "linked"
    tree.begin()
    tree.sh("echo x > x.py; git add x.py; git commit -qm elsewhere", cwd=main)
    tree.sh(f"{PLANT}; {COMMIT}")
    assert tree.changed() == BUG


def everything_in(folder):
    found = (path for path in folder.rglob("*"))
    return {path: (path.lstat().st_mtime_ns, path.lstat().st_size) for path in found}


@pytest.mark.parametrize("packed", [False, True])
def test_nothing_in_the_repository_is_written_and_no_helper_runs(tree, packed):
    tree.commit({".gitattributes": "*.dat filter=f diff=d\n*.py merge=m\n", "x.dat": "one\n"})
    tree.sh("git gc -q" if packed else "true")
    ran = tree.home / "ran"
    for key in ("filter.f.clean", "diff.d.textconv", "merge.m.driver", "core.fsmonitor"):
        tree.sh(f"git config {key} 'touch \"{ran}\"; cat'")
    tree.write("a.py", numbered(l20="the user's"))
    tree.write("x.dat", "two\n")
    tree.begin()
    tree.write("a.py", numbered(l20="the user's", l30="bug"))
    tree.write("copy.py", numbered())
    tree.write("x.dat", "three\n")
    before = everything_in(tree.root)
    changed = tree.changed()
    tree.begin()
    assert (changed["a.py"], changed["x.dat"]) == (BUG["a.py"], exhibit.FILTERED)
    assert everything_in(tree.root) == before
    assert not ran.exists()


def test_no_copy_is_kept_of_what_may_not_be_sent(tree):
    (tree.home / "advisor").mkdir()
    (tree.home / "advisor/advisor.toml").write_text(f'[projects]\ndeny = ["{tree.root}/closed"]')
    tree.sh("git config filter.crypt.clean rot13")
    tree.commit({".gitattributes": "*.enc filter=crypt\n", ".gitignore": "local.py\n"})
    private = [".env", "closed/a.py", "plain.enc", "local.py"]
    for name in private:
        tree.write(name, "hidden\n")
    tree.write("open.py", "visible\n")
    tree.begin()
    assert (b"visible" in tree.kept(), b"hidden" in tree.kept()) == (True, False)
    for name in private:
        tree.write(name, "hidden\nmore\n")
    assert tree.changed() == {
        ".env": exhibit.PRIVATE,
        "closed/a.py": exhibit.DENIED,
        "plain.enc": exhibit.ENCRYPTED,
    }


def test_a_turn_cannot_let_out_what_was_withheld_at_its_start(tree):
    tree.write(".git/info/exclude", "local/\n")
    tree.write("local/settings.py", "hidden\n")
    tree.write(".env", "hidden\n")
    tree.begin()
    tree.sh(": > .git/info/exclude; mv .env renamed.txt")
    changed = tree.changed()
    assert changed["local/settings.py"] == exhibit.IGNORED
    assert changed["renamed.txt"] == exhibit.PRIVATE


def test_a_key_file_that_the_turn_adds_is_screened_but_one_from_before_is_not(tree):
    tree.write("old.env", f"ID={AWS_KEY}\n")
    tree.begin()
    for name in ("old.env", "new.env"):
        tree.write(name, f"ID={AWS_KEY}\nMORE=1\n")
    found = {one.path: (one.body, len(one.exposed)) for one in tree.end().subject.exhibits}
    assert found == {"old.env": ("", 0), "new.env": ("", 1)}


def test_copies_are_bounded_and_an_edit_beyond_them_is_missing(tree, monkeypatch):
    monkeypatch.setattr(notes, "MOST_COPIES", 3)
    monkeypatch.setattr(copies, "ALL_COPIES", 1500)
    tree.write("0.py", b"x = 1\n" * copies.LARGEST_COPY)
    for name in ("1.py", "2.py", "3.py"):
        tree.write(name, "x = 1\n" * 200)
    tree.begin()
    assert len(tree.kept()) < 1500
    tree.sh("for name in 0 1 2 3; do echo more >> $name.py; done")
    too_large = dict.fromkeys(("0.py", "2.py", "3.py"), exhibit.TOO_LARGE)
    assert tree.changed() == {"1.py": ["+more"], **too_large}
    assert len(tree.end().subject.missing) == 3


def sent_beside(subject):
    return "".join(one.body for one in subject.briefing + subject.related_to(subject.sent))


def test_related_code_is_the_code_as_it_stands_with_earlier_uncommitted_work(tree):
    tree.write("helper.py", "def average_of(items):\n    return 'from an earlier turn'\n")
    tree.begin()
    tree.write("use.py", "from helper import average_of\nprint(average_of([]))\n")
    assert "from an earlier turn" in sent_beside(tree.end().subject)


def test_the_users_untracked_notes_are_no_related_code(tree):
    tree.write("notes.md", "average_of(items) is my secret project\n")
    tree.begin()
    tree.write("use.py", "def average_of(items):\n    return 1\n")
    assert "secret project" not in sent_beside(tree.end().subject)


def test_a_commit_that_a_rebase_moved_to_another_file_is_said_to_be_missing(tree):
    tree.sh("git checkout -qb other; git mv a.py c.py; git commit -qm move; git checkout -q main")
    tree.begin()
    tree.sh(f"{PLANT}; {COMMIT}; git rebase -q other")
    assert tree.end().subject.missing == [f"a.py {exhibit.not_sent(exhibit.UNMERGED)}"]
