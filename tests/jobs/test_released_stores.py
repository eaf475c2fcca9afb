"""A store that a release wrote opens whole."""

import sqlite3
from contextlib import closing

from advisor.store.migrations import MIGRATIONS
from tests.world import ADVICE, BUGGY, PACKET, ROOT, finding, review

FIXTURES = ROOT / "tests/fixtures"


def restore(world, version):
    """As if it had been written in this project, with this stand-in as the server."""
    script = (FIXTURES / f"store-{version}.sql").read_text()
    script = script.replace(b"/project".hex().upper(), bytes(world.project).hex())
    script = script.replace("http://127.0.0.1:8080", world.model.url)
    with closing(sqlite3.connect(world.state / "store.sqlite3")) as db:
        db.executescript(script)


def test_every_format_has_a_fixture():
    assert len(list(FIXTURES.glob("store-*.sql"))) == len(MIGRATIONS)


def test_format_1_keeps_its_history_and_answers(world):
    restore(world, 1)
    history = world.json("history")
    assert [row["kind"] for row in history["consultations"]] == ["ask", "decision"]
    assert history["totals"]["standard"]["input"] == 200
    kept = world.advisor("result", history["consultations"][1]["consultation_id"])
    assert kept["advice"] == ADVICE
    assert "warnings" not in world.wrapper()


def test_format_2_keeps_its_answers_and_threads(hostless):
    restore(hostless, 2)
    reviewed, decided = (
        row["consultation_id"] for row in hostless.json("history")["consultations"]
    )
    assert len(hostless.advisor("result", reviewed)["advice"]["findings"]) == 2
    assert hostless.advisor("result", decided)["advice"] == ADVICE
    assert hostless.advisor("follow-up", decided, "And then?")["status"] == "completed"
    assert PACKET.splitlines()[0] in hostless.heard[0].text


def test_format_2_keeps_its_findings_and_dismissals(hostless):
    restore(hostless, 2)
    hostless.commit()
    hostless.write("app.py", BUGGY)
    hostless.say(review(finding(), finding(line=1, quote="def mean(items, total):")))
    advice = hostless.advisor("review")["advice"]
    assert [(one["id"], one["status"]) for one in advice["findings"]] == [("a09c4fdc", "open")]
    assert advice["dismissed"] == 1
