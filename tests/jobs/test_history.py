"""Yesterday's advice."""

import os
import pty
from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.core import moments
from advisor.core.errors import AdvisorError
from advisor.jobs import history
from advisor.store import database
from advisor.store.consultations import Scope
from tests.world import ADVICE, PACKET

NOW = datetime(2027, 1, 2, 15, 30).astimezone()


@pytest.fixture
def past(desk):
    desk.say({"answer": "Größe counts. 100%", "questions": []})
    desk.ask("ask", question="Which CACHE\nshould we use?")
    with database.transaction() as db:
        db.execute("UPDATE consultations SET started = started - 3 * 86400")
        db.execute("UPDATE days SET day = '2020-01-01'")
    desk.say(ADVICE)
    desk.ask("decision", packet=PACKET)
    return desk


def rows(desk, *words):
    return [row["kind"] for row in desk.json("history", *words)["consultations"]]


def test_history_says_what_each_was_about(past):
    shown = past.run("advisor", "history").stdout
    assert "Which CACHE should we use?" in shown
    assert "Should checkout publish `order.placed`" in shown


def test_a_narrow_terminal_gets_rows_that_fit_and_a_pipe_the_table(past):
    narrow = {"COLUMNS": "80", "TERM": "unknown"}
    ours, theirs = pty.openpty()
    past.start("advisor", "history", "--all", stdout=theirs, env=narrow).communicate()
    os.close(theirs)
    lines = os.read(ours, 1 << 16).decode().splitlines()
    os.close(ours)
    assert max(map(len, lines)) <= 80
    assert "Should checkout publish `order.placed`" in lines[0]
    assert "decision, standard, accepted, 120 tokens" in lines[1]
    assert past.run("advisor", "history", env=narrow).stdout.startswith("id        started")


def test_a_search_looks_at_questions_and_answers_as_plain_words(past):
    assert rows(past, "--search", "cache GRÖSSE") == ["ask"]
    assert rows(past, "--search", "relay") == ["decision"]
    assert rows(past, "--search", "%") == ["ask"]
    assert rows(past, "--search", "schema_version") == rows(past, "--search", "' OR 1 --") == []


def test_a_search_passes_over_the_labels_that_every_answer_has(past):
    assert rows(past, "--search", "risks") == rows(past, "--search", "advisor") == []


def test_a_search_finds_a_panel_by_what_a_member_said(desk):
    desk.say(ADVICE, ADVICE)
    desk.ask("panel", packet=PACKET, lenses=["security", "operations"])
    found = desk.json("history", "--search", "drain")["consultations"]
    assert [row["kind"] for row in found if not row["part_of"]] == ["panel"]


def test_since_keeps_the_recent(past):
    assert rows(past, "--since", "yesterday") == ["decision"]
    assert rows(past, "--since", "1w") == ["decision", "ask"]
    assert past.json("history", "--since", "01/02/2027")["error"]["code"] == "usage"


def test_a_filter_never_widens_what_is_cleared(past):
    for words in (["--search", "cache"], ["--since", "1d"], ["--search", ""]):
        assert past.json("history", "--clear", *words)["error"]["code"] == "usage"
    assert len(rows(past)) == 2


def test_usage_shows_each_day_and_what_is_left(past):
    past.settings("[limits]\ndaily_consultations = 5\ndaily_tokens = 1000")
    usage = past.json("history", "--usage")
    assert [(day["runs"], day["tokens"]) for day in usage["days"]] == [(1, 120), (1, 120)]
    assert [limit["left"] for limit in usage["left_today"]] == [4, 50, 880]
    assert "4 of 5" in past.run("advisor", "history", "--usage").stdout


def test_a_page_to_share_has_the_question_the_advice_the_follow_ups_and_the_proof(past):
    first = past.json("result")
    past.say(ADVICE | {"recommendation": "Keep the outbox."})
    past.ask("follow_up", id=first["consultation_id"], message="And under load?")
    page = past.run("advisor", "result", first["consultation_id"], "--format", "markdown").stdout
    parts = [
        "# Should checkout publish `order.placed`",
        "## Question",
        "### RECOMMENDATION\n\nUse the outbox.",
        "- Count the emails.",
        "## Follow-up 1\n\nAnd under load?",
        "Keep the outbox.",
        "## What was proven",
        "gpt-6.1-terra, high effort, no tool call",
    ]
    assert [page.index(part) for part in parts] == sorted(page.index(part) for part in parts)
    assert str(past.home) not in page
    assert "has no format" in past.run("advisor", "result", "--format", "github").stderr


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("Yesterday", datetime(2027, 1, 1).astimezone()),
        ("today", datetime(2027, 1, 2).astimezone()),
        ("12h", NOW - timedelta(hours=12)),
        (" 3 days ago", NOW - timedelta(days=3)),
        ("2026-12-24", datetime(2026, 12, 24).astimezone()),
        ("2026-12-24T08:00:00Z", datetime(2026, 12, 24, 8, tzinfo=UTC)),
    ],
)
def test_a_moment_is_read_as_people_type_it(typed, meant):
    assert moments.parse(typed, NOW) == meant


@given(st.text("0123456789-/:. dhmwtzago", max_size=12) | st.text())
def test_any_words_give_a_moment_or_a_usage_error(typed):
    try:
        outcome = moments.parse(typed, NOW).tzinfo is not None
    except AdvisorError as error:
        outcome = error.code
    assert outcome in (True, "usage")


CUT_OFF = AdvisorError("response_invalid", "It was stopped.", "Send less.", "length-limit")


@pytest.mark.parametrize(
    ("replies", "retries"),
    [([CUT_OFF], 0), (["{", CUT_OFF], 1), (["{", "{"], 1), (["{", ADVICE], 1), ([ADVICE], 0)],
)
def test_history_counts_the_retries_that_were_made(desk, replies, retries):
    desk.say(*replies)
    desk.ask("decision", packet=PACKET)
    assert history.listing(Scope()).totals["standard"].retries == retries
