"""What the store remembers of consultations, and the questions that it answers."""

import json
import os
import time
from dataclasses import asdict, astuple
from pathlib import Path
from sqlite3 import Connection, Row
from typing import NamedTuple

from advisor.core.records import Json, Seat, Usage

UNCLAIMED_SECONDS = 14 * 24 * 3600


class Ending(NamedTuple):
    """`state` holds the counts that a follow-up needs, never text."""

    outcome: str
    error: str | None = None
    thread_id: str | None = None
    state: Json | None = None
    duration_ms: int = 0
    retries: int = 0
    usage: Usage = Usage()
    cost_usd: float | None = None


class Entry(NamedTuple):
    """`job` names the run that it belongs to: its own id, or its panel's or review's."""

    id: str
    job: str
    started: float
    workspace: Path
    folder: Path
    kind: str
    seat: Seat
    fingerprint: str | None = None
    ending: Ending | None = None


def add(db: Connection, entry: Entry) -> None:
    db.execute(
        "INSERT INTO consultations (id, job, started, workspace, folder, kind, tier, seat,"
        " fingerprint) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            *(entry.id, entry.job, entry.started),
            *(os.fsencode(entry.workspace), os.fsencode(entry.folder)),
            *(entry.kind, entry.seat.name, json.dumps(asdict(entry.seat)), entry.fingerprint),
        ),
    )


def end(db: Connection, identifier: str, ending: Ending, counted: bool = True) -> None:
    """Record how it ended, once. Totals are kept as we go, so that history never scans."""
    ended = db.execute(
        "UPDATE consultations SET outcome=?, error=?, thread_id=?, state=?, duration_ms=?,"
        " retries=?, input=?, cached_input=?, output=?, reasoning=?, cost_usd=?"
        " WHERE id=? AND outcome IS NULL",
        (
            *(ending.outcome, ending.error, ending.thread_id, json.dumps(ending.state)),
            *(
                ending.duration_ms,
                ending.retries,
                *astuple(ending.usage),
                ending.cost_usd,
                identifier,
            ),
        ),
    )
    if ended.rowcount and counted:
        db.execute(
            "INSERT INTO totals SELECT workspace, kind, tier, 1, outcome = 'accepted', retries,"
            " input, output, duration_ms FROM consultations WHERE id=?"
            " ON CONFLICT (workspace, kind, tier) DO UPDATE SET consultations = consultations + 1,"
            " completed = completed + excluded.completed, retries = retries + excluded.retries,"
            " input = input + excluded.input, output = output + excluded.output,"
            " duration_ms = duration_ms + excluded.duration_ms",
            (identifier,),
        )


def keep(db: Connection, identifier: str, envelope: object, question: str | None) -> None:
    """With its question an answer stays until cleared. Alone, it stays for 14 days."""
    expires = time.time() + UNCLAIMED_SECONDS if question is None else None
    db.execute(
        "INSERT OR IGNORE INTO texts SELECT id, ?, ?, ? FROM consultations WHERE id=?",
        (expires, question, json.dumps(envelope), identifier),
    )


def expire(db: Connection) -> None:
    db.execute("DELETE FROM texts WHERE expires < ?", (time.time(),))


def kept(db: Connection, identifier: str) -> str | None:
    row = db.execute("SELECT envelope FROM texts WHERE id=?", (identifier,)).fetchone()
    return row["envelope"] if row else None


def with_prefix(db: Connection, prefix: str) -> list[Entry]:
    return _entries(db, "id >= ? AND id < ? LIMIT 2", prefix, prefix + "~")


def members(db: Connection, entry: Entry) -> list[Entry]:
    """They were added right after their whole, in one transaction."""
    after = "number > (SELECT number FROM consultations WHERE id=?) ORDER BY number LIMIT 64"
    return [other for other in _entries(db, after, entry.id) if other.job == entry.id]


def running(db: Connection) -> list[Entry]:
    return _entries(db, "outcome IS NULL")


def latest_job(db: Connection, workspace: Path) -> Entry | None:
    where = "workspace=? AND job=id ORDER BY number DESC LIMIT 1"
    return next(iter(_entries(db, where, os.fsencode(workspace))), None)


def thread(db: Connection, thread_id: str) -> list[Entry]:
    return _entries(db, "thread_id=? AND outcome='accepted' ORDER BY number", thread_id)


