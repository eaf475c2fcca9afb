"""Git's filters and ignore rules, notebooks, and installed libraries."""

import json
import os

import pytest

from tests.review.seen import diff, left_out, missing, reviewed, said, sent, verdict
from tests.world import AWS_KEY, finding, review


def notebook(source, output="PRIVATE output"):
    cell = {
        "cell_type": "code",
        "metadata": {},
        "outputs": [{"output_type": "stream", "name": "stdout", "text": [f"{output}\n"]}],
        "source": source.splitlines(keepends=True),
    }
    title = {"cell_type": "markdown", "metadata": {}, "source": "# Report"}
    return json.dumps({"cells": [title, cell], "nbformat": 4}, indent=1) + "\n"


def test_a_notebook_is_its_cells_source_by_every_route(desk):
    desk.commit({"n.ipynb": notebook("x = 1\nprint(x)")})
    desk.write("n.ipynb", notebook("x = 1 / 0\nprint(x)", "PRIVATE again"))
    desk.write("new.ipynb", notebook("y = 2"))
    desk.git("add", "-N", ".")
    routes = [{}, {"paths": ["n.ipynb"]}, {"paths": ["."]}, {"patch": diff(desk, "diff")}]
    for arguments in routes:
        assert verdict(reviewed(desk, **arguments)) == "clean"
        assert "|x = 1 / 0\n5|print(x)\n" in said(desk)
        assert "PRIVATE" not in said(desk)
    desk.say(review(needs=[{"search": "PRIV"}, {"path": "n.ipynb"}]))
    reviewed(desk)
    assert (len(desk.heard), "PRIVATE" in said(desk)) == (2, False)


def test_a_notebook_that_was_only_run_is_no_gap_but_a_broken_one_is(desk):
    desk.commit({"n.ipynb": notebook("x = 1")})
    desk.write("n.ipynb", notebook("x = 1", "other"))
    desk.write("a.py", "1\n")
    result = reviewed(desk)
    assert (verdict(result), list(left_out(result))) == ("clean", ["n.ipynb"])
    desk.write("n.ipynb", "<<<<<<< HEAD\n" + notebook("x = 1"))
    assert missing(reviewed(desk)) == ["n.ipynb"]
    assert "PRIVATE" not in said(desk)


@pytest.fixture(params=[".gitattributes", ".git/info/attributes", "../.config/git/attributes"])
def filtered(desk, request):
    """A clean filter keeps each line with PRIVATE out of git."""
    desk.commit()
    desk.write(request.param, "*.conf filter=strip\n*.ipynb filter=strip\n")
    desk.git("config", "filter.strip.clean", "echo >>../ran; sed s/PRIVATE.*[a-z]//")
    desk.commit({"a.conf": "port 1\nPRIVATE word\n", "n.ipynb": notebook("x = 1"), "b.py": "1\n"})
    desk.write("b.py", "2\n")
    return desk


def test_what_a_filter_keeps_out_never_leaves_and_the_filter_never_runs(filtered):
    runs = (filtered.home / "ran").read_text()
    assert (verdict(reviewed(filtered)), left_out(reviewed(filtered))) == ("clean", {})
    assert sent(reviewed(filtered, paths=["a.conf"])) == ["a.conf"]
    assert "PRIVATE" not in said(filtered)
    filtered.write("a.conf", "port 2\nPRIVATE word\n")
    filtered.write("new.conf", "PRIVATE word\n")
    filtered.write("n.ipynb", notebook("x = 1", "PRIVATE rerun"))
    filtered.say(review(needs=[{"search": "port"}]))
    assert missing(reviewed(filtered))[:2] == ["a.conf", "new.conf"]
    assert "PRIVATE" not in said(filtered)
    assert "a.conf" in missing(reviewed(filtered, paths=["."]))
    assert "PRIVATE" not in said(filtered)
    assert "git add" in reviewed(filtered, attach=["a.conf"])["error"]["hint"]
    assert (filtered.home / "ran").read_text() == runs


