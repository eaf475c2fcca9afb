"""Nothing that was paid for is lost."""

import json
import signal
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from advisor.engine.envelope import Envelope
from advisor.jobs import history, results
from advisor.standin.replies import Reply
from advisor.store import database
from advisor.store.consultations import Scope
from advisor.system import config
from tests import rpc
from tests.desk import rate_limited
from tests.world import ADVICE, BIN, PACKET, ROOT, envelope, until

DAY = 86400


def fetched(desk, identifier=None):
    return results.fetch(identifier, desk.project)


def test_an_answer_can_be_fetched_again_and_again(world):
    world.say(ADVICE)
    first = world.wrapper()
    assert world.advisor("result") == world.advisor("result", first.id[:8]) == first


@pytest.mark.parametrize(
    ("setting", "taken", "days", "is_kept"),
    [
        ("", True, 13, True),
        ("", False, 15, False),
        ("keep_text = true", True, 400, True),
        ("keep_text = false", False, 13, True),
        ("keep_text = false", True, 0, False),
    ],
)
def test_keep_text_says_how_long(desk, monkeypatch, setting, taken, days, is_kept):
    desk.settings(f"[history]\n{setting}")
    desk.say(ADVICE, ADVICE)
    result = desk.ask("panel", packet=PACKET, lenses=["security", "operations"])
    if taken:
        results.taken(Envelope.from_json(result))
    later = time.time() + days * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert fetched(desk).status == ("completed" if is_kept else "unavailable")
    assert (ADVICE["why"].encode() in desk.stored()) == is_kept
    assert (b"transactional outbox" in desk.stored()) == (is_kept and "false" not in setting)


@pytest.mark.parametrize("redirection", [">&-", ">/dev/full", "| true"])
@pytest.mark.parametrize("command", ["run-advisor", "advisor consult"])
def test_an_answer_that_cannot_be_printed_is_kept_and_the_status_says_so(
    world, command, redirection
):
    world.settings("[history]\nkeep_text = false")
    world.say(ADVICE)
    script = f"set -o pipefail; '{BIN}'/{command} {redirection}"
    done = world.run("bash", "-c", script, stdin=PACKET)
    assert done.returncode == 1
    result = world.advisor("result")
    assert result["advice"] == ADVICE
    assert f"advisor result {result.id}" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGHUP, signal.SIGINT])
def test_closing_the_agent_ends_the_server_and_not_the_job(world, number):
    release = threading.Event()
    world.model.respond = lambda heard: release.wait(60) and Reply(ADVICE)
    with rpc.serve(world) as client:
        client.begin("consult", packet=PACKET)
        until(lambda: world.heard)
        client.process.send_signal(number)
        client.process.wait(30)
    release.set()
    assert world.advisor("result", "--wait", "60")["advice"] == ADVICE


def test_sleeping_past_the_deadline_costs_no_answer(world):
    world.settings("[limits]\ndeadline_seconds = 8")
    asleep = threading.Event()
    world.model.respond = lambda heard: asleep.wait(60) and Reply(ADVICE)
    with (ROOT / "examples/decision.md").open() as packet:
        wrapper = world.start("run-advisor", stdin=packet)
    until(lambda: world.heard)
    wrapper.send_signal(signal.SIGSTOP)
    asleep.set()
    time.sleep(9)
    wrapper.send_signal(signal.SIGCONT)
    assert json.loads(wrapper.communicate()[0])["advice"] == ADVICE


