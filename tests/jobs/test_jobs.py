"""Background jobs, limits, history and the store, with real processes."""

import json
import os
import signal
import sqlite3
import threading
import time
from contextlib import closing

import pytest

from advisor.standin.replies import Reply
from tests.world import ADVICE, PACKET, ROOT, envelope, until


def background(world, *more):
    return world.advisor("consult", "--background", *more, stdin=PACKET)


def sql(world, script):
    with closing(sqlite3.connect(world.state / "store.sqlite3")) as db:
        db.executescript(script)


def test_a_job_outlives_its_caller_and_can_be_fetched(either):
    release = threading.Event()
    either.model.respond = lambda heard: release.wait(60) and Reply(ADVICE)
    started = background(either)
    assert (started["status"], started["outcome"], started.done.returncode) == ("running", None, 0)
    assert either.advisor("result")["status"] == "running"
    release.set()
    assert either.advisor("result", "--wait", "60")["advice"] == ADVICE
    assert either.advisor("result", started.id[:5], cwd="/").id == started.id
    assert either.advisor("result", cwd=either.home / "tmp").code == "not_found"
    sql(either, "UPDATE texts SET expires = expires - 14 * 86400")
    assert either.advisor("result").code == "not_found"
    assert ADVICE["why"].encode() not in either.stored()


def test_bad_input_is_refused_at_once_in_the_background_too(world):
    assert world.advisor("consult", "--background", stdin="REQUEST\nno").code == "packet_invalid"


def test_cancel_ends_the_whole_tree(either):
    either.say(Reply(delay=200))
    started = background(either)
    until(lambda: either.heard)
    assert either.advisor("cancel", started.id)["outcome"] == "cancelled"
    until(lambda: not either.processes(), 10)
    assert either.advisor("result").done.returncode == 130


def test_fifty_jobs_at_once_lose_none_run_none_twice_and_keep_to_the_limits(world):
    world.settings("[limits]\nparallel = 4\ndaily_consultations = 50")
    slots = threading.Semaphore(4)

    def respond(heard):
        if not slots.acquire(blocking=False):
            return Reply(model="too-many-at-once")
        time.sleep(0.05)
        slots.release()
        asked = next(line for line in heard.text.splitlines() if line.startswith("job "))
        return Reply({"answer": asked, "questions": []})

    world.model.respond = respond
    callers = [
        world.start("advisor", "ask", f"job {n}", "--background", "--json") for n in range(53)
    ]
    for caller in callers:
        caller.stdin.close()
        caller.stdin = None
    started = {f"job {n}": json.loads(caller.communicate()[0]) for n, caller in enumerate(callers)}
    refused = [one["error"]["code"] for one in started.values() if one["error"]]
    assert refused == ["limit_reached"] * 3
    for asked, one in started.items():
        if not one["error"]:
            result = world.advisor("result", one["consultation_id"], "--wait", "200")
            assert result["advice"]["answer"] == asked
    assert len(world.heard) == 50


@pytest.mark.parametrize("stage", ["starting", "waiting", "asking"])
def test_a_killed_worker_reads_as_failed_and_frees_its_slot(world, stage):
    world.settings("[limits]\nparallel = 1")
    world.model.respond = lambda heard: Reply(delay=200)
    jobs = [background(world) for _ in range(1 + (stage == "waiting"))]
    if stage != "starting":
        until(lambda: world.heard)
    while workers := world.workers():
        os.kill(workers[0], signal.SIGKILL)
        until(lambda: workers[0] not in world.workers())
    until(lambda: not world.processes())
    for job in jobs:
        assert world.advisor("result", job.id)["error"]["detail"] == "worker_died"
        assert world.advisor("cancel", job.id)["outcome"] == "failed"
    world.model.respond = lambda heard: Reply()
    assert world.wrapper()["status"] == "completed"


def test_cancelling_a_dead_job_ends_no_other_process(world):
    world.model.respond = lambda heard: Reply(delay=200)
    dead = background(world)
    (worker,) = world.workers()
    os.kill(worker, signal.SIGKILL)
    until(lambda: not world.processes())
    living = background(world)
    assert world.advisor("cancel", dead.id)["error"]["detail"] == "worker_died"
    assert world.advisor("result", living.id)["status"] == "running"
    assert world.advisor("cancel", living.id)["outcome"] == "cancelled"


def test_waiting_for_a_slot_is_not_part_of_the_deadline(world):
    world.settings("[limits]\nparallel = 1")
    world.say(Reply(delay=13))
    background(world)
    until(lambda: world.heard)
    world.settings("[limits]\nparallel = 1\ndeadline_seconds = 10")
    result = world.wrapper()
    assert (result["status"], "free slot" in result.done.stderr) == ("completed", True)


@pytest.mark.parametrize("limit", ["daily_consultations = 1", "daily_tokens = 120"])
def test_a_daily_limit_says_which_and_when_it_lifts(world, limit):
    world.settings(f"[limits]\n{limit}")
    assert world.wrapper()["status"] == "completed"
    world.json("history", "--clear")
    result = world.wrapper()
    assert (result.code, len(world.heard)) == ("limit_reached", 1)
    assert limit in result.message
    assert "lifts at" in result.message
    sql(world, "UPDATE days SET day = '2000-01-01'")
    assert world.wrapper()["status"] == "completed"


