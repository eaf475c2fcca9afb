"""Questions and their envelopes: the one place where an answer is kept."""

import os
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from sqlite3 import Connection

KEPT_SECONDS = 14 * 24 * 3600


@dataclass(frozen=True, kw_only=True)
class Kept:
    """A consultation's text."""

    question: str | None
    # As JSON.
    envelope: str
    # None keeps it until the history is cleared.
    expires: float | None


def expiry(keep_text: bool | None) -> float | None:
    """When text that is stored now must go, under that setting."""
    return None if keep_text else time.time() + KEPT_SECONDS


def keep(db: Connection, identifier: str, kept: Kept) -> None:
    db.execute(
        """
        INSERT OR IGNORE INTO texts (id, expires, question, envelope)
        VALUES (:id, :expires, :question, :envelope)
        """,
        {**vars(kept), "id": identifier},
    )


def get(db: Connection, identifier: str) -> Kept | None:
    row = db.execute(
        "SELECT question, envelope, expires FROM texts WHERE id = ?", (identifier,)
    ).fetchone()
    return Kept(**row) if row else None


def question(db: Connection, identifier: str) -> str | None:
    row = db.execute("SELECT question FROM texts WHERE id = ?", (identifier,)).fetchone()
    return row["question"] if row else None


def recent(db: Connection, workspace: Path, most: int, but_for: Sequence[str]) -> list[Kept]:
    """Completed consultations whose question is known, newest first, but for those kinds."""
    kinds = ", ".join("?" for _ in but_for)
    rows = db.execute(
        f"""
        SELECT question, envelope, expires FROM consultations JOIN texts USING (id)
        WHERE workspace = ? AND question IS NOT NULL AND outcome = 'accepted' AND job = id
            AND kind NOT IN ({kinds})
        ORDER BY number DESC LIMIT ?
        """,
        (os.fsencode(workspace), *but_for, most),
    )
    return [Kept(**row) for row in rows]


def count(db: Connection) -> int:
    (number,) = db.execute("SELECT COUNT(*) FROM texts").fetchone()
    return int(number)


def forget(db: Connection, identifier: str) -> None:
    """An answer and its members', unless they were stored to stay until cleared."""
    db.execute(
        """
        DELETE FROM texts WHERE expires IS NOT NULL
        AND id IN (SELECT id FROM consultations WHERE id = :id OR job = :id)
        """,
        {"id": identifier},
    )


def expire(db: Connection) -> None:
    db.execute("DELETE FROM texts WHERE expires < ?", (time.time(),))
