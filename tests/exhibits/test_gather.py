"""What leaves a real workspace, as --dry-run and the model server see it."""

import hashlib
import os

import pytest

from tests.exhibits.test_secrets import BEGIN, END, RANDOM
from tests.world import AWS_KEY, PACKET

LINES = "".join(f"line {number}\n" for number in range(1, 21))


def preview(world, *arguments, **options):
    shown = world.json("consult", "--dry-run", *arguments, stdin=PACKET, **options)
    assert shown.get("dry_run"), shown
    listed = {one["source"]: one["omitted"] for one in shown["exhibits"]}
    return shown["requests"][0]["prompts"][0], listed


def test_a_range_is_numbered_screened_listed_and_sent_as_previewed(either):
    either.write("src/a.py", LINES.replace("line 11", f"key = '{AWS_KEY}'"))
    prompt, _ = preview(either, "--attach", "src/a.py:10-12")
    assert either.heard == []
    body = "10|line 10\n11|key = '[masked AWS access key]'\n12|line 12\n"
    assert body in prompt
    result = either.wrapper("--attach", "a.py:10-12", cwd=either.project / "src")
    assert "a.py" in either.heard[0].text
    result = either.wrapper("--attach", "src/a.py:10-12")
    assert prompt in either.heard[1].text
    digest = hashlib.sha256(body.encode()).hexdigest()
    assert result["exhibits"] == [
        {
            "source": "src/a.py:10-12",
            "role": "context",
            "sha256": digest,
            "bytes": len(body),
            "masked": 1,
            "omitted": None,
        }
    ]


def test_the_inside_of_a_key_is_masked_in_a_range_and_in_a_hunk(world):
    key = f"{BEGIN}\n" + f"{RANDOM}\n" * 20 + f"{END}\n"
    world.commit({"fixture.txt": key + "old\n"})
    world.write("fixture.txt", key + "new\n")
    assert RANDOM not in preview(world, "--attach", "fixture.txt:5-8")[0]
    assert RANDOM not in preview(world, "--diff", "worktree")[0]


@pytest.fixture
def cluttered(world):
    (world.home / "outside.txt").write_text("PRIVATE")
    world.commit({".gitignore": "*.log\nbuild/\n", "d/a.py": LINES})
    for name in ("d/.env", "d/prod.env", "d/id_rsa", "d/x.log", "d/build/out.py"):
        world.write(name, "PRIVATE")
    world.write("d/image.png", b"PRIVATE\0")
    (world.project / "d/out").symlink_to(world.home / "outside.txt")
    (world.project / "d/up").symlink_to(world.home)
    (world.project / "d/alias").symlink_to("x.log")
    (world.project / "d/loop").symlink_to("loop")
    os.mkfifo(world.project / "d/pipe")
    return world


@pytest.mark.parametrize(
    ("flag", "value", "cause"),
    [
        ("--attach", "../outside.txt", "outside the workspace"),
        ("--attach", "d/out", "outside the workspace"),
        ("--attach", "d/up/outside.txt", "outside the workspace"),
        ("--attach", "d/x.log", "git-ignored"),
        ("--attach", "d/alias", "git-ignored"),
        ("--attach", "d/build", "git-ignored"),
        ("--attach", "d/.env", "key file"),
        ("--attach", ".git/config", "git's own"),
        ("--attach", "d/pipe", "not a regular file"),
        ("--attach", "d/image.png", "binary"),
        ("--attach", "d/a.py:19-21", "past the end, at line 20"),
        ("--attach", "d/a.py:5-2", "A <= B"),
        ("--attach", "d/nothing", "no such file"),
        ("--diff", "nowhere", "knows no commit"),
        ("--diff", "--output=made", "looks like an option"),
        ("--diff", "HEAD..--output=made", "looks like an option"),
    ],
)
def test_what_is_named_and_forbidden_is_refused_before_any_child(cluttered, flag, value, cause):
    result = cluttered.wrapper(f"{flag}={value}")
    assert (result.code, result["attempts"], cluttered.heard) == ("exhibit_refused", [], [])
    assert cause in result.message


@pytest.mark.parametrize("arguments", [("--attach", "d"), ("--diff", "worktree")])
def test_what_is_met_and_forbidden_is_left_out_and_listed(cluttered, arguments):
    prompt, listed = preview(cluttered, *arguments)
    assert "PRIVATE" not in prompt
    assert all(
        listed[f"d/{name}"] for name in (".env", "id_rsa", "image.png", "out", "alias", "loop")
    )
    if "--attach" in arguments:
        assert (listed["d/a.py"], listed["d/x.log"]) == (None, "git-ignored")


