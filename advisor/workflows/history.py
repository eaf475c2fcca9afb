"""The past: what was asked of whom, at what cost."""

import time
from pathlib import Path
from sqlite3 import Connection

from advisor.core.errors import AdvisorError
from advisor.core.records import Json
from advisor.engine import job
from advisor.system import database, store

DIED = "worker_died"
SHOWN = 20


def report(workspace: Path | None, kind: str | None, most: int = SHOWN) -> Json:
    """The latest consultations, and totals over all of them. No workspace means every one."""
    with database.transaction() as db:
        settle(db)
        entries = store.recent(db, workspace, kind, most)
        return {
            "consultations": [_row(entry) for entry in entries],
            "totals": store.totals(db, workspace, kind),
        }


def clear(workspace: Path | None, kind: str | None) -> Json:
    with database.transaction() as db:
        settle(db)
        cleared = store.clear(db, workspace, kind)
    note = "The hosts' own transcripts still hold these threads, exhibits included."
    return {"cleared": cleared, "note": note}


def settle(db: Connection) -> None:
    """Fail what has no living worker. A worker records its end before it lets go of its lease."""
    store.expire(db)
    for entry in store.running(db):
        if not job.is_alive(entry.job):
            alone = not store.members(db, entry)
            store.end(db, entry.id, store.Ending("failed", DIED), counted=alone)


def find(db: Connection, prefix: str) -> store.Entry:
    wanted = prefix.strip().lower()
    found = store.with_prefix(db, wanted) if wanted and wanted.isascii() else []
    if len(found) > 1:
        raise AdvisorError("usage", f"Several ids begin with {wanted}.", "Give more of the id.")
    if not found:
        message = f"No consultation's id begins with {prefix[:60]!r}."
        raise AdvisorError("not_found", message, "`history` lists the ids.")
    return found[0]


def _row(entry: store.Entry) -> Json:
    ending = entry.ending or store.Ending("running")
    return {
        "consultation_id": entry.id,
        "part_of": None if entry.job == entry.id else entry.job,
        "started": time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(entry.started)),
        "workspace": str(entry.workspace),
        "kind": entry.kind,
        "tier": entry.seat.name,
        "model": entry.seat.model,
        "outcome": ending.outcome,
        "error": ending.error,
        "duration_ms": ending.duration_ms,
        "retries": ending.retries,
        "usage": vars(ending.usage),
        "cost_usd": ending.cost_usd,
    }
