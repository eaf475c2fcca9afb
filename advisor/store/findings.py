"""The findings that are open or dismissed on each branch, from one review to the next."""

import json
import os
import time
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection, Row
from typing import NamedTuple

from advisor.core import plain
from advisor.core.records import Severity


@dataclass(frozen=True, kw_only=True)
class Anchor:
    """The code that a finding is about, as hashes: it can be recognised, but not read."""

    line: int
    # One for each line that was quoted.
    lines: list[str]
    # The name of the definition that holds it, and the lines above and below it.
    owner: str = ""
    neighbours: str = ""
    # The finding is about lines that the change took out.
    is_removed: bool = False


@dataclass(frozen=True, kw_only=True)
class Remembered:
    """A finding, as a later review recalls it."""

    id: str
    file: str
    severity: Severity
    anchor: Anchor
    is_verified: bool
    # If it reports a secret, which the advisor never saw: a hash that tells it from another.
    secret: str | None = None
    # The revision that the change was compared with.
    base: str | None = None
    # The finding and the reason are None where `keep_text` does not let them be kept.
    finding: str | None = None
    is_dismissed: bool = False
    reason: str | None = None


class Branch(NamedTuple):
    workspace: Path
    name: str

    @property
    def key(self) -> tuple[bytes, bytes]:
        return os.fsencode(self.workspace), os.fsencode(self.name)


def on(db: Connection, branch: Branch) -> list[Remembered]:
    """The latest first."""
    expire(db)
    rows = db.execute(
        "SELECT * FROM findings WHERE workspace = ? AND branch = ? ORDER BY seen DESC, rowid",
        branch.key,
    )
    return [_remembered(row) for row in rows]


def keep(db: Connection, branch: Branch, found: Remembered, expires: float | None) -> None:
    """Only a person dismisses, and may have done so while the review ran, so that is left alone."""
    facts = plain.dump(found)
    for column in ("id", "finding", "is_dismissed", "reason"):
        del facts[column]
    db.execute(
        """
        INSERT INTO findings (workspace, branch, id, seen, expires, facts, finding)
        VALUES (?, ?, ?, ?, ?, ?, ?)
        ON CONFLICT (workspace, branch, id) DO UPDATE SET seen = excluded.seen,
            expires = excluded.expires, facts = excluded.facts, finding = excluded.finding
        """,
        (*branch.key, found.id, time.time(), expires, json.dumps(facts), found.finding),
    )


def forget(db: Connection, branch: Branch, ids: Iterable[str]) -> None:
    db.executemany(
        "DELETE FROM findings WHERE workspace = ? AND branch = ? AND id = ? AND NOT is_dismissed",
        [(*branch.key, identifier) for identifier in ids],
    )


def branches(db: Connection, workspace: Path) -> list[Branch]:
    """Those that have findings, the latest reviewed first."""
    rows = db.execute(
        "SELECT branch FROM findings WHERE workspace = ? GROUP BY branch ORDER BY MAX(seen) DESC",
        (os.fsencode(workspace),),
    )
    return [Branch(workspace, os.fsdecode(name)) for (name,) in rows]


def mark(db: Connection, branch: Branch, found: Remembered, expires: float | None) -> None:
    """Store whether it is dismissed, and why."""
    db.execute(
        """
        UPDATE findings SET is_dismissed = ?, reason = ?, expires = ?
        WHERE workspace = ? AND branch = ? AND id = ?
        """,
        (found.is_dismissed, found.reason, expires, *branch.key, found.id),
    )


def expire(db: Connection) -> None:
    """A dismissal outlasts its words."""
    now = (time.time(),)
    db.execute("DELETE FROM findings WHERE expires < ? AND NOT is_dismissed", now)
    db.execute(
        "UPDATE findings SET finding = NULL, reason = NULL, expires = NULL WHERE expires < ?", now
    )


def clear(db: Connection, workspace: Path | None) -> None:
    """None stands for every workspace."""
    if workspace:
        db.execute("DELETE FROM findings WHERE workspace = ?", (os.fsencode(workspace),))
    else:
        db.execute("DELETE FROM findings")


def _remembered(row: Row) -> Remembered:
    columns = {name: row[name] for name in ("id", "finding", "reason")}
    is_dismissed = bool(row["is_dismissed"])
    return plain.load(
        Remembered, {**json.loads(row["facts"]), **columns, "is_dismissed": is_dismissed}
    )
