"""`clean` is only for a change of which every reviewable line was sent, readable."""

import pytest

from tests.review.seen import diff, left_out, missing, reviewed, said, sent, verdict
from tests.world import AWS_KEY, BUGGY, finding, review

LINES = "".join(f"line_{number} = {number}\n" for number in range(40))


def in_each_scope(desk):
    """The uncommitted change as it is, staged, and committed."""
    yield reviewed(desk)
    desk.git("add", "-A")
    yield reviewed(desk, diff="staged")
    desk.commit()
    yield reviewed(desk, diff="HEAD")


@pytest.mark.parametrize("name", ["a.py", "new.py", "script", "notes.unknown"])
@pytest.mark.parametrize("lead", ["", LINES * 20])
def test_one_nul_does_not_hide_source(desk, name, lead):
    desk.commit({"a.py": "x = 1\n", "script": "x = 1\n"})
    desk.write(name, lead + "# \0\nrun_the_exploit()\n")
    for result in in_each_scope(desk):
        assert (verdict(result), "run_the_exploit()" in said(desk)) == ("clean", True)
        assert "\0" not in said(desk)


@pytest.mark.parametrize(
    "content",
    [
        "名前 = '表示'\n".encode("shift_jis"),
        "run()\n".encode("utf-16"),
        "run()\n".encode("utf-16-le"),
        b"# " + b"\0" * 500 + b"\nrun()\n",
        b"version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 5\n",
    ],
)
@pytest.mark.parametrize("name", ["a.py", "new.py"])
def test_source_that_cannot_be_read_is_missing(desk, name, content):
    desk.commit({"a.py": "x = 1\n"})
    desk.write("other.py", "y = 1\n")
    desk.write(name, content)
    for result in in_each_scope(desk):
        assert (verdict(result), missing(result)) == ("insufficient_context", [name])


def test_an_old_encoding_outside_the_changed_lines_is_no_gap(desk):
    desk.commit({"a.c": b"/* caf\xe9 */\nint a;\n"})
    desk.write("a.c", b"/* caf\xe9 */\nint b;\n")
    assert verdict(reviewed(desk)) == "clean"


def test_committed_source_that_the_checkout_ignores_is_missing(branch):
    branch.write("debug.log", "text\n")
    branch.git("add", "-f", "debug.log")
    branch.commit()
    assert "debug.log" in sent(reviewed(branch, diff="main...topic"))
    branch.git("checkout", "-q", "main")
    assert missing(reviewed(branch, diff="main...topic")) == ["debug.log"]


@pytest.mark.parametrize("in_file", [LINES, LINES + "more = 1\n"])
def test_what_is_staged_and_undone_in_the_file_is_reviewed(desk, in_file):
    desk.commit({"a.py": LINES})
    desk.write("a.py", "staged_bug()\n" + LINES)
    desk.write("gone.py", "staged_too()\n")
    desk.git("add", "-A")
    desk.write("a.py", in_file)
    (desk.project / "gone.py").unlink()
    reviewed(desk)
    assert "1+|staged_bug()" in said(desk)
    assert "1+|staged_too()" in said(desk)


def test_a_staged_line_that_was_then_corrected_is_shown_once(desk):
    desk.commit({"a.py": LINES})
    desk.write("a.py", "first_try()\n" + LINES)
    desk.git("add", "-A")
    desk.write("a.py", "second_try()\n" + LINES)
    assert sent(reviewed(desk)) == ["a.py"]
    assert "first_try" not in said(desk)


def test_empty_files_renames_and_modes_are_whole_changes(desk):
    desk.commit({"gone.py": "", "from.py": LINES, "run.sh": "true\n"})
    desk.git("rm", "-q", "gone.py")
    desk.git("mv", "from.py", "to.py")
    (desk.project / "run.sh").chmod(0o755)
    desk.write("pkg/__init__.py", "\n")
    desk.write("pkg/py.typed", "")
    for result in in_each_scope(desk):
        assert (verdict(result), left_out(result)) == ("clean", {})
        assert '"run.sh" (changed, mode now 100755)' in said(desk)


