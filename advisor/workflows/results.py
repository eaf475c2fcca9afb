"""Answers that nobody was there to take: keep them, fetch them, or stop waiting for them."""

from __future__ import annotations

import json
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, cast

from advisor.core.errors import AdvisorError
from advisor.engine import envelope, job
from advisor.system import database, leases, paths, process, store
from advisor.workflows import history

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope

_CANCEL_WAIT = 10


def keep(report: Envelope) -> None:
    """If the store has failed since the job began, the answer goes to the spare folder."""
    try:
        with database.transaction() as db:
            store.keep(db, str(report["consultation_id"]), report, None)
    except AdvisorError:
        file = leases.make_spare() / f"{report['consultation_id']}.json"
        paths.replace_file(file, json.dumps(report).encode())


def fetch(
    prefix: str | None,
    workspace: Path,
    wait: float = 0,
    watch: Callable[[], None] = lambda: None,
    delivered: Mapping[str, Envelope] | None = None,
) -> Envelope:
    """With no id, the workspace's latest. `delivered` are answers that the caller still holds."""
    if prefix and (rescued := _rescued(prefix)):
        return rescued
    entry, end = _entry(prefix, workspace), time.monotonic() + wait
    while (alive := job.is_alive(entry.job)) and time.monotonic() < end:
        watch()
        time.sleep(process.TICK)
    with database.transaction() as db:
        history.settle(db)
        entry = history.find(db, entry.id)
        kept = store.kept(db, entry.id) or store.kept(db, entry.job)
    whole = json.loads(kept) if kept else _rescued(entry.job) or (delivered or {}).get(entry.job)
    for report in [whole, *whole.get("members", ())] if whole else ():
        if report["consultation_id"] == entry.id:
            return report
    blank = envelope.running(entry.id, entry.kind, entry.seat)
    return blank if alive or not entry.ending else envelope.fail(blank, _why_not(entry.ending))


def cancel(prefix: str, workspace: Path) -> Envelope:
    entry = _entry(prefix, workspace)
    if entry.job != entry.id:
        message = f"{entry.id} is one member of {entry.job}, and cannot be cancelled alone."
        raise AdvisorError("usage", message, f"Cancel {entry.job[:8]} to end them all.")
    job.ask_to_stop(entry.job)
    return fetch(entry.id, workspace, _CANCEL_WAIT)


def died() -> AdvisorError:
    message = "The process that ran this consultation died before it ended."
    return AdvisorError("internal", message, "Start it again.", history.DIED)


def _entry(prefix: str | None, workspace: Path) -> store.Entry:
    with database.transaction() as db:
        entry = store.latest_job(db, workspace) if prefix is None else history.find(db, prefix)
    if entry is None:
        message = f"There has been no consultation in {workspace}."
        raise AdvisorError("not_found", message, "Give an id from `history --all`.")
    return entry


def _why_not(ending: store.Ending) -> AdvisorError:
    if ending.error == history.DIED:
        return died()
    if ending.error:
        message = f"This consultation ended with `{ending.error}`; its caller had the details."
        return AdvisorError(ending.error, message, "Start it again.")  # type: ignore[arg-type]
    return AdvisorError(
        "not_found",
        "The answer is not stored: it went to its caller, or it has expired.",
        "Ask again with `follow-up`. The owner can keep answers with history.keep_text.",
    )


def _rescued(prefix: str) -> Envelope | None:
    with suppress(OSError):
        for file in leases.ours(leases.spare()).glob("*.json"):
            if time.time() - file.stat().st_mtime > store.UNCLAIMED_SECONDS:
                file.unlink()
            elif len(prefix) >= 8 and file.stem.startswith(prefix):
                return cast("Envelope", json.loads(file.read_bytes()))
    return None
