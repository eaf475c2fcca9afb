"""A patch that the caller supplies."""

import subprocess

import pytest

from advisor.core.errors import AdvisorError
from advisor.kinds.review import piped
from advisor.system import pipelines, streams
from tests.review.seen import diff, left_out, missing, reviewed, said, sent, verdict
from tests.world import BIN, BUGGY, envelope, finding, review

FORMS = {
    "git": ["diff", "main...topic"],
    "no prefix": ["diff", "--no-prefix", "main...topic"],
    "other prefixes": ["diff", "--src-prefix=before/", "--dst-prefix=after/", "main...topic"],
    "no context": ["diff", "-U0", "main...topic"],
    "colour": ["diff", "--color=always", "main...topic"],
    "mail": ["format-patch", "--stdout", "main..topic"],
    "log": ["log", "-p", "--stat", "--color=always", "main..topic"],
}
SAVED = {
    "as it is": lambda data: data,
    "CRLF": lambda data: data.replace(b"\n", b"\r\n"),
    "UTF-16": lambda data: data.decode().replace("\n", "\r\n").encode("utf-16"),
    "CR": lambda data: data.replace(b"\n", b"\r"),
    "BOM, no last line feed": lambda data: b"\xef\xbb\xbf" + data.rstrip(),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("form", FORMS)
def test_a_patch_is_reviewed_however_it_was_made(branch, form, saved):
    patch = SAVED[saved](diff(branch, *FORMS[form]))
    branch.write("dirty.py", "unrelated = 1\n")
    branch.say(review(finding("src/app.py")))
    result = branch.ask("review", patch=patch)
    assert sent(result) == ["src/app.py", "docs/app.md"]
    assert (result["scope"]["added"], result["scope"]["removed"]) == (3, 0)
    assert (result["advice"]["findings"][0]["verified"], missing(result)) == (True, [])
    assert ("It is for reports." in said(branch)) == (form in ("mail", "log"))


def test_a_diff_of_two_folders_needs_no_repository(desk):
    files = {"a.py": "x = 1\n", "my notes.txt": "one\n", ".env": "A=PRIVATE\n", "b.bin": "\0\0\0"}
    for name, content in files.items():
        desk.write(f"old/{name}", content)
        desk.write(f"new/{name}", content * 2)
    desk.write("new/added.py", "y = 1\n")
    result = reviewed(desk, patch=desk.run("diff", "-ruN", "old", "new").stdout.encode())
    assert (sent(result), verdict(result)) == (["a.py", "added.py", "my notes.txt"], "clean")
    assert set(left_out(result)) == {".env", "b.bin"}
    assert "PRIVATE" not in said(desk)
    result = reviewed(desk, patch=desk.run("diff", "-ru", "old", "new").stdout.encode())
    assert missing(result) == ["new/added.py"]


def test_the_rules_of_the_workspace_bind_a_patch(branch):
    branch.commit({"closed/a.py": "PRIVATE = 1\n", "open.py": "x = 1\n"})
    branch.settings('[projects]\ndeny = ["~/project/closed"]')
    ignored = b"--- x.log\n+++ x.log\n@@ -1 +1 @@\n-PRIVATE\n+PRIVATE too\n"
    result = reviewed(branch, patch=diff(branch, "diff", "HEAD~1") + ignored)
    assert (sent(result), missing(result)) == (["open.py"], ["closed/a.py", "x.log"])
    assert "PRIVATE" not in said(branch)


def test_no_line_of_a_damaged_patch_is_dropped_in_silence(desk):
    head = b"--- a/a.py\n+++ b/a.py\n"
    longer = reviewed(desk, patch=head + b"@@ -1 +1 @@\n-x = 1\n+x = 2\n+run(x)\n")
    assert ("2+|run(x)" in said(desk), verdict(longer)) == (True, "clean")
    assert missing(reviewed(desk, patch=head + b"@@ -1,9 +1,9 @@\n-x = 1\n+x = 2\n")) == ["a.py"]
    private = b"--- a/.env\n+++ b/.env\n@@ -1 +1 @@\n-A=1\n+A=PRIVATE\n"
    reviewed(desk, patch=head + b"@@ -1,9 +1,9 @@\n-x = 1\n+x = 2\n" + private)
    assert "PRIVATE" not in said(desk)
    padded = b"diff --git a/.env b/.env \n" + private.replace(b"\n", b" \n")
    headless = b"diff --git a/b.py b/b.py\nindex 1234567..89abcde 100644\n"
    result = reviewed(desk, patch=padded + headless + head + b"@@ -1 +1 @@\n-x = 1\n+x = 2\n")
    assert (missing(result), "PRIVATE" in said(desk)) == (["b.py"], False)
    assert "not a unified diff" in reviewed(desk, patch=b" a.py | 2 +-\n").message


@pytest.mark.parametrize("option", ["--word-diff", "--word-diff=porcelain", "--color-words"])
def test_a_diff_of_words_is_never_clean(desk, option):
    desk.commit({"app.py": BUGGY})
    desk.commit({"app.py": BUGGY.replace("/", "//")})
    desk.write(".git/config", "[diff]\ncontext = 0\n")
    assert missing(reviewed(desk, patch=diff(desk, "diff", option, "HEAD~1"))) == ["app.py"]


@pytest.mark.parametrize(
    "other",
    [
        b"diff -c a/b.py b.py\n*** a/b.py\n--- b.py\n***************\n*** 1 ****\n! y\n",
        b"diff -r old/b.py b.py\n1c1\n< y = 1\n---\n> y = 2\n",
        b"Index: b.py\n=====\nCannot display: file marked as a binary type.\n",
    ],
)
def test_a_file_that_a_patch_shows_in_another_format_is_missing(desk, other):
    unified = b"Index: a.py\n=====\n--- a.py\n+++ a.py\n@@ -1 +1 @@\n-x = 1\n+x = 2\n"
    result = reviewed(desk, patch=unified + other)
    assert (sent(result), missing(result)) == (["a.py"], ["b.py"])


@pytest.mark.parametrize("applied", [True, False])
def test_a_patch_that_git_does_not_know_is_screened_with_the_file_at_hand(desk, applied):
    old = "kind: Secret\ndata:\n" + "".join(f"  k{n}: PRIVATE{n}\n" for n in range(9))
    new = old + "  url: PRIVATE\n"
    desk.write("../old/db.yaml", old)
    desk.write("../new/db.yaml", new)
    desk.write("db.yaml", new if applied else old)
    patch = desk.run("diff", "-ru", "old", "new", cwd=desk.home).stdout.encode()
    assert sent(reviewed(desk, patch=patch)) == ["db.yaml"]
    assert "PRIVATE" not in said(desk)


def shell(world, command):
    return world.run("sh", "-c", f'PATH="{BIN}:$PATH"; {command}')


@pytest.fixture
def dirty(world):
    world.commit()
    world.commit({"app.py": BUGGY, "b.py": "x = 1\n"})
    world.write("dirty.py", "unrelated = 1\n")
    return world


def test_what_is_piped_in_is_the_subject(dirty):
    def piped(arguments, producer="git diff HEAD~1"):
        return envelope(shell(dirty, f"{producer} | advisor review --json {arguments}"))

    assert sent(piped("")) == ["app.py", "b.py"]
    assert sent(piped("b.py")) == ["b.py"]
    assert sent(piped("--diff -", "(sleep 6; git diff HEAD~1)")) == ["app.py", "b.py"]
    assert piped("--diff HEAD").code == "usage"
    assert piped("--diff -", "true").code == "usage"


@pytest.mark.parametrize("command", ["advisor review", "timeout 99 advisor review b.py"])
def test_a_pipeline_is_waited_for(dirty, command):
    result = envelope(shell(dirty, f"(sleep 8; git diff HEAD~1 b.py) | {command} --json"))
    assert (result["scope"]["name"], sent(result)) == ("patch", ["b.py"])


def test_a_pipeline_that_gives_no_patch_gets_no_verdict_on_the_tree(dirty):
    empty = envelope(shell(dirty, "git diff --cached | advisor review --json"))
    assert (empty.code, dirty.heard) == ("usage", [])


def test_a_pipeline_that_stays_silent_is_refused(monkeypatch):
    monkeypatch.setattr(pipelines, "feeds_stdin", lambda: True)
    monkeypatch.setattr(streams, "has_stdin", lambda: True)
    monkeypatch.setattr(streams, "stdin_is_ready", lambda wait: False)
    with pytest.raises(AdvisorError, match="has written nothing"):
        piped.offered(inputs=None, subject_is_named=False)


def test_an_empty_pipe_that_a_whole_job_inherits_is_no_patch(dirty):
    job = ": | { advisor review --json; true; }"
    assert sent(envelope(shell(dirty, job))) == ["dirty.py"]


def test_a_patch_goes_to_a_background_job(dirty):
    started = envelope(shell(dirty, "git diff HEAD~1 | advisor review --json --background"))
    assert sent(dirty.advisor("result", started.id, "--wait", "60")) == ["app.py", "b.py"]


def test_a_refused_stdin_leaves_no_stale_sarif(dirty):
    sarif = dirty.write("../out.sarif", '{"runs": [{"results": []}]}')
    shell(dirty, "advisor review --diff - --sarif ../out.sarif <&-")
    assert '"results"' not in sarif.read_text()


def test_a_shell_loop_keeps_its_own_stdin(dirty):
    loop = 'ls *.py | while read name; do advisor review "$name" --dry-run --json; done'
    assert shell(dirty, loop).stdout.count('"dry_run"') == 3


def test_an_idle_stdin_holds_nothing_up_and_a_late_patch_is_not_passed_over(dirty):
    with dirty.start("advisor", "review", "--json") as idle:
        assert idle.wait(60) == 0
        assert b"the uncommitted change" in idle.stdout.read()
    with dirty.start("advisor", "review", "--json", "b.py", stderr=subprocess.DEVNULL) as late:
        respond = dirty.model.respond

        def send_the_patch_first(heard):
            late.stdin.write(diff(dirty, "diff", "HEAD~1"))
            late.stdin.flush()
            return respond(heard)

        dirty.model.respond = send_the_patch_first
        assert late.wait(60) == 2
        assert b"--diff -" in late.stdout.read()


def test_a_patch_may_name_its_files_from_the_callers_folder(hostless):
    hostless.commit({"src/a.py": "x = 1\n"})
    folder = hostless.write("src/a.py", "x = 2\n").parent
    patch = hostless.run("git", "diff", "--relative", cwd=folder).stdout
    assert sent(hostless.advisor("review", stdin=patch, cwd=folder)) == ["src/a.py"]
