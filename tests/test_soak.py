"""Mixed consultations with faults injected. SOAK sets how many; CI runs 500."""

import os
import random
import re
import signal
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

from advisor.standin.replies import Reply, ToolCall
from tests.kinds.test_scrutiny import DEBATE, rulings
from tests.world import ADVICE, BUGGY, PACKET, envelope, review, until

COUNT = int(os.environ.get("SOAK", "40"))
FAULTS = ["none"] * 4 + [
    "slow",
    "once",
    "prose",
    "oversized",
    "broken",
    "swap",
    "tool",
    "term",
    "kill",
]
SURVIVABLE = ("none", "slow", "once")
POISON = "POISONED"


def answer_for(schema, words):
    fields = schema["properties"]
    if "rulings" in fields:
        return rulings() | {"verdict": words}
    if "findings" in fields:
        return review() | {"summary": words}
    if "requirements" in fields:
        return {"requirements": [], "verdict": "unproven", "recommendation": words}
    if "sources" in fields:
        return {"answer": words, "sources": []}
    if "answer" in fields:
        return {"answer": words, "questions": []}
    return ADVICE | {"why": words} | ({"changed_mind": False} if "changed_mind" in fields else {})


def respond(heard):
    number, fault = re.search(r"case-(\d+)-([a-z]+)", heard.text).groups()
    good, bad = (answer_for(heard.schema, words) for words in (f"answer-{number}.", POISON))
    return {
        "none": Reply(good),
        "slow": Reply(good, delay=0.5),
        "once": Reply(good if "was rejected" in heard.text else bad | {"extra": 1}),
        "prose": Reply(POISON),
        "oversized": Reply(answer_for(heard.schema, POISON * 130_000)),
        "broken": Reply(bad, broken=True),
        "swap": Reply(bad, model="other"),
        "tool": Reply(
            bad, calls=[] if "unsupported call" in heard.text else [ToolCall("shell", {})]
        ),
    }.get(fault, Reply(bad, delay=300))


def one_case(world, number):
    """Returns the fault, and the envelope if there is one."""
    dice = random.Random(number)
    fault = dice.choice(FAULTS)
    tag = f"case-{number}-{fault}"
    arguments, stdin = dice.choice(
        [
            (["consult"], PACKET + tag),
            (["consult", "--blind"], PACKET + tag),
            (["consult", f"A note on {tag}"], ""),
            (["ask", tag], ""),
            (["done", tag], ""),
            (["research", tag], ""),
            (["review", "--focus", tag], ""),
            (["review", "app.py", "--focus", tag], ""),
            (["debate", "--attach", "app.py"], DEBATE + tag),
            (["panel", "--lens=security", "--lens=operations"], PACKET + tag),
        ]
    )
    if arguments[0] != "research":
        arguments += dice.choice([[], ["--preset", "claude"], ["--preset", "server"]])
    if fault not in ("term", "kill"):
        result = world.advisor(*arguments, *dice.choice([[], ["--background"]]), stdin=stdin)
        running = result["status"] == "running"
        return fault, world.advisor("result", result.id, "--wait", "200") if running else result
    with world.start("advisor", *arguments, "--json", stderr=subprocess.DEVNULL) as process:
        process.stdin.write(stdin.encode())
        process.stdin.close()
        until(lambda: any(tag.encode() in heard.raw for heard in world.heard), 200)
        process.send_signal(signal.SIGTERM if fault == "term" else signal.SIGKILL)
        out = process.stdout.read().decode()
    return fault, envelope(subprocess.CompletedProcess([], 0, out, "")) if fault == "term" else None


def test_no_bad_answer_is_accepted_and_nothing_is_left_behind(world):
    world.settings(
        '[presets.claude]\nbackend = "claude"\nmodel = "opus"\neffort = "high"\n'
        '[presets.server]\nbackend = "api"\nmodel = "local"\neffort = "none"\n'
        f'base_url = "{world.model.url}/v1"\n[research]\nseat = "standard"\n'
        "[limits]\ndaily_consultations = 100000"
    )
    world.commit()
    world.write("app.py", BUGGY)
    world.model.respond = respond
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda number: one_case(world, number), range(COUNT)))
    for number, (fault, result) in enumerate(results):
        if result:
            assert (result["status"] == "completed") == (fault in SURVIVABLE), (fault, result)
            assert (f"answer-{number}." in result.done.stdout) == (fault in SURVIVABLE)
            assert POISON not in result.done.stdout + result.done.stderr
            assert result.code != "internal"
    until(lambda: not world.processes())
    assert world.advisor("ask", "case-0-none")["status"] == "completed"
    rows = world.json("history", "--limit", "100000")["consultations"]
    assert sum(not row["part_of"] for row in rows) == COUNT + 1
    assert all(row["outcome"] != "running" for row in rows)
    assert POISON.encode() not in world.stored()
    with closing(sqlite3.connect(world.state / "store.sqlite3")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