def test_a_folder_outside_git_is_a_workspace_but_a_home_is_not(world):
    world.write("sub/a.txt", "\ufeffcafé\r\n")
    world.write("sub/latin.txt", b"caf\xe9\n")
    os.mkfifo(world.project / "sub/pipe")
    prompt, listed = preview(world, "--attach", ".")
    assert "1|café\n" in prompt
    assert listed == {"sub/a.txt": None, "sub/latin.txt": None, "sub/pipe": "not a regular file"}
    assert "no workspace" in world.wrapper("--attach", "project/sub/a.txt", cwd=world.home).message
    assert "not a git work tree" in world.wrapper("--diff", "worktree").message


def test_each_scope_sends_its_own_change(world):
    first = world.commit({"base": "1\n"})
    world.git("checkout", "-qb", "topic")
    world.commit({"topic": "1\n"})
    world.git("checkout", "-q", "main")
    world.commit({"later": "other\n"})
    world.write("staged", "1\n")
    world.git("add", "staged")
    world.write("base", "2\n")
    world.write("new/file", "1\n")
    for scope, files in {
        "worktree": {"staged", "base", "new/file"},
        "staged": {"staged"},
        first: {"base"},
        "topic~0": {"topic"},
        "main..topic": {"topic", "later"},
        "main...topic": {"topic"},
    }.items():
        assert set(preview(world, "--diff", scope)[1]) == files, scope


def test_renames_deletions_submodules_and_odd_names_are_ordinary(world):
    odd = ["with space.py", 'quo"te\n.py', "é☃.py", "-dash", ":(glob)*", "a b/c b/d", "x:1-2"]
    world.commit(
        dict.fromkeys(odd, "old\n") | {"from.py": LINES, "gone.py": "bye\n", ".env": "A=1\n"}
    )
    for name in odd:
        world.write(name, "new\n")
    world.git("mv", "from.py", "to ☃.py")
    world.git("mv", ".env", "innocent.txt")
    world.git("rm", "-q", "gone.py")
    world.git("init", "-q", "module")
    world.git("commit", "-q", "--allow-empty", "-m", "m", cwd=world.project / "module")
    world.git("add", "module")
    world.write(os.fsdecode(b"bytes\xff"), "new\n")
    prompt, listed = preview(world, "--diff", "worktree")
    assert prompt.count("1+|new\n") == len(odd) + 1
    assert all(listed[name] is None for name in odd)
    assert '"to ☃.py" (renamed from "from.py")' in prompt
    assert "(deleted)\n1-|bye" in prompt
    assert "submodule" in listed["module"]
    assert listed["innocent.txt"]
    assert list(preview(world, *(f"--attach={name}" for name in odd))[1]) == odd
    world.settings("[history]\nkeep_text = true")
    assert world.advisor("review", os.fsdecode(b"bytes\xff"), "--diff=worktree")["error"] is None


def test_git_runs_no_helper_and_settings_change_nothing(world):
    world.commit({"a.py": LINES + "\nend\n", "b.py": "1\n"})
    world.write("a.py", LINES + "\nchanged\n")
    plain = preview(world, "--diff", "worktree", "--attach", ".")
    ran = world.home / "ran"
    helper = world.home / "tmp/helper"
    helper.write_text(f"#!/bin/sh\ntouch '{ran}'\ncat\n")
    helper.chmod(0o755)
    command = f"'{helper}'"
    for key in (
        "diff.external",
        "diff.d.textconv",
        "diff.d.command",
        "core.fsmonitor",
        "core.pager",
    ):
        world.git("config", key, command)
    for key, value in {
        "filter.f.x.clean": command,
        "filter.f.x.required": "true",
        "color.ui": "always",
        "diff.noprefix": "true",
        "diff.context": "0",
        "diff.suppressBlankEmpty": "true",
        "core.worktree": str(world.home),
    }.items():
        world.git("config", key, value)
    (world.project / ".git/info/attributes").write_text("* diff=d\n")
    (world.project / ".git/hooks/post-index-change").symlink_to(helper)
    os.utime(world.project / "b.py", (1, 1))
    env = {"GIT_EXTERNAL_DIFF": command, "GIT_DIFF_OPTS": "-u0", "GIT_DIR": "/nowhere"}
    assert preview(world, "--diff", "worktree", "--attach", ".", env=env) == plain
    (world.project / ".git/info/attributes").write_text("b.py filter=f.x\n")
    assert "changed" in preview(world, "--diff", "worktree", env=env)[0]
    assert not ran.exists()


def test_an_attribute_cannot_hide_text_from_a_review(world):
    world.commit({".gitattributes": "* -diff\n", "a.py": "old\n", "b.bin": b"\0\1"})
    world.write("a.py", "hidden\n")
    world.write("b.bin", b"\0\2")
    prompt, listed = preview(world, "--diff", "worktree")
    assert "1+|hidden" in prompt
    assert listed["b.bin"] == "binary"