@pytest.mark.parametrize("locked_from", ["the start", "mid-call"])
def test_result_and_history_agree_after_the_store_was_locked(desk, monkeypatch, locked_from):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.01)
    desk.ask("ask", question="Makes the store.")
    with closing(sqlite3.connect(desk.state / "store.sqlite3", isolation_level=None)) as other:
        if locked_from == "the start":
            other.execute("BEGIN IMMEDIATE")
        else:
            desk.say(lambda evidence: other.execute("BEGIN IMMEDIATE"))
        result = desk.ask("decision", packet=PACKET)
        assert "kept aside" in result["warnings"][0]
        assert fetched(desk).advice == fetched(desk, result.id).advice == result["advice"]
    found = history.listing(Scope())
    assert [(row.kind, row.outcome) for row in found.consultations] == [
        ("decision", "accepted"),
        ("ask", "accepted"),
    ]
    assert found.totals["standard"].completed == 2
    assert history.spent(config.load()).days[0].tokens == 240
    assert fetched(desk, result.id).advice == result["advice"]
    assert list(desk.state.glob("unstored/*")) == []


def test_an_answer_taken_while_the_store_is_locked_still_counts_as_completed(desk, monkeypatch):
    monkeypatch.setattr(database, "_LOCK_WAIT_SECONDS", 0.01)
    desk.settings("[history]\nkeep_text = false")
    desk.ask("ask", question="Makes the store.")
    with closing(sqlite3.connect(desk.state / "store.sqlite3", isolation_level=None)) as other:
        desk.say(lambda evidence: other.execute("BEGIN IMMEDIATE"))
        result = desk.ask("decision", packet=PACKET)
        assert fetched(desk, result.id.upper()).advice == result["advice"]
        results.taken(Envelope.from_json(result))
        assert b"ADVISOR RESPONSE" not in next(desk.state.glob("unstored/*")).read_bytes()
    assert history.listing(Scope()).consultations[0].outcome == "accepted"
    assert history.spent(config.load()).days[0].tokens == 240
    assert fetched(desk).error.code == "not_found"


def test_a_blind_view_survives_a_second_turn_that_fails(desk):
    desk.say(ADVICE, rate_limited())
    result = desk.ask("decision", packet=PACKET, blind=True)
    assert result.code == "rate_limited"
    assert fetched(desk).added["blind"] == {"first_view": ADVICE, "changed_mind": None}


def test_an_unforeseen_error_leaves_a_log_without_its_text(desk):
    desk.say(KeyError("REJECTED-CONTENT"))
    error = desk.ask("decision", packet=PACKET)["error"]
    (log,) = desk.state.glob("logs/*")
    assert (error["code"], str(log) in error["hint"]) == ("internal", True)
    assert "in _send" in log.read_text()
    assert "KeyError" in log.read_text()
    assert "REJECTED" not in log.read_text() + json.dumps(error)
    assert log.stat().st_mode & 0o777 == 0o600


def test_a_read_only_folder_is_named_and_called_a_sandbox_only_in_an_agents_shell(world):
    mount = 'mount -t tmpfs -o ro none "$ADVISOR_HOME"'
    if world.run("unshare", "-rm", "sh", "-c", mount).returncode:
        pytest.skip("this system cannot mount a read-only disk")
    command = ("unshare", "-rm", "sh", "-c", f'{mount}; exec "$0"', BIN / "run-advisor")
    result = envelope(world.run(*command, stdin=PACKET))
    assert (result.code, str(world.state) in result.message) == ("config_invalid", True)
    inside = world.run(*command, stdin=PACKET, env={"CODEX_SANDBOX": "seatbelt"})
    assert envelope(inside).code == "sandboxed"
    for name in ("history", "doctor"):
        script = f'{mount}; exec "$0" {name} --json'
        done = world.run("unshare", "-rm", "sh", "-c", script, BIN / "advisor")
        assert (done.returncode, "Make it writable" in done.stdout) == (1, True)


def test_without_posix_locks_the_hint_names_wsl(world):
    script = (
        "import sys; sys.modules['fcntl'] = None; from advisor.doors.wrapper import main; main()"
    )
    result = envelope(world.run(BIN / "python", "-c", script, stdin=PACKET))
    assert (result.code, "WSL 2" in result["error"]["hint"]) == ("host_unsupported", True)
