"""Each consultation's row: who was asked, when, and how it ended. It holds no text."""

import json
import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection, Row
from typing import Any

from advisor.core import plain
from advisor.core.errors import AdvisorError
from advisor.core.records import Seat, Usage


@dataclass(frozen=True, kw_only=True)
class Ending:
    """How a consultation ended. It outlives the text."""

    outcome: str
    error: str | None = None
    thread_id: str | None = None
    # What the kind wants to know at a follow-up, as plain values.
    state: Any = None
    fingerprint: str | None = None
    duration_ms: int = 0
    retries: int = 0
    usage: Usage = field(default_factory=Usage)
    cost_usd: float | None = None


@dataclass(frozen=True, kw_only=True)
class Entry:
    """A row of the history."""

    id: str
    # Its own id or, for a member, that of its panel or review.
    job: str
    started: float
    workspace: str
    folder: str
    kind: str
    seat: Seat
    # The thread of the agent that asked.
    parent: str | None = None
    ending: Ending | None = None

    @property
    def is_member(self) -> bool:
        return self.job != self.id


@dataclass(frozen=True, kw_only=True)
class Scope:
    """Which rows are meant. None stands for any."""

    workspace: Path | None = None
    kind: str | None = None

    def condition(self) -> tuple[str, list[object]]:
        terms = ["1"]
        values: list[object] = []
        if self.workspace:
            terms.append("workspace = ?")
            values.append(os.fsencode(self.workspace))
        if self.kind:
            terms.append("kind = ?")
            values.append(self.kind)
        return " AND ".join(terms), values


@dataclass(frozen=True)
class Totals:
    """The sums over several rows."""

    consultations: int
    completed: int
    retries: int
    input: int
    output: int
    duration_ms: int


def add(db: Connection, entry: Entry) -> None:
    db.execute(
        """
        INSERT OR IGNORE INTO consultations
            (id, job, started, workspace, folder, kind, tier, seat, parent)
        VALUES (:id, :job, :started, :workspace, :folder, :kind, :tier, :seat, :parent)
        """,
        {
            **plain.dump(entry),
            "workspace": os.fsencode(entry.workspace),
            "folder": os.fsencode(entry.folder),
            "tier": entry.seat.name,
            "seat": json.dumps(plain.dump(entry.seat)),
        },
    )


def end(db: Connection, identifier: str, ending: Ending) -> bool:
    """Record how it ended, unless that has been done. Returns whether it had not."""
    ended = db.execute(
        """
        UPDATE consultations SET outcome = :outcome, error = :error, thread_id = :thread_id,
            state = :state, fingerprint = :fingerprint, duration_ms = :duration_ms,
            retries = :retries, input = :input, cached_input = :cached_input, output = :output,
            reasoning = :reasoning, cost_usd = :cost_usd
        WHERE id = :id AND outcome IS NULL
        """,
        {
            **plain.dump(ending),
            **plain.dump(ending.usage),
            "state": json.dumps(ending.state),
            "id": identifier,
        },
    )
    # A whole costs only what its members do, and they are counted themselves.
    if ended.rowcount and not members(db, identifier):
        _add_to_totals(db, identifier)
    return ended.rowcount > 0


def find(db: Connection, prefix: str) -> Entry:
    """The one consultation whose id begins so."""
    wanted = prefix.strip().lower()
    found = []
    if wanted and wanted.isascii():
        found = select(db, "id >= ? AND id < ? LIMIT 2", wanted, wanted + "~")
    if len(found) > 1:
        raise AdvisorError("usage", f"Several ids begin with {wanted}.", "Give more of the id.")
    if not found:
        message = f"No consultation's id begins with {prefix[:60]!r}."
        raise AdvisorError("not_found", message, "`history` lists the ids.")
    return found[0]


def members(db: Connection, whole: str) -> list[Entry]:
    return select(db, "job = ? AND id != job ORDER BY number", whole)


def running(db: Connection) -> list[Entry]:
    return select(db, "outcome IS NULL")