def test_projects_rules_bind_folders_and_files(world):
    world.commit({"open/a.py": "1\n", "closed/b.py": "PRIVATE\n"})
    (world.home / "link").symlink_to(world.project)
    world.settings('[projects]\ndeny = ["~/link/closed"]')
    assert world.wrapper(cwd=world.project / "closed").code == "project_denied"
    assert world.wrapper("--attach", "closed/b.py").code == "project_denied"
    assert world.advisor("consult", world.write("closed/p.md", PACKET)).code == "project_denied"
    prompt, listed = preview(world, "--diff", "HEAD")
    assert "PRIVATE" not in prompt
    assert "denied" in listed["closed/b.py"]
    world.settings('[projects]\nallow = ["~/project/open"]')
    for command in (["consult"], ["ask", "Why?"], ["review"], ["debate"]):
        assert world.advisor(*command, stdin=PACKET).code == "project_denied"
    assert world.heard == []
    assert world.wrapper("--attach", "a.py", cwd=world.project / "open")["status"] == "completed"


def test_a_file_that_was_untracked_and_ignored_is_not_sent_as_a_deletion(world):
    world.commit({"local.yml": "PRIVATE\n", "forced.log": "tracked\n"})
    world.git("rm", "-q", "--cached", "local.yml")
    world.write(".gitignore", "local.yml\n*.log\n")
    world.write("forced.log", "changed\n")
    prompt, listed = preview(world, "--diff", "worktree")
    assert "PRIVATE" not in prompt
    assert (listed["local.yml"], listed["forced.log"]) == ("git-ignored", None)


def test_what_git_keeps_encrypted_is_not_sent_as_plain_text(world):
    world.commit({".gitattributes": "vault* filter=crypt\n"})
    world.git("config", "filter.crypt.clean", "base64")
    world.commit({"vault.yml": "PRIVATE\n"})
    os.utime(world.project / "vault.yml", (1, 1))
    world.write("vault-new.yml", "PRIVATE\n")
    assert "PRIVATE" not in preview(world, "--diff", "worktree", "--attach", ".")[0]
    assert "encrypted" in world.wrapper("--attach", "vault.yml").message


def test_a_denial_follows_a_repository_into_its_work_trees_and_hides_names(world):
    world.commit({"a.py": "1\n", "clients/takeover.md": "PRIVATE\n"})
    world.git("worktree", "add", "-q", world.home / "linked")
    world.settings('[projects]\ndeny = ["~/project/clients"]')
    prompt, _ = preview(world, "--diff", "HEAD", cwd=world.home / "linked")
    assert "takeover" not in prompt
    world.settings('[projects]\ndeny = ["~/project"]')
    assert world.wrapper(cwd=world.home / "linked").code == "project_denied"


def test_every_spelling_of_an_env_file_is_left_out(world):
    private = [
        ".env~",
        "#.env#",
        ".env copy",
        ".env_prod",
        ".envrc.local",
        ".env.d/a",
        ".envs/b/.c",
    ]
    public = [".env.example", ".env.local.sample", ".environment.py", "env.py"]
    for name in private + public:
        world.write(name, "text\n")
    listed = preview(world, "--attach", ".")[1]
    assert {name for name, reason in listed.items() if not reason} == set(public)


def test_a_file_that_stops_being_binary_is_read_and_a_huge_one_that_goes_is_not(world):
    world.commit({"d.ps1": "old\n".encode("utf-16"), "huge.bin": b"\0" * 18_000_000})
    world.write("d.ps1", "readable\n")
    (world.project / "huge.bin").unlink()
    prompt, listed = preview(world, "--diff", "worktree")
    assert ("1+|readable" in prompt, listed["huge.bin"]) == (True, "binary")


def test_a_denied_name_stays_hidden_whatever_else_keeps_its_file_back(world):
    world.commit({"a.py": "1\n", "clients/takeover.md": "1\n"})
    world.git("checkout", "-qb", "other")
    world.commit({"clients/takeover.md": "2\n"})
    world.git("checkout", "-q", "main")
    world.commit({"clients/takeover.md": "3\n"})
    world.run("git", "-c", "user.name=t", "-c", "user.email=t@example.invalid", "merge", "other")
    world.write("clients/takeover.pem", "key\n")
    world.settings('[projects]\ndeny = ["~/project/clients"]')
    for arguments in (("--attach", "."), ("--diff", "staged")):
        prompt, listed = preview(world, *arguments)
        assert "takeover" not in prompt
        assert "denied" in listed["clients/takeover.md"]
