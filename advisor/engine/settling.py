"""Open the store with its loose ends tied up, so that every reader sees the same past."""

from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from advisor.engine import job
from advisor.store import answers, consultations, database, deposits, findings, turns

DIED = "worker_died"


@contextmanager
def settled_store() -> Iterator[Connection]:
    with database.transaction() as db:
        # A job deposits its answer before it lets go of its lease, so the dead are found first.
        dead = [entry for entry in consultations.running(db) if not job.is_alive(entry.job)]
        waiting = deposits.waiting()
        for deposit in waiting:
            deposits.put(db, deposit)
        for entry in dead:
            consultations.end(db, entry.id, consultations.Ending(outcome="failed", error=DIED))
            if answers.get(db, entry.id) is None:
                turns.forget(db, entry.id)
        answers.expire(db)
        findings.expire(db)
        # What has been settled stands, even if the reader then fails.
        db.execute("COMMIT")
        for deposit in waiting:
            deposits.discard(deposit.entry.id)
        db.execute("BEGIN IMMEDIATE")
        yield db
