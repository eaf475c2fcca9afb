"""The turns of the api backend's threads. A thread goes as soon as any of its answers does."""

from dataclasses import dataclass, replace
from sqlite3 import Connection

from advisor.core import text


@dataclass(frozen=True, kw_only=True)
class Turn:
    """One exchange in a thread that we keep ourselves."""

    thread_id: str
    number: int
    consultation_id: str
    model: str
    effort: str
    prompt: str
    # Both are None unless the answer was accepted.
    served_model: str | None = None
    answer: str | None = None


def put(db: Connection, turn: Turn) -> None:
    if turn.answer is not None:
        turn = replace(turn, answer=text.encodable(turn.answer))
    db.execute(
        """
        INSERT OR REPLACE INTO turns
        VALUES (:thread_id, :number, :consultation_id, :model, :effort, :prompt, :served_model,
            :answer)
        """,
        vars(turn),
    )


def of_thread(db: Connection, thread_id: str) -> list[Turn]:
    """All of them in order, or none if one is lacking."""
    rows = db.execute("SELECT * FROM turns WHERE thread_id = ? ORDER BY number", (thread_id,))
    turns = [Turn(**row) for row in rows]
    return turns if turns and turns[-1].number == len(turns) else []


def forget(db: Connection, consultation_id: str) -> None:
    """For a consultation that died, and so has no answer with which they would expire."""
    db.execute("DELETE FROM turns WHERE consultation_id = ?", (consultation_id,))
