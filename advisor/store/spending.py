"""Runs and tokens, by local day and by allowance."""

import time
from dataclasses import dataclass
from sqlite3 import Connection
from typing import NamedTuple


class Spent(NamedTuple):
    runs: int = 0
    tokens: int = 0


@dataclass(frozen=True, kw_only=True)
class Charge:
    """What to add to a day's spending."""

    day: str
    allowance: str
    runs: int = 0
    tokens: int = 0


def today() -> str:
    return time.strftime("%Y-%m-%d")


def add(db: Connection, charge: Charge) -> None:
    db.execute(
        """
        INSERT INTO days (day, allowance, runs, tokens) VALUES (?, ?, ?, ?)
        ON CONFLICT (day, allowance)
        DO UPDATE SET runs = runs + excluded.runs, tokens = tokens + excluded.tokens
        """,
        (charge.day, charge.allowance, charge.runs, charge.tokens),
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
