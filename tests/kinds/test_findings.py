"""Findings from one review to the next, and `advisor dismiss`."""

import sqlite3
import time
from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advisor.core.errors import AdvisorError
from advisor.exhibits.workspace import Workspace
from advisor.jobs import history
from advisor.kinds.review.memory import dismissal
from advisor.store.consultations import Scope
from advisor.system import config
from tests.desk import rate_limited
from tests.record.scenes import command, converse
from tests.world import AWS_KEY, BIN, ROOT, finding, review

FAULT = "return sum(rows) / len(rows)"
MEAN = f"def mean(rows):\n    {FAULT}\n"
MENDED = "def mean(rows):\n    return sum(rows) / max(len(rows), 1)\n"
PADDING = "".join(f"value_{number} = {number}\n" for number in range(80))
WORDS = "It divides by zero."
REASON = "Callers never pass none."


def fault(file="app.py", line=2, quote=FAULT, words=WORDS, **more):
    return finding(file, line, quote) | {"finding": words} | more


def advice(desk, *found, **arguments):
    desk.say(review(*found))
    result = desk.ask("review", **arguments)
    assert result["error"] is None
    return result["advice"]


def marks(said):
    return [(one["id"], one["status"]) for one in said["findings"]]


def resolved(said):
    return [one["id"] for one in said["resolved"]]


def dismiss(desk, identifier, reason=REASON):
    return dismissal.dismiss(Workspace.around(desk.project, config.load()), identifier, reason)


def stored(desk):
    with closing(sqlite3.connect(desk.state / "store.sqlite3")) as db:
        return str(db.execute("SELECT * FROM findings").fetchall())


@pytest.fixture
def first(desk):
    """The id of a finding in app.py, which is new in the working tree."""
    desk.commit({"other.py": "x = 1\n"})
    desk.write("app.py", MEAN)
    ((identifier, status),) = marks(advice(desk, fault()))
    assert status == "new"
    return identifier


def test_review_fix_and_review_again_converges(desk, first):
    desk.write("app.py", MENDED)
    said = advice(desk)
    assert f'- {first} open, high, "app.py" in lines that have since changed: "{WORDS}"' in (
        desk.heard[1].prompt
    )
    assert (said["verdict"], resolved(said)) == ("clean", [first])
    assert resolved(advice(desk)) == []
    assert first not in desk.heard[2].prompt


@pytest.mark.parametrize("quote", [FAULT, "sum(rows) / len(rows)", MEAN, f"82+|    {FAULT}"])
def test_an_id_survives_moved_lines_other_words_and_another_quotation(desk, first, quote):
    desk.write("app.py", PADDING + MEAN.replace("    ", "\t"))
    said = advice(desk, fault(line=82, quote=quote, words="Empty input crashes.", severity="low"))
    assert (marks(said), said["resolved"]) == ([(first, "open")], [])
    assert f'{first} open, high, "app.py" line 82' in desk.heard[1].prompt


def test_an_id_is_the_same_where_nothing_is_remembered(desk, first):
    history.clear(Scope())
    desk.write("app.py", PADDING + MEAN)
    assert marks(advice(desk, fault(line=82, words="Other words."))) == [(first, "new")]


@pytest.mark.parametrize("is_tracked", [True, False])
def test_an_id_survives_a_renaming(desk, first, is_tracked):
    if is_tracked:
        desk.commit()
    (desk.project / "app.py").unlink()
    desk.write("stats.py", MEAN + "y = 2\n")
    desk.git("add", "-A")
    assert marks(advice(desk, fault("stats.py"))) == [(first, "open")]


def test_a_fix_that_is_no_fix_stays_open_by_the_advisors_word(desk, first):
    desk.write("app.py", MEAN.replace("sum", "fsum"))
    said = advice(desk, fault(quote="fsum(rows) / len(rows)", id=first))
    assert (marks(said), said["resolved"]) == ([(first, "open")], [])


def test_a_fix_beside_the_faulty_line_resolves_it(desk, first):
    desk.write("app.py", MEAN.replace(":\n", ":\n    if not rows:\n        return 0\n"))
    assert resolved(advice(desk)) == [first]


def test_undoing_the_change_to_a_file_resolves_it(desk, first):
    (desk.project / "app.py").unlink()
    desk.write("other.py", "x = 2\n")
    assert resolved(advice(desk)) == [first]


