"""Each way to call a review names its own subject."""

import pytest

from tests.review.seen import left_out, missing, reviewed, said, sent, verdict
from tests.world import AWS_KEY, finding, review


def test_a_clean_tree_points_to_the_default_branch(branch):
    error = reviewed(branch)["error"]
    assert (error["code"], branch.heard) == ("usage", [])
    assert "--base main" in error["hint"]
    branch.git("update-ref", "refs/remotes/origin/trunk", "main")
    branch.git("symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk")
    assert "--base origin/trunk" in reviewed(branch)["error"]["hint"]


def test_base_takes_commits_and_uncommitted_work_from_the_merge_base(branch):
    branch.write("lib.py", "def helper():\n    return 2\n")
    branch.write("new.py", "fresh = 1\n")
    result = reviewed(branch, base="main")
    assert sent(result) == ["lib.py", "new.py", "src/app.py", "docs/app.md"]
    scope = result["scope"]
    assert (scope["base"], scope["tip"]) == (branch.git("merge-base", "main", "HEAD"), "worktree")
    assert [scope[key] for key in ("commits", "files", "added", "removed")] == [1, 4, 5, 1]
    assert f"Reviewed: the change since main ({scope['base'][:10]}" in branch.shown(result)
    assert reviewed(branch, base="main", diff="HEAD").code == "usage"


@pytest.mark.parametrize("name", ["main", "heads/main", "origin/main", "@{-1}"])
def test_another_branch_is_no_scope_and_each_spelling_offered_works(branch, name):
    branch.git("update-ref", "refs/remotes/origin/main", "main")
    error = reviewed(branch, diff=name)["error"]
    assert (error["code"], branch.heard) == ("usage", [])
    spellings = {
        f"{name}...HEAD": ["src/app.py", "docs/app.md"],
        f"HEAD...{name}": ["later.py"],
        f"{name}~0": ["later.py"],
    }
    for spelling, files in spellings.items():
        assert spelling in error["hint"]
        assert sent(reviewed(branch, diff=spelling)) == files


@pytest.mark.parametrize("name", ["topic", "HEAD", "v1"])
def test_the_current_branch_and_a_tag_are_commits(branch, name):
    branch.git("tag", "v1")
    assert sent(reviewed(branch, diff=name)) == ["src/app.py", "docs/app.md"]


def test_paths_narrow_a_change_and_otherwise_are_reviewed_whole(branch):
    branch.commit({"src/old.py": "old = 1\n"})
    branch.write("src/app.py", "changed = 1\n")
    assert sent(reviewed(branch, diff="main...HEAD~1", paths=["src/"])) == ["src/app.py"]
    below = reviewed(branch, diff="worktree", paths=["."], cwd=branch.project / "src")
    assert sent(below) == ["src/app.py"]
    whole = reviewed(branch, paths=["src"])
    assert (sent(whole), whole["scope"]["lines"]) == (["src/app.py", "src/old.py"], 2)
    (branch.project / "lib.py").unlink()
    assert sent(reviewed(branch, base="main", paths=["lib.py"])) == ["lib.py"]
    assert "no such file" in reviewed(branch, base="main", paths=["src", "scr"]).message


def test_an_attachment_is_context_and_its_secret_is_no_finding(branch):
    branch.commit({"NOTES.txt": f"key {AWS_KEY}\n"})
    assert "without --attach" in reviewed(branch, attach=["NOTES.txt"])["error"]["hint"]
    branch.write("new.py", "fresh = 1\n")
    result = reviewed(branch, attach=["NOTES.txt"])
    assert (sent(result), sent(result, "context")) == (["new.py"], ["NOTES.txt"])
    assert verdict(result) == "clean"
    assert AWS_KEY not in said(branch)


@pytest.mark.parametrize("glob", ["*.md", "docs", "docs/", "docs/**", "**/*.md", "./docs/app.md"])
def test_what_is_excluded_is_listed_but_not_named_to_the_advisor(branch, glob):
    result = reviewed(branch, base="main", exclude=[glob])
    assert (sent(result), left_out(result)) == (["src/app.py"], {"docs/app.md": "excluded"})
    assert verdict(result) == "clean"
    assert "app.md" not in said(branch)


def test_what_is_excluded_comes_back_by_no_other_way(branch):
    branch.write("use.py", "from lib import helper\nprint(helper())\n")
    branch.say(review(needs=[{"path": "lib.py"}, {"search": "return"}, {"definition": "helper"}]))
    reviewed(branch, exclude=["lib.py"], attach=["."])
    assert (len(branch.heard), "return 1" in said(branch)) == (2, False)


def test_related_code_goes_along_unless_it_is_declined(branch):
    branch.write("use.py", "from lib import helper\nprint(helper())\n")
    assert sent(reviewed(branch), "context") == ["lib.py"]
    assert sent(reviewed(branch, no_context=True), "context") == []


def test_a_small_context_window_makes_small_parts(branch):
    branch.settings('[standard]\nmodel = "m"\neffort = "low"\ncontext_tokens = 8000')
    branch.write("big.py", "".join(f"value_{row} = compute({row})\n" for row in range(1500)))
    result = reviewed(branch)
    assert verdict(result) == "clean"
    assert len(branch.heard) > 2
    assert max(len(call.prompt + call.instructions) for call in branch.heard) < 8000 * 3
    assert said(branch).count("+|value_") == 1500


def test_a_person_sees_confidence_code_and_what_stays_unverified(branch):
    invented = finding("src/app.py", quote="drop_all_tables()", severity="critical")
    branch.say(review(finding("app.py", line=9), invented))
    shown = branch.shown(branch.ask("review", base="main"))
    assert "HIGH src/app.py:2 (confidence 90%)" in shown
    assert "1+ def mean(items, total):\n  > 2+     return total / len(items)" in shown
    assert "UNVERIFIED CRITICAL src/app.py:2" in shown


def test_a_quotation_from_a_claim_or_a_pasted_exhibit_proves_nothing(branch):
    reviewed(branch, base="main")
    pasted = said(branch)
    branch.write("new.py", "fresh = 1\n")
    quotes = [
        finding("src/app.py"),
        finding("(claim)", quote="It only adds a value"),
        finding("(commit messages)", quote="It is for reports."),
    ]
    branch.say(review(*quotes))
    arguments = {"base": "main", "paths": ["new.py", "docs"]}
    result = branch.ask("review", focus=pasted, claim="It only adds a value", **arguments)
    assert [one["verified"] for one in result["advice"]["findings"]] == [False] * 3


def test_a_file_that_is_only_announced_is_not_staged(branch):
    branch.write("new.py", "x = 1\n")
    branch.git("add", "-N", "new.py")
    assert reviewed(branch, diff="staged").code == "usage"
    assert sent(reviewed(branch)) == ["new.py"]


def test_a_file_that_is_edited_after_a_rename_or_beside_a_deletion_is_sent(branch):
    branch.git("mv", "lib.py", "moved.py")
    branch.write("moved.py", "def helper():\n    return 1\nedited()\n")
    branch.write("src/app.py", "edited_too()\n")
    assert sent(reviewed(branch)) == ["moved.py", "src/app.py"]
    result = reviewed(branch, base="main")
    assert (sent(result), missing(result)) == (["moved.py", "src/app.py", "docs/app.md"], [])
    assert "+|edited()" in said(branch)
