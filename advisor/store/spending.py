"""Runs and tokens, by local day and by allowance."""

import time
from dataclasses import dataclass
from sqlite3 import Connection


@dataclass(frozen=True)
class Spent:
    runs: int = 0
    tokens: int = 0


def today() -> str:
    return time.strftime("%Y-%m-%d")


def add(db: Connection, allowance: str, spent: Spent) -> None:
    db.execute(
        """
        INSERT INTO days (day, allowance, runs, tokens) VALUES (?, ?, ?, ?)
        ON CONFLICT (day, allowance)
        DO UPDATE SET runs = runs + excluded.runs, tokens = tokens + excluded.tokens
        """,
        (today(), allowance, spent.runs, spent.tokens),
    )


def on(db: Connection, day: str) -> dict[str, Spent]:
    """For each allowance."""
    rows = db.execute("SELECT allowance, runs, tokens FROM days WHERE day = ?", (day,))
    return {allowance: Spent(runs, tokens) for allowance, runs, tokens in rows}


def days(db: Connection, since: str, most: int) -> list[str]:
    """The days on which anything was spent, newest first."""
    rows = db.execute(
        "SELECT DISTINCT day FROM days WHERE day >= ? ORDER BY day DESC LIMIT ?", (since, most)
    )
    return [day for (day,) in rows]