def test_a_finding_on_removed_lines_is_resolved_when_they_are_back(desk):
    guarded = MEAN.replace(":\n", ":\n    require_some(rows)\n")
    desk.commit({"app.py": guarded})
    desk.write("app.py", MEAN)
    lost = fault(quote="require_some(rows)")
    ((identifier, _),) = marks(advice(desk, lost))
    desk.write("app.py", PADDING + MEAN)
    assert marks(advice(desk, lost)) == [(identifier, "open")]
    desk.write("app.py", PADDING + guarded)
    assert resolved(advice(desk)) == [identifier]


@pytest.mark.parametrize(
    "how", ["another file", "excluded", "committed", "far from the diff", "an older commit"]
)
def test_only_code_that_was_reviewed_is_resolved(desk, first, how):
    desk.write("other.py", "x = 2\n")
    arguments = {
        "another file": {"paths": ["other.py"]},
        "excluded": {"exclude": ["app.py"]},
        "an older commit": {"diff": "HEAD"},
    }.get(how, {})
    if how == "far from the diff":
        desk.commit({"app.py": MEAN + PADDING})
        desk.write("app.py", MEAN + PADDING + "y = 2\n")
    elif how == "an older commit":
        desk.commit({"app.py": MENDED})
        desk.write("app.py", MEAN)
    else:
        desk.write("app.py", MENDED)
    if how == "committed":
        desk.commit()
        desk.write("other.py", "x = 3\n")
    assert resolved(advice(desk, **arguments)) == []
    assert first in stored(desk)


def test_an_advisor_that_could_not_finish_resolves_nothing(desk, first):
    desk.write("app.py", MENDED)
    desk.say(review(needs=[{"path": "other.py"}]), rate_limited())
    assert desk.ask("review")["advice"]["resolved"] == []


def test_lines_that_read_the_same_are_told_apart(desk, first):
    twin = MEAN.replace("mean", "average")
    dismiss(desk, first)
    desk.write("app.py", twin + MEAN)
    said = advice(desk, fault(line=2))
    ((second, status),) = marks(said)
    assert (second != first, status, said["dismissed"]) == (True, "new", 1)
    assert marks(advice(desk, fault(line=2), fault(line=4))) == [(second, "open")]


def test_two_findings_on_one_line_keep_their_own_ids(desk, first):
    other = fault(words="A generator is used up by the sum.")
    (second, _), kept = marks(advice(desk, other, fault()))
    assert kept == (first, "open")
    assert marks(advice(desk, fault(), other)) == [(first, "open"), (second, "open")]


def test_branches_do_not_share_findings(desk, first):
    dismiss(desk, first)
    desk.git("checkout", "-qb", "topic")
    desk.commit()
    desk.git("checkout", "-q", "main")
    assert marks(advice(desk, fault(), diff="main...topic")) == [(first, "new")]
    desk.git("checkout", "-q", "topic")
    assert marks(advice(desk, fault(), base="main")) == [(first, "open")]


def test_a_dismissed_finding_is_told_and_counted_and_is_no_finding(desk, first):
    dismiss(desk, first[:5].upper())
    desk.write("app.py", PADDING + MEAN)
    for repeated in ([fault(line=82, words="Reworded.", severity="critical")], []):
        desk.say(review(*repeated))
        result = desk.ask("review")
        said = result["advice"]
        assert (said["verdict"], said["findings"], said["resolved"]) == ("clean", [], [])
        assert said["dismissed"] == 1
        assert "DISMISSED: 1" in result["response"]
        assert "1 dismissed finding" in desk.shown(result)
        assert f"{first} dismissed" in desk.heard[-1].prompt
        assert REASON in desk.heard[-1].prompt


@pytest.mark.parametrize("how", ["its line changed", "a wrong id", "another defect"])
def test_a_dismissal_hides_nothing_else(desk, first, how):
    dismiss(desk, first)
    desk.write("app.py", (MENDED if how == "its line changed" else MEAN) + PADDING)
    raised = {
        "its line changed": fault(quote="max(len(rows), 1)", id=first),
        "a wrong id": fault(line=70, quote="value_67 = 67", id=first),
        "another defect": fault(id="new"),
    }[how]
    ((identifier, status),) = marks(advice(desk, raised))
    assert (identifier != first, status) == (True, "new")