def test_history_counts_and_can_keep_no_text(world):
    world.settings("[history]\nkeep_text = false")
    world.say("prose", ADVICE)
    world.wrapper()
    world.advisor("ask", "PRIVATE question", "--tier", "specialist")
    world.advisor("ask", "Elsewhere?", cwd=world.home / "tmp")
    history = world.json("history")
    assert [(row["kind"], row["retries"]) for row in history["consultations"]] == [
        ("ask", 0),
        ("decision", 1),
    ]
    assert (history["totals"]["standard"]["input"], history["totals"]["standard"]["retries"]) == (
        200,
        1,
    )
    assert len(world.json("history", "--all", "--kind", "ask")["consultations"]) == 2
    assert "specialist" in world.run("advisor", "history").stdout
    assert not any(word in world.stored() for word in (b"PRIVATE", b"outbox"))
    assert (world.state / "store.sqlite3").stat().st_mode & 0o777 == 0o600
    assert world.advisor("history", "--clear", "--limit", "1").code == "usage"
    assert "transcripts" in world.run("advisor", "history", "--clear").stdout
    assert world.json("history") == {"consultations": [], "totals": {}}
    assert len(world.json("history", "--all")["consultations"]) == 1


def test_continuity_is_the_owners_choice_and_a_caller_can_only_decline(world):
    world.settings("[history]\nkeep_text = true")
    world.advisor("ask", "FIRST question")
    assert "continuity" not in world.wrapper()
    world.settings("[history]\nkeep_text = true\ncontinuity = true")
    assert world.wrapper()["continuity"] == 2
    assert "continuity" not in world.wrapper("--no-continuity")
    assert "continuity" not in world.wrapper(cwd=world.home / "tmp")
    assert ["FIRST" in heard.text for heard in world.heard[1:]] == [False, True, False, False]
    assert world.advisor("result")["status"] == "completed"
    world.json("history", "--clear")
    assert b"FIRST" not in world.stored()


@pytest.mark.parametrize("fault", ["damaged", "foreign", "newer"])
def test_a_store_that_cannot_be_used_is_left_alone_and_costs_no_answer(world, fault):
    store = world.state / "store.sqlite3"
    if fault == "damaged":
        store.write_bytes(b"not a database" * 500)
    else:
        sql(world, "CREATE TABLE t (x);" + "PRAGMA user_version = 99" * (fault == "newer"))
    before = store.read_bytes()
    result = world.wrapper()
    assert result["status"] == "completed"
    assert str(store) in result["warnings"][0]
    for refused in (background(world), world.advisor("history")):
        assert ("newer release" in refused.message) == (fault == "newer")
    assert store.read_bytes() == before


def test_a_job_whose_store_breaks_keeps_its_answer(world):
    release = threading.Event()
    world.model.respond = lambda heard: release.wait(60) and Reply(ADVICE)
    started = background(world)
    (world.state / "store.sqlite3").write_bytes(b"damaged" * 500)
    release.set()
    until(lambda: not world.processes())
    assert world.advisor("result", started.id)["advice"] == ADVICE


def test_a_full_disk_costs_no_answer(world):
    fill = (
        'mount -t tmpfs -o size=64k none "$ADVISOR_HOME" && ! cat /dev/zero 2>&- >"$ADVISOR_HOME/x"'
    )
    if world.run("sh", "-c", 'unshare -rm sh -c "$0"', fill).returncode:
        pytest.skip("this system cannot mount a small disk")
    script = f'{fill}; exec "$0"'
    result = envelope(
        world.run(
            "unshare", "-rm", "sh", "-c", script, ROOT / "scripts/run-advisor.sh", stdin=PACKET
        )
    )
    assert (result["status"], len(result["warnings"])) == ("completed", 1)
    assert list(world.home.glob("tmp/codex-advisor-*/run/*")) == []


def test_jobs_already_queued_stop_at_the_token_limit(world):
    world.settings("[limits]\nparallel = 1\ndaily_tokens = 1")
    release = threading.Event()
    world.model.respond = lambda heard: release.wait(60) and Reply()
    jobs = [background(world) for _ in range(3)]
    release.set()
    codes = [world.advisor("result", job.id, "--wait", "60").code for job in jobs]
    assert (codes.count("limit_reached"), len(world.heard)) == (2, 1)


def test_a_running_panel_is_cancelled_whole_and_survives_a_clear(world):
    world.say(Reply(), Reply(delay=200))
    panel = world.advisor(
        "panel", "--lens=security", "--lens=operations", "--background", stdin=PACKET
    )
    (done,) = until(
        lambda: [r for r in world.json("history")["consultations"] if r["outcome"] == "accepted"]
    )
    assert world.json("history", "--clear")["cleared"] == 0
    assert panel.id in world.advisor("cancel", done["consultation_id"]).message
    assert world.advisor("cancel", panel.id)["outcome"] == "cancelled"


def test_interrupting_a_wait_leaves_the_job_running_and_says_so(world):
    world.say(Reply(delay=200))
    started = background(world)
    with world.start("advisor", "result", "--wait", "100", "--json") as waiting:
        waiting.stderr.readline()
        waiting.send_signal(signal.SIGINT)
        assert json.loads(waiting.stdout.read())["status"] == "running"
    assert world.advisor("cancel", started.id)["outcome"] == "cancelled"
