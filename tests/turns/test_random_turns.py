"""Whatever git operations a turn mixes with its edits, its change is those edits and no others."""

import tempfile

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.turns.tree import Tree, numbered

FILES = ("a.py", "b.py")
# Every edit gets a line of its own, far enough from the others never to conflict.
SPACING = 4
KEEPS_EDITS = {
    "stage": "git add -A",
    "commit": "git add -A; git commit -q --allow-empty -m NAME",
    "commit one file": "git commit -q --allow-empty -m NAME a.py",
    "amend": "git commit -qa --allow-empty --amend -m NAME",
    "new branch": "git checkout -qb NAME",
    "detach": "git checkout -q --detach",
    "undo a commit": "git commit -q --allow-empty -m NAME; git reset -q HEAD~",
    "soft reset": "git reset -q --soft $(git rev-parse -q --verify HEAD~ || echo HEAD)",
    "stash and pop": 'git stash -qu; git stash pop -q || test -z "$(git stash list)"',
    "collect garbage": "git gc -q",
}
# These bring a commit of somebody else's.
BRINGS = {
    "merge": "git merge -q --autostash --no-edit NAME",
    "rebase": "git rebase -q --autostash NAME",
    "pull": "git pull -q --rebase --autostash . NAME",
    "cherry-pick": "git add -A; git commit -q --allow-empty -m before-NAME; git cherry-pick NAME",
}
edits = st.tuples(st.sampled_from(["edit", "create"]), st.sampled_from(FILES))
operations = st.tuples(st.sampled_from([*KEEPS_EDITS, *BRINGS]), st.sampled_from(FILES))


def edit(tree, file, slot, words):
    path = tree.root / file
    path.write_text(path.read_text().replace(f"l{slot * SPACING}\n", f"{words}\n"))


@settings(max_examples=25)
@given(st.lists(edits, max_size=3), st.lists(edits | operations, min_size=2, max_size=8))
def test_the_change_is_the_turns_edits(at_home, before, during):
    tree = Tree(tempfile.mkdtemp(dir=at_home))
    tree.commit({f: f"# {f}\n{numbered(60)}" for f in FILES}, "first")
    slots = list(enumerate([*before, *during], start=1))
    for slot, (action, file) in slots:
        if action in BRINGS:
            tree.sh(f"git checkout -qb step{slot} main")
            edit(tree, file, slot, f"theirs {slot}")
            tree.sh(f"git commit -qam theirs{slot}; git checkout -q main")
    tree.commit({"last.py": "the user's last commit\n"}, "last")

    expected = {}
    for slot, (action, file) in slots:
        if slot == len(before) + 1:
            tree.begin()
            expected.clear()
        if action == "edit":
            edit(tree, file, slot, f"edit {slot}")
            expected.setdefault(file, []).extend([f"-l{slot * SPACING}", f"+edit {slot}"])
        elif action == "create":
            tree.write(f"new{slot}.py", f"new {slot}\n")
            expected[f"new{slot}.py"] = [f"+new {slot}"]
        else:
            tree.sh((KEEPS_EDITS | BRINGS)[action].replace("NAME", f"step{slot}"))
    assert tree.changed() == expected