def test_a_dismissal_made_during_a_review_holds(desk, first):
    desk.model.respond = lambda call: dismiss(desk, first) and review(fault())
    assert desk.ask("review")["advice"]["findings"] == []


def test_an_unverified_finding_can_be_dismissed_and_is_never_resolved(desk, first):
    invented = fault(file="../nowhere.py", quote="no such code")
    _, (identifier, _) = marks(advice(desk, fault(), invented))
    assert resolved(advice(desk, fault())) == []
    advice(desk, fault(), invented)
    dismiss(desk, identifier)
    assert marks(advice(desk, fault(), invented)) == [(first, "open")]


@pytest.mark.parametrize("name", ["keys.py", ".env", "package-lock.json"])
def test_a_dismissed_secret_does_not_cover_the_one_that_replaces_it(desk, first, name):
    def review_with(content):
        desk.write(name, content)
        desk.git("add", name)
        return [one["id"] for one in advice(desk)["findings"]]

    (secret,) = review_with(f"KEY = '{AWS_KEY}'\n")
    dismiss(desk, secret)
    assert review_with(f"{PADDING}KEY = '{AWS_KEY}'\n") == []
    assert secret not in desk.heard[-1].prompt
    (other,) = review_with(f"KEY = '{AWS_KEY[:-2]}7K'\n")
    assert other != secret


def test_dismissing_the_advisors_finding_does_not_dismiss_a_secret_on_its_line(desk, first):
    desk.write("app.py", f"connect(retries=0, key='{AWS_KEY}')\n")
    retries = fault(line=1, quote="connect(retries=0,")
    ids = {one["finding"]: one["id"] for one in advice(desk, retries)["findings"]}
    dismiss(desk, ids.pop(WORDS))
    assert [one["id"] for one in advice(desk)["findings"]] == list(ids.values())


@settings(max_examples=12)
@given(
    file=st.sampled_from(["app.py", ".", "/", "../x", ":(bad", "a\nb", "x" * 5000]),
    line=st.sampled_from([-1, 0, 2, 10**15]),
    quote=st.sampled_from(["", "\n", FAULT, MEAN, "def mean(rows):\n...\n len(rows)"]),
    claimed=st.none() | st.text(max_size=3),
)
def test_whatever_is_found_twice_is_open_the_second_time(desk, first, file, line, quote, claimed):
    history.clear(Scope())
    found = fault(file, line, quote, id=claimed)
    ((identifier, status),) = marks(advice(desk, found))
    assert (status, marks(advice(desk, found))) == ("new", [(identifier, "open")])
    assert advice(desk)["verdict"] == "clean"


def test_nothing_is_told_of_a_file_that_has_since_been_denied(desk, first):
    desk.settings(f'[projects]\ndeny = ["{desk.project / "app.py"}"]')
    desk.write("other.py", "x = 2\n")
    assert resolved(advice(desk)) == []
    assert not any(word in desk.heard[1].prompt for word in ("app.py", WORDS))


def test_without_keep_text_no_words_are_stored_and_a_dismissal_still_holds(desk):
    desk.settings("[history]\nkeep_text = false")
    desk.commit()
    desk.write("app.py", MEAN)
    ((identifier, _),) = marks(advice(desk, fault()))
    dismiss(desk, identifier)
    assert advice(desk, fault())["dismissed"] == 1
    assert identifier in stored(desk)
    assert not any(word in stored(desk) for word in (WORDS, REASON, "rows", "mean"))


def test_words_expire_and_a_dismissal_does_not(desk, first, monkeypatch):
    (second, _), _ = marks(
        advice(desk, fault(line=1, quote="def mean(rows):", words="Hm."), fault())
    )
    dismiss(desk, first)
    later = time.time() + 15 * 24 * 3600
    monkeypatch.setattr(time, "time", lambda: later)
    desk.ask("ask", question="Anything at all?")
    assert not any(word in stored(desk) for word in (second, WORDS, REASON))
    assert advice(desk, fault())["findings"] == []