def latest(db: Connection, scope: Scope) -> Entry | None:
    """The latest that is no member of another."""
    where, values = scope.condition()
    found = select(db, f"{where} AND job = id ORDER BY number DESC LIMIT 1", *values)
    return found[0] if found else None


def recent(
    db: Connection,
    scope: Scope,
    *,
    most: int,
    since: float | None,
    matches: Callable[[str | None, str], bool] | None,
) -> list[Entry]:
    """Newest first. `matches` is asked about each stored question and envelope."""
    where, values = scope.condition()
    if since is not None:
        where += " AND started >= ?"
        values.append(since)
    if matches:
        db.create_function("matches", 2, matches)
        where += " AND (SELECT matches(question, envelope) FROM texts WHERE id = consultations.id)"
    return select(db, f"{where} ORDER BY number DESC LIMIT ?", *values, most)


def in_thread(db: Connection, thread_id: str) -> list[Entry]:
    """A consultation and its follow-ups, as far as they completed, oldest first."""
    return select(db, "thread_id = ? AND outcome = 'accepted' ORDER BY number", thread_id)


def asked_by(db: Connection, parent: str) -> list[Entry]:
    """What an agent's thread has had answered, oldest first."""
    return select(db, "parent = ? AND outcome = 'accepted' ORDER BY number", parent)


def totals(db: Connection, scope: Scope) -> dict[str, Totals]:
    """For each tier."""
    where, values = scope.condition()
    rows = db.execute(
        f"""
        SELECT tier, SUM(consultations) AS consultations, SUM(completed) AS completed,
            SUM(retries) AS retries, SUM(input) AS input, SUM(output) AS output,
            SUM(duration_ms) AS duration_ms
        FROM totals WHERE {where} GROUP BY tier
        """,
        values,
    )
    return {row["tier"]: plain.load(Totals, dict(row)) for row in rows}


def clear(db: Connection, scope: Scope) -> int:
    """Running jobs stay, and so does today's count against the limits."""
    where, values = scope.condition()
    db.execute(f"DELETE FROM totals WHERE {where}", values)
    running_jobs = "SELECT job FROM consultations WHERE outcome IS NULL"
    deleted = db.execute(
        f"DELETE FROM consultations WHERE {where} AND job NOT IN ({running_jobs})", values
    )
    return deleted.rowcount


def select(db: Connection, where: str, *values: object) -> list[Entry]:
    rows = db.execute(f"SELECT * FROM consultations WHERE {where}", values)
    return [_entry(row) for row in rows]


def _add_to_totals(db: Connection, identifier: str) -> None:
    """Totals are kept as we go, so that history never scans."""
    db.execute(
        """
        INSERT INTO totals
        SELECT workspace, kind, tier, 1, outcome = 'accepted', retries, input, output, duration_ms
        FROM consultations WHERE id = ?
        ON CONFLICT (workspace, kind, tier) DO UPDATE SET
            consultations = consultations + 1,
            completed = completed + excluded.completed,
            retries = retries + excluded.retries,
            input = input + excluded.input,
            output = output + excluded.output,
            duration_ms = duration_ms + excluded.duration_ms
        """,
        (identifier,),
    )


def _entry(row: Row) -> Entry:
    return Entry(
        id=row["id"],
        job=row["job"],
        started=row["started"],
        workspace=os.fsdecode(row["workspace"]),
        folder=os.fsdecode(row["folder"]),
        kind=row["kind"],
        seat=plain.load(Seat, json.loads(row["seat"])),
        parent=row["parent"],
        ending=_ending(row) if row["outcome"] else None,
    )


def _ending(row: Row) -> Ending:
    return Ending(
        outcome=row["outcome"],
        error=row["error"],
        thread_id=row["thread_id"],
        state=json.loads(row["state"]),
        fingerprint=row["fingerprint"],
        duration_ms=row["duration_ms"],
        retries=row["retries"],
        usage=plain.load(Usage, dict(row)),
        cost_usd=row["cost_usd"],
    )
