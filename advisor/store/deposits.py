"""Put a finished consultation into the store, now or as soon as the store can take it.

While the store is locked, full or damaged, a deposit waits in a private file of its own.
"""

import json
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from sqlite3 import Connection

from advisor.core import plain
from advisor.store import answers, consultations, spending
from advisor.system import leases, paths

_WAITING = "unstored"


@dataclass(frozen=True, kw_only=True)
class Deposit:
    """All that is stored when a consultation ends."""

    entry: consultations.Entry
    ending: consultations.Ending
    # None once its text has had to go.
    kept: answers.Kept | None
    # What could not be counted against the limits at the time.
    charges: tuple[spending.Charge, ...] = ()


def put(db: Connection, deposit: Deposit) -> None:
    consultations.add(db, deposit.entry)
    if consultations.end(db, deposit.entry.id, deposit.ending):
        for charge in deposit.charges:
            spending.add(db, charge)
    if deposit.kept:
        answers.keep(db, deposit.entry.id, deposit.kept)


def put_aside(deposit: Deposit) -> None:
    """Beside the store or, if that disk is full, in the spare folder."""
    data = _encoded(deposit)
    name = f"{deposit.entry.id}.json"
    try:
        paths.replace_file(paths.private_folder(paths.home() / _WAITING) / name, data)
    except OSError:
        paths.replace_file(paths.private_folder(leases.make_spare() / _WAITING) / name, data)


def waiting() -> list[Deposit]:
    """Oldest first, with members ahead of their whole. Those that have expired are deleted."""
    found = []
    for file in _files():
        # Another process may be moving it into the store.
        with suppress(FileNotFoundError):
            deposit = _read(file)
            if deposit.kept and deposit.kept.expires and deposit.kept.expires < time.time():
                file.unlink()
            else:
                found.append(deposit)
    return sorted(found, key=lambda one: (not one.entry.is_member, one.entry.started))


def discard(identifier: str) -> None:
    for file in _files():
        if file.stem == identifier:
            file.unlink(missing_ok=True)


def forget_text(identifier: str) -> None:
    """How it ended and what it cost must still reach the store."""
    for file in _files():
        if file.stem == identifier:
            with suppress(FileNotFoundError):
                paths.replace_file(file, _encoded(replace(_read(file), kept=None)))


def _encoded(deposit: Deposit) -> bytes:
    return json.dumps(plain.dump(deposit)).encode()


def _read(file: Path) -> Deposit:
    return plain.load(Deposit, json.loads(file.read_bytes()))


def _files() -> list[Path]:
    folders = [paths.home()]
    with suppress(OSError):
        folders.append(leases.ours(leases.spare()))
    return [file for folder in folders for file in (folder / _WAITING).glob("*.json")]