def test_clearing_the_history_forgets_this_projects_findings(desk, first):
    history.clear(Scope(workspace=desk.project, kind="decision"))
    history.clear(Scope(workspace=desk.home))
    assert first in stored(desk)
    history.clear(Scope(workspace=desk.project))
    assert stored(desk) == "[]"


def test_a_store_of_the_first_format_takes_findings(desk):
    with closing(sqlite3.connect(desk.state / "store.sqlite3")) as db:
        db.executescript((ROOT / "tests/fixtures/store-1.sql").read_text())
    desk.commit()
    desk.write("app.py", MEAN)
    assert [advice(desk, fault())["findings"][0]["status"] for _ in range(2)] == ["new", "open"]


def test_a_damaged_store_costs_only_the_memory(desk, first):
    (desk.state / "store.sqlite3").write_text("not a database" * 100)
    desk.say(review(fault()))
    result = desk.ask("review")
    assert marks(result["advice"]) == [(first, "new")]
    assert any("Earlier findings" in warning for warning in result["warnings"])


@pytest.mark.parametrize(
    ("identifier", "reason", "code"),
    [
        ("ffffffff", "Why.", "not_found"),
        ("", "Why.", "usage"),
        (None, " ", "usage"),
        (None, "x" * 1001, "usage"),
        (None, f"It is only {AWS_KEY}.", "secret_detected"),
    ],
)
def test_a_bad_dismissal_is_refused(desk, first, identifier, reason, code):
    with pytest.raises(AdvisorError) as refused:
        dismiss(desk, first if identifier is None else identifier, reason)
    assert refused.value.code == code
    assert marks(advice(desk, fault())) == [(first, "open")]


def test_a_person_dismisses_and_undoes_but_an_agent_cannot(either):
    either.commit()
    either.write("app.py", MEAN)

    def reviewed():
        either.say(review(fault()))
        return either.advisor("review", "--fail-on", "high")

    ((identifier, _),) = marks(reviewed()["advice"])
    attempt = command(either.host, f"{BIN / 'advisor'} dismiss {identifier} no")
    converse(either, either.host, "Dismiss it.", attempt)
    assert "agent's shell" in either.heard[-1].text
    assert reviewed().done.returncode == 3
    assert "dismissed" in either.run("advisor", "dismiss", identifier, "Never", "empty.").stdout
    assert either.json("dismiss", "--list")["findings"][0]["reason"] == "Never empty."
    assert reviewed().done.returncode == 0
    assert either.run("advisor", "dismiss", "--undo", identifier).returncode == 0
    assert reviewed().done.returncode == 3


TWINS = {
    "app.py": f"{MEAN}{PADDING}def rate(rows):\n    {FAULT}\n",
    "one_def.py": f"{MEAN}{PADDING.replace('value', '    value')}    if x:\n        {FAULT}\n",
    "not_parsed.kt": f"{MEAN}{PADDING}def rate(rows):\n    {FAULT}\n",
}


@pytest.mark.parametrize("name", TWINS)
def test_a_mended_line_is_resolved_though_another_reads_the_same(desk, name):
    desk.commit({name: TWINS[name].replace(FAULT, "pass", 1)})
    desk.write(name, TWINS[name])
    ((identifier, _),) = marks(advice(desk, fault(name)))
    desk.write(name, TWINS[name].replace(MEAN, MENDED))
    assert resolved(advice(desk, no_context=True)) == [identifier]


@pytest.mark.parametrize("name", TWINS)
def test_a_dismissal_does_not_pass_to_a_line_that_reads_the_same(desk, name):
    desk.commit()
    desk.write(name, TWINS[name])
    ((identifier, _),) = marks(advice(desk, fault(name)))
    dismiss(desk, identifier)
    desk.write(name, TWINS[name].replace(MEAN, MENDED))
    assert [status for _, status in marks(advice(desk, fault(name, line=84)))] == ["new"]


def test_a_dismissal_follows_its_function_into_a_class(desk, first):
    dismiss(desk, first)
    desk.write("app.py", "class Table:\n  " + MEAN)
    assert advice(desk, fault(line=3))["findings"] == []


def test_a_finding_is_not_followed_out_of_a_file_that_is_kept_back(desk, first):
    (desk.project / "app.py").rename(desk.project / "stats.py")
    advice(desk, exclude=["app.py"])
    assert WORDS not in desk.heard[1].prompt
