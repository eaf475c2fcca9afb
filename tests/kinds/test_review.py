import json

import pytest

from advisor.standin.replies import Reply, ToolCall
from tests.exhibits.test_secrets import BEGIN, END, RANDOM
from tests.world import AWS_KEY, BUGGY, finding, review


@pytest.fixture
def changed(world):
    world.commit(
        {"lib.py": "def helper():\n    return 'from the library'\n", ".gitignore": "*.log"}
    )
    world.write("app.py", BUGGY)
    return world


def test_findings_are_checked_in_a_repository_with_no_commit(either):
    either.git("init", "-q")
    either.write("new/deep/app.py", BUGGY)
    either.write("staged.py", "x = 1\n")
    either.git("add", "staged.py")
    either.say(review(finding(quote="no such code here"), finding("new/deep/app.py", line=40)))
    result = either.advisor("review", "--claim", "Only adds docs.", "--focus", "division")
    assert [(f["line"], f["verified"]) for f in result["advice"]["findings"]] == [
        (2, True),
        (2, False),
    ]
    assert {one["source"]: one["role"] for one in result["exhibits"]} == {
        "new/deep/app.py": "subject",
        "staged.py": "subject",
        "(claim)": "claim",
    }
    assert "Only adds docs." in either.heard[0].text
    assert "Focus on: division" in either.heard[0].text


@pytest.mark.parametrize(
    ("answer", "verdict", "status"),
    [
        (review(), "clean", 0),
        (review(finding(severity="medium")), "findings", 0),
        (review(finding()), "findings", 3),
        (review(finding(), verdict="clean"), "findings", 3),
        (review(finding(quote="invented code")), "findings", 4),
        (review(verdict="insufficient_context"), "insufficient_context", 4),
    ],
)
def test_fail_on_and_sarif_follow_the_checked_findings(changed, answer, verdict, status):
    changed.say(answer)
    result = changed.advisor("review", "--fail-on", "high", "--sarif", changed.home / "out.sarif")
    assert (result["advice"]["verdict"], result.done.returncode) == (verdict, status)
    sarif = json.loads((changed.home / "out.sarif").read_text())
    places = [r["locations"][0]["physicalLocation"] for r in sarif["runs"][0]["results"]]
    verified = [f for f in result["advice"]["findings"] if f["verified"]]
    assert sarif["version"] == "2.1.0"
    assert [(p["artifactLocation"]["uri"], p["region"]["startLine"]) for p in places] == [
        ("app.py", 2) for _ in verified
    ]


@pytest.mark.parametrize("answer", ["", review(verdict="findings")])
def test_an_answer_with_nothing_in_it_is_never_a_pass(changed, answer):
    changed.model.respond = lambda heard: Reply(answer)
    result = changed.advisor("review", "--fail-on", "low", "--sarif", changed.home / "out.sarif")
    assert (result.code, result.done.returncode) == ("response_invalid", 1)
    assert "results" not in json.loads((changed.home / "out.sarif").read_text())["runs"][0]


def test_an_empty_diff_is_not_a_pass(world):
    world.commit({"a.py": "1\n"})
    assert world.advisor("review").done.returncode == 2
    world.write("image.png", b"\0")
    assert "binary" in world.advisor("review").message


def test_an_added_secret_is_masked_and_reported(changed):
    changed.write("lib.py", f"def helper():\n    return '{AWS_KEY}'\n")
    result = changed.advisor("review", "--fail-on", "high")
    (found,) = result["advice"]["findings"]
    assert (found["file"], found["line"], result.done.returncode) == ("lib.py", 2, 3)
    assert AWS_KEY not in changed.heard[0].text + result.done.stdout


def test_needs_are_served_in_the_same_thread_and_can_be_quoted(either):
    either.commit({"lib.py": f"one\nhelper = 'from the library'\nhelper_key = '{AWS_KEY}'\n"})
    either.write("app.py", BUGGY)
    needs = [
        {"path": "lib.py:1-1"},
        {"search": "helper"},
        {"search": AWS_KEY[:9]},
        {"path": "n" * 300},
    ]
    either.say(review(needs=needs), "prose", review(finding("lib.py", 9, "'from the library'")))
    result = either.advisor("review")
    (found,) = result["advice"]["findings"]
    assert (found["line"], found["verified"], result["advice"]["missing"]) == (2, True, [])
    assert [a["outcome"] for a in result["attempts"]] == [
        "accepted",
        "rejected_response",
        "accepted",
    ]
    last = either.heard[-1].text
    assert BUGGY.splitlines()[1] in last
    assert last.count("1|one") == 1
    assert f'"{AWS_KEY[:9]}": no match' in last
    assert AWS_KEY not in last
    assert result["usage"]["totals"]["input"] == 300
    assert "round 1 of 3: asking" in result.done.stderr


@pytest.mark.parametrize("path", ["../.codex/config.toml", ".env", "x.log", ".git/config"])
def test_the_rules_bind_what_the_advisor_asks_for(changed, path):
    for name in (".env", "x.log"):
        changed.write(name, "token = PRIVATE")
    changed.say(review(needs=[{"path": path}, {"search": "token"}]), review())
    advice = changed.advisor("review")["advice"]
    assert (advice["verdict"], len(advice["missing"])) == ("insufficient_context", 1)
    assert not any(word in changed.heard[1].text for word in ("PRIVATE", "base_url", "filemode"))


def test_needs_are_served_three_times_at_most(changed):
    changed.model.respond = lambda heard: Reply(review(needs=[{"path": "lib.py"}], verdict="clean"))
    advice = changed.advisor("review")["advice"]
    assert (advice["verdict"], len(changed.heard)) == ("insufficient_context", 4)