def test_what_has_passed_a_filter_is_reviewed(filtered):
    os.utime(filtered.write("a.conf", "port 2\nPRIVATE word\n"), (1, 1))
    filtered.git("add", "a.conf")

    def check(**arguments):
        assert verdict(reviewed(filtered, **arguments)) == "clean"
        assert ("1+|port 2" in said(filtered), "PRIVATE" in said(filtered)) == (True, False)

    check()
    check(diff="staged")
    filtered.git("commit", "-qm", "Move the port")
    check(diff="HEAD")
    check(base="HEAD~1")
    filtered.commit({"a.conf": "port 3\nPRIVATE word\n"})
    check(diff="HEAD~1")


def test_a_commit_is_read_from_git_even_when_its_filter_has_since_been_dropped(desk):
    desk.commit({".gitattributes": "*.conf filter=strip\n"})
    desk.git("config", "filter.strip.clean", "grep -v PRIVATE")
    os.utime(desk.write("a.conf", "port 1\nPRIVATE\n"), (1, 1))
    desk.commit()
    desk.git("rm", "-q", ".gitattributes")
    for arguments in ({"diff": "HEAD"}, {"base": "HEAD~1"}):
        reviewed(desk, **arguments)
        assert ("1+|port 1" in said(desk), "PRIVATE" in said(desk)) == (True, False)


def test_a_touched_lfs_file_is_neither_sent_nor_missed(desk):
    desk.commit({".gitattributes": "*.txt filter=lfs\n"})
    pointer = "cat >/dev/null; printf 'version https://git-lfs.github.com/spec/v1\\nsize 9\\n'"
    desk.git("config", "filter.lfs.clean", pointer)
    desk.commit({"corpus.txt": "PRIVATE\n" * 200_000, "a.py": "1\n"})
    os.utime(desk.project / "corpus.txt", (1, 1))
    desk.write("a.py", "2\n")
    assert verdict(reviewed(desk)) == "clean"
    assert "PRIVATE" not in said(desk)


def test_dropping_a_rule_does_not_expose_what_it_kept_back(desk):
    desk.commit({".gitignore": "local/\n", ".gitattributes": "*.conf filter=strip\n"})
    desk.git("config", "filter.strip.clean", "grep -v PRIVATE")
    desk.git("checkout", "-qb", "topic")
    desk.write(".gitignore", "")
    desk.write(".gitattributes", "")
    desk.git("add", "-A")
    desk.write("local/notes.py", "PRIVATE\n")
    desk.write("new.conf", "PRIVATE\n")
    assert set(left_out(reviewed(desk))) == {"local/notes.py", "new.conf"}
    assert "PRIVATE" not in said(desk)
    desk.git("commit", "-qm", "Drop the rules")
    assert set(left_out(reviewed(desk, base="main"))) == {"local/notes.py", "new.conf"}
    assert "PRIVATE" not in said(desk)


LIBRARIES = [
    ".venv/lib/python3.11/site-packages/pkg/core.py",
    "node_modules/pkg/index.js",
    "vendor/pkg/a.go",
]


@pytest.fixture
def installed(desk):
    desk.commit({".gitignore": ".venv\nnode_modules/\n/vendor/\nclients/\n*.log\n", "a.py": "1\n"})
    desk.commit({"a.py": "2\n"})
    for name in LIBRARIES:
        desk.write(name, "the_library_source()\n")
    return desk


@pytest.mark.parametrize("name", LIBRARIES)
def test_a_library_is_sent_when_it_is_named_or_asked_for(installed, name):
    folder = os.path.dirname(name)
    for spec in (name, folder):
        assert sent(reviewed(installed, diff="HEAD", attach=[spec]), "context") == [name]
        installed.say(
            review(needs=[{"path": spec}]), review(finding(name, 1, "the_library_source()"))
        )
        advice = reviewed(installed, diff="HEAD")["advice"]
        assert (advice["findings"][0]["verified"], advice["missing"]) == (True, [])
    assert os.path.dirname(folder) in installed.heard[0].prompt
    reviewed(installed, paths=["."])
    assert "the_library_source" not in said(installed)


