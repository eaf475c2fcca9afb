"""Open the store's SQLite file, and bring its schema up to date."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from advisor.core.errors import AdvisorError
from advisor.store.migrations import MIGRATIONS
from advisor.system import leases, paths

_UNAVAILABLE = "store_unavailable"
_LOCK_WAIT_SECONDS = 15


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
        if not paths.home_is_writable():
            raise _unavailable("is in a read-only folder", paths.MAKE_HOME_WRITABLE) from None
        raise _unavailable(
            f"cannot be used: {getattr(error, 'strerror', None) or error}",
            "Free some disk space or, if the file is damaged, move it away; it is left as it is.",
        ) from None


def _connect() -> sqlite3.Connection:
    file = path()
    # SQLite does not wait for its turn to switch to WAL, so first openings go one at a time.
    with leases.exclusive(paths.private_folder(file.parent)):
        if not file.exists():
            file.touch(mode=0o600)
        db = sqlite3.connect(file, timeout=_LOCK_WAIT_SECONDS, isolation_level=None)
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
        has_tables = db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if version < 0 or has_tables:
            raise sqlite3.DatabaseError("it is some other database")
        db.execute("PRAGMA journal_mode=WAL")
    for number, script in enumerate(MIGRATIONS[version:], version + 1):
        db.executescript(f"BEGIN IMMEDIATE; {script}; PRAGMA user_version={number}; COMMIT")


def _unavailable(problem: str, hint: str) -> AdvisorError:
    return AdvisorError("internal", f"The store {path()} {problem}.", hint, _UNAVAILABLE)