def test_a_key_file_alone_costs_no_call(desk):
    desk.commit({"a.py": "1\n"})
    desk.write(".env", "A=1\n")
    result = reviewed(desk)
    assert (result.code, list(left_out(result)), desk.heard) == ("usage", [".env"], [])
    desk.write(".env", f"A={AWS_KEY}\n")
    result = reviewed(desk)
    assert (verdict(result), list(left_out(result)), desk.heard) == ("findings", [".env"], [])


def test_code_under_a_private_name_is_missing(desk):
    desk.commit({"a.py": "1\n"})
    desk.write("a.py", "2\n")
    desk.write(".aws/setup.py", "PRIVATE = 1\n")
    assert missing(reviewed(desk)) == [".aws/setup.py"]


def test_a_huge_deleted_file_is_listed(desk):
    desk.commit({"a.py": "1\n", "dump.sql": "insert into t values (1);\n" * 700_000})
    desk.write("a.py", "2\n")
    (desk.project / "dump.sql").unlink()
    for result in (reviewed(desk), reviewed(desk, patch=diff(desk, "diff"))):
        assert (verdict(result), len(desk.heard)) == ("clean", 1)
        assert left_out(result)["dump.sql"].startswith("deleted, 18,200,000 bytes")


def test_a_file_that_becomes_a_folder_brings_nothing_private_along(desk):
    desk.commit({"config": "old\n"})
    (desk.project / "config").unlink()
    desk.write("config/.env", "A=PRIVATE\n")
    for result in in_each_scope(desk):
        assert (sent(result), "PRIVATE" in said(desk)) == (["config"], False)


def test_a_secret_is_known_by_what_stands_above_its_hunk(desk):
    rows = "".join(f"  field{number}: dmFsdWU{number}abc\n" for number in range(10))
    desk.commit({"k.yaml": f"kind: Secret\ndata:\n{rows}"})
    desk.write("k.yaml", f"kind: Secret\ndata:\n{rows}  db: aHVudGVyMmh1bnRlcjI=\n")
    assert verdict(reviewed(desk)) == "clean"
    assert "aHVudGVy" not in said(desk)


def test_a_safe_directory_in_the_environment_is_honoured(desk, monkeypatch):
    desk.commit({"a.py": "1\n"})
    desk.write("a.py", "2\n")
    # Only root could give the folder away, so git is told to assume that it has been.
    shim = desk.home / "bin/git"
    shim.parent.mkdir()
    real = desk.run("sh", "-c", "command -v git").stdout.strip()
    shim.write_text(f'#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec {real} "$@"\n')
    shim.chmod(0o755)
    monkeypatch.setenv("PATH", f"{shim.parent}:{desk.env['PATH']}")
    assert reviewed(desk).code == "exhibit_refused"
    settings = {"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": str(desk.project)}
    for name, value in settings.items():
        monkeypatch.setenv(f"GIT_CONFIG_{name}", value)
    assert sent(reviewed(desk)) == ["a.py"]


def test_a_finding_stays_open_when_its_line_is_edited_and_not_mended(desk):
    desk.commit()
    desk.write("app.py", BUGGY)
    desk.say(review(finding()), review(finding()))
    (first,) = desk.ask("review")["advice"]["findings"]
    desk.write("app.py", BUGGY.replace("len(items)", "len(items) * 1.0"))
    advice = desk.ask("review")["advice"]
    assert [(one["id"], one["status"]) for one in advice["findings"]] == [(first["id"], "open")]
    assert advice["resolved"] == []


def test_a_dump_of_tokens_gives_a_bounded_number_of_findings(desk):
    desk.commit()
    desk.write("dump.txt", f"{AWS_KEY}\n" * 3000)
    findings = reviewed(desk)["advice"]["findings"]
    assert len(findings) == 20
    assert "2,980 more" in findings[-1]["finding"]