@pytest.mark.parametrize(
    "name",
    [
        "node_modules/pkg/.env",
        "node_modules/.cache/build.js",
        "node_modules/../clients/a.py",
        "clients/vendor/contract.txt",
        "src/vendor/debug.log",
        ".venv/pyvenv.cfg",
    ],
)
def test_the_other_rules_still_bind_a_library(installed, name):
    installed.write(name, "PRIVATE\n")
    assert reviewed(installed, diff="HEAD", attach=[name]).code == "exhibit_refused"
    installed.say(review(needs=[{"path": name}, {"path": os.path.dirname(name)}]))
    reviewed(installed, diff="HEAD")
    assert "PRIVATE" not in said(installed)


def test_a_link_in_a_library_leads_only_to_what_may_be_sent(installed):
    installed.write("clients/a.py", "PRIVATE\n")
    (installed.project / "node_modules/linked").symlink_to("../clients")
    (installed.project / "node_modules/alias").symlink_to("pkg")
    assert reviewed(installed, paths=["node_modules/linked/a.py"]).code == "exhibit_refused"
    assert sent(reviewed(installed, paths=["node_modules/alias/index.js"])) == [LIBRARIES[1]]


@pytest.mark.parametrize("flag", ["--skip-worktree", "--assume-unchanged"])
def test_an_edit_that_is_hidden_from_git_is_not_sent(desk, flag):
    desk.commit({"local.py": "def address():\n    return None\n"})
    desk.git("update-index", flag, "local.py")
    desk.write("local.py", "def address():\n    return 'PRIVATE'\n")
    desk.write("app.py", "from local import address\nprint(address())\n")
    desk.say(review(needs=[{"path": "local.py"}, {"search": "address"}]), review())
    assert sent(desk.ask("review")) == ["app.py"]
    assert "PRIVATE" not in said(desk)
    assert "local.py" in sent(reviewed(desk, diff="HEAD"))


def test_a_change_that_is_too_large_to_send_still_reports_the_secret_it_adds(desk):
    rows = ["1,2\n"] * 400_000
    desk.commit({"rates.csv": "".join(rows)})
    desk.write("rates.csv", "".join([*rows[:9], f"+{AWS_KEY}\n", "3,4\n" * 300_000]))
    (found,) = reviewed(desk)["advice"]["findings"]
    assert (found["file"], found["line"]) == ("rates.csv", 10)


@pytest.mark.parametrize("as_patch", [False, True])
@pytest.mark.parametrize("old_name", [".env", "closed/rates.py"])
def test_a_file_that_is_moved_out_of_privacy_comes_by_no_other_way(desk, old_name, as_patch):
    desk.commit({old_name: "def own_rate():\n    return 'PRIVATE'\n", "a.py": "x = 1\n"})
    desk.settings('[projects]\ndeny = ["~/project/closed"]')
    desk.git("mv", old_name, "rates.py")
    desk.write("a.py", "x = own_rate()\n")
    desk.say(review(needs=[{"path": "rates.py"}, {"search": "own_rate"}]), review())
    desk.ask("review", patch=diff(desk, "diff", "HEAD") if as_patch else None)
    assert (len(desk.heard), "PRIVATE" in said(desk)) == (2, False)


def test_what_the_base_ignores_is_not_attached(desk):
    base = desk.commit({".gitignore": "*.local\n"})
    desk.commit({".gitignore": "", "conf/a.py": "x = 1\n"})
    desk.write("conf/my.local", "PRIVATE\n")
    assert "conf/a.py" in sent(reviewed(desk, base=base, attach=["conf"]), "context")
    assert "PRIVATE" not in said(desk)