def last_fingerprint(db: Connection, workspace: Path, kind: str) -> str | None:
    """Of the latest completed one, unless a part of it failed."""
    where = "workspace=? AND kind=? AND job=id AND outcome='accepted' ORDER BY number DESC LIMIT 1"
    last = _entries(db, where, os.fsencode(workspace), kind)
    whole = last and all(m.ending and not m.ending.error for m in members(db, last[0]))
    return last[0].fingerprint if whole else None


def recent(db: Connection, workspace: Path | None, kind: str | None, most: int) -> list[Entry]:
    where, values = _scope(workspace, kind)
    return _entries(db, f"{where} ORDER BY number DESC LIMIT ?", *values, most)


def totals(db: Connection, workspace: Path | None, kind: str | None) -> dict[str, dict[str, int]]:
    where, values = _scope(workspace, kind)
    columns = ("consultations", "completed", "retries", "input", "output", "duration_ms")
    sums = ", ".join(f"SUM({column})" for column in columns)
    rows = db.execute(f"SELECT tier, {sums} FROM totals WHERE {where} GROUP BY tier", values)
    return {tier: dict(zip(columns, numbers, strict=True)) for tier, *numbers in rows}


def recent_texts(db: Connection, workspace: Path, most: int) -> list[tuple[str, Json]]:
    """Questions and envelopes that `keep_text` kept, newest first."""
    rows = db.execute(
        "SELECT question, envelope FROM consultations JOIN texts USING (id) WHERE workspace=?"
        " AND expires IS NULL AND outcome='accepted' AND job=id ORDER BY number DESC LIMIT ?",
        (os.fsencode(workspace), most),
    )
    return [(question, json.loads(envelope)) for question, envelope in rows]


def count_texts(db: Connection) -> int:
    return int(db.execute("SELECT COUNT(*) FROM texts").fetchone()[0])


def clear(db: Connection, workspace: Path | None, kind: str | None) -> int:
    """Running jobs stay, and so does today's count against the limits."""
    where, values = _scope(workspace, kind)
    db.execute(f"DELETE FROM totals WHERE {where}", values)
    going = "SELECT job FROM consultations WHERE outcome IS NULL"
    ended = f"DELETE FROM consultations WHERE {where} AND job NOT IN ({going})"
    return db.execute(ended, values).rowcount


def spend(db: Connection, day: str, allowance: str, runs: int = 0, tokens: int = 0) -> None:
    db.execute(
        "INSERT INTO days VALUES (?, ?, ?, ?) ON CONFLICT (day, allowance)"
        " DO UPDATE SET runs = runs + excluded.runs, tokens = tokens + excluded.tokens",
        (day, allowance, runs, tokens),
    )


def spent(db: Connection, day: str) -> dict[str, tuple[int, int]]:
    """Runs and tokens for each allowance."""
    rows = db.execute("SELECT allowance, runs, tokens FROM days WHERE day=?", (day,))
    return {allowance: (runs, tokens) for allowance, runs, tokens in rows}


def _scope(workspace: Path | None, kind: str | None) -> tuple[str, list[object]]:
    given = {"workspace": workspace and os.fsencode(workspace), "kind": kind}
    terms = {f"{column}=?": value for column, value in given.items() if value}
    return " AND ".join(terms) or "1", list(terms.values())


def _entries(db: Connection, where: str, *values: object) -> list[Entry]:
    return [_entry(row) for row in db.execute(f"SELECT * FROM consultations WHERE {where}", values)]


def _entry(row: Row) -> Entry:
    ending = None
    if row["outcome"]:
        ending = Ending(
            *(row["outcome"], row["error"], row["thread_id"], json.loads(row["state"])),
            duration_ms=row["duration_ms"],
            retries=row["retries"],
            usage=Usage(*(row[name] for name in asdict(Usage()))),
            cost_usd=row["cost_usd"],
        )
    return Entry(
        *(row["id"], row["job"], row["started"]),
        workspace=Path(os.fsdecode(row["workspace"])),
        folder=Path(os.fsdecode(row["folder"])),
        kind=row["kind"],
        seat=Seat(**json.loads(row["seat"])),
        fingerprint=row["fingerprint"],
        ending=ending,
    )