def test_each_round_is_proven(changed):
    changed.say(review(needs=[{"path": "lib.py"}]), Reply(calls=[ToolCall("shell", {})]), review())
    assert changed.advisor("review")["error"]["detail"] == "tool_use"


def bulk(world, files, lines):
    for number in range(files):
        rows = (
            f"value_{number}_{row} = compute({row}, 'padding padding')\n" for row in range(lines)
        )
        world.write(f"bulk/{number:03}.py", "".join(rows))


def test_a_three_megabyte_diff_is_reviewed_whole_in_parts(changed):
    bulk(changed, 2, 32_000)
    quote = "value_1_31999 = compute(31999"
    changed.model.respond = lambda heard: Reply(
        review(finding("bulk/001.py", 1, quote)) if quote in heard.text else review()
    )
    result = changed.advisor("review")
    assert len(result["members"]) == len(changed.heard) > 5
    assert sum(heard.text.count("= compute(") for heard in changed.heard) == 64_000
    assert [(f["line"], f["verified"]) for f in result["advice"]["findings"]] == [(32_000, True)]
    assert result["advice"]["missing"] == []
    assert "one for each member" in changed.advisor("follow-up", result.id, "And?").message


@pytest.mark.parametrize("gap", ["too many parts", "one long line", "a failed part"])
def test_clean_needs_all_of_the_text_reviewed(changed, gap):
    if gap == "one long line":
        changed.write("min.js", "x" * 500_000 + "\nshort line\n")
    else:
        bulk(changed, 60 if gap == "too many parts" else 6, 2000)
    if gap == "a failed part":
        changed.say(Reply(model="other"))
    result = changed.advisor("review", "--fail-on", "critical")
    assert (result["advice"]["verdict"], result.done.returncode) == ("insufficient_context", 4)
    assert len(changed.heard) <= 12


@pytest.mark.parametrize("scope", ["topic", "staged"])
def test_needs_come_from_the_revision_under_review(world, scope):
    world.commit({"used.py": "on main\n"})
    world.git("checkout", "-qb", "topic")
    for name, content in {
        "used.py": "under review\n",
        "d/new.py": "under it\n",
        ".env": "under PRIVATE",
    }.items():
        world.write(name, content)
    world.git("add", "-A")
    if scope == "topic":
        world.commit()
        world.git("checkout", "-q", "main")
    world.write("used.py", "under PRIVATE, in the files only\n")
    world.say(
        review(needs=[{"path": "used.py:1-400"}, {"path": "d"}, {"search": "under"}]), review()
    )
    assert (
        world.advisor("review", "--diff", scope.replace("topic", "topic~0"))["advice"]["verdict"]
        == "clean"
    )
    served = world.heard[1].text.partition("What you asked for")[2]
    assert (served.count("1|under review"), served.count("1|under it")) == (2, 2)
    assert "PRIVATE" not in served


def test_a_search_that_was_cut_short_stays_open_until_it_is_narrowed(changed):
    changed.write("many.py", "match\n" * 300 + "match this\n")
    wide, narrow = (review(needs=[{"search": words}]) for words in ("match", "match this"))
    changed.say(wide, review(), wide, narrow, review())
    verdicts = [changed.advisor("review")["advice"]["verdict"] for _ in range(2)]
    assert verdicts == ["insufficient_context", "clean"]


def test_a_key_replaced_between_its_old_markers_is_reported(world):
    world.commit({"k.py": f"{BEGIN}\nTODO\n{END}\n"})
    world.write("k.py", f"{BEGIN}\n{RANDOM}\n{END}\n")
    assert [f["line"] for f in world.advisor("review")["advice"]["findings"]] == [2]


def test_work_inside_a_submodule_is_missed_aloud(changed):
    changed.git("clone", "-q", ".", changed.home / "origin")
    changed.git(
        "-c", "protocol.file.allow=always", "submodule", "-q", "add", changed.home / "origin", "sub"
    )
    assert changed.advisor("review")["advice"]["verdict"] == "clean"
    changed.write("sub/lib.py", "edited\n")
    assert "nested repository" in changed.advisor("review")["advice"]["missing"][0]


def test_what_a_sparse_checkout_lacks_is_missed_aloud(world):
    world.commit({"a/a.py": "1\n", "b/b.py": "1\n"})
    world.git("sparse-checkout", "set", "a")
    assert "b/b.py" in world.advisor("review", ".")["advice"]["missing"][0]


@pytest.mark.parametrize("arguments", [["--diff=worktree"], ["--diff=staged"], ["k.py"]])
def test_a_secret_is_reported_from_a_key_file_and_from_a_named_one(world, arguments):
    world.commit()
    world.write("k.py" if "k.py" in arguments else ".env", f"A=PRIVATE\nK={AWS_KEY}\n")
    if "--diff=staged" in arguments:
        world.git("add", ".env")
    result = world.advisor("review", *arguments, "--fail-on", "high")
    assert (result.done.returncode, result["advice"]["findings"][0]["line"]) == (3, 2)
    assert len(world.heard) == (1 if "k.py" in arguments else 0)


@pytest.mark.parametrize("scope", ["worktree", "HEAD"])
def test_utf16_text_is_missed_aloud(changed, scope):
    changed.write("wide.ps1", "Remove-Item\n".encode("utf-16"))
    if scope == "HEAD":
        changed.commit()
    assert "UTF-16" in changed.advisor("review", "--diff", scope)["advice"]["missing"][0]


def test_a_refused_review_leaves_no_stale_sarif(changed):
    changed.advisor("review", "--sarif", (sarif := changed.home / "out.sarif"))
    changed.advisor("review", "--sarif", sarif, "--diff", "nowhere")
    assert "results" not in json.loads(sarif.read_text())["runs"][0]
