"""Open the store's SQLite file, and bring its schema up to date."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from advisor.core.errors import AdvisorError
from advisor.system import leases, paths

_UNAVAILABLE = "store_unavailable"

# Entry N takes the store from version N to N + 1. A released entry never changes.
MIGRATIONS = (
    """
    CREATE TABLE consultations (
        number INTEGER PRIMARY KEY,
        id TEXT NOT NULL UNIQUE,
        job TEXT NOT NULL,
        started REAL NOT NULL,
        workspace BLOB NOT NULL,
        folder BLOB NOT NULL,
        kind TEXT NOT NULL,
        tier TEXT NOT NULL,
        seat TEXT NOT NULL,
        fingerprint TEXT,
        outcome TEXT,
        error TEXT,
        thread_id TEXT,
        state TEXT,
        duration_ms INTEGER NOT NULL DEFAULT 0,
        retries INTEGER NOT NULL DEFAULT 0,
        input INTEGER NOT NULL DEFAULT 0,
        cached_input INTEGER NOT NULL DEFAULT 0,
        output INTEGER NOT NULL DEFAULT 0,
        reasoning INTEGER NOT NULL DEFAULT 0,
        cost_usd REAL
    );
    CREATE INDEX by_workspace ON consultations (workspace);
    CREATE INDEX by_kind ON consultations (kind);
    CREATE INDEX by_workspace_and_kind ON consultations (workspace, kind);
    CREATE INDEX by_thread ON consultations (thread_id);
    CREATE INDEX running ON consultations (job) WHERE outcome IS NULL;
    CREATE TABLE texts (
        id TEXT PRIMARY KEY REFERENCES consultations (id) ON DELETE CASCADE,
        expires REAL,
        question TEXT,
        envelope TEXT NOT NULL
    );
    CREATE INDEX by_expiry ON texts (expires);
    CREATE TABLE totals (
        workspace BLOB NOT NULL,
        kind TEXT NOT NULL,
        tier TEXT NOT NULL,
        consultations INTEGER NOT NULL,
        completed INTEGER NOT NULL,
        retries INTEGER NOT NULL,
        input INTEGER NOT NULL,
        output INTEGER NOT NULL,
        duration_ms INTEGER NOT NULL,
        PRIMARY KEY (workspace, kind, tier)
    );
    CREATE TABLE days (
        day TEXT NOT NULL,
        allowance TEXT NOT NULL,
        runs INTEGER NOT NULL,
        tokens INTEGER NOT NULL,
        PRIMARY KEY (day, allowance)
    );
    """,
)


def path() -> Path:
    return paths.home() / "store.sqlite3"


def is_fault(error: AdvisorError) -> bool:
    return error.detail == _UNAVAILABLE


@contextmanager
def transaction() -> Iterator[sqlite3.Connection]:
    """One write-locked transaction. Any fault of the file becomes one named error."""
    try:
        with closing(_connect()) as db:
            db.execute("BEGIN IMMEDIATE")
            yield db
            db.execute("COMMIT")
    except (sqlite3.Error, OSError) as error:
        raise _unavailable(
            f"cannot be used: {getattr(error, 'strerror', None) or error}",
            "Free some disk space or, if the file is damaged, move it away; it is left as it is.",
        ) from None


def _connect() -> sqlite3.Connection:
    file = path()
    # SQLite does not wait for its turn to switch to WAL, so first openings go one at a time.
    with leases.exclusive(paths.private_folder(file.parent)):
        if not file.exists():
            os.close(os.open(file, os.O_CREAT, 0o600))
        db = sqlite3.connect(file, timeout=15, isolation_level=None)
        try:
            _migrate(db)
        except BaseException:
            db.close()
            raise
    db.row_factory = sqlite3.Row
    db.executescript("PRAGMA synchronous=NORMAL; PRAGMA foreign_keys=ON; PRAGMA secure_delete=ON")
    return db


def _migrate(db: sqlite3.Connection) -> None:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > len(MIGRATIONS):
        raise _unavailable(
            f"is from a newer release (format {version}; this one reads {len(MIGRATIONS)})",
            "Upgrade codex-advisor; the file is left as it is.",
        )
    if version <= 0:
        if version or db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise sqlite3.DatabaseError("it is some other database")
        db.execute("PRAGMA journal_mode=WAL")
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version={number}; COMMIT")


def _unavailable(problem: str, hint: str) -> AdvisorError:
    return AdvisorError("internal", f"The store {path()} {problem}.", hint, _UNAVAILABLE)
