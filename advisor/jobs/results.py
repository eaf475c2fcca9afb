"""Fetch an answer from the store, note that it was taken, or stop its job."""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple, cast

from advisor.core.errors import AdvisorError, Code
from advisor.engine import job, settling
from advisor.engine.envelope import Envelope, Failure, Selection
from advisor.store import answers, consultations, database, deposits
from advisor.store.consultations import Ending, Entry, Scope
from advisor.system import config, process

DIED = Failure(
    code="internal",
    detail=settling.DIED,
    message="The process that ran this consultation died before it ended.",
    hint="Start it again.",
)
_CANCEL_WAIT_SECONDS = 10


class Exchange(NamedTuple):
    """A stored question, if it was kept, and its answer."""

    question: str | None
    envelope: Envelope
    started: float


@dataclass(frozen=True)
class Story:
    """A consultation and the follow-ups after it."""

    first: Exchange
    follow_ups: list[Exchange] = field(default_factory=list)


def fetch(
    prefix: str | None, workspace: Path, wait: float = 0, watch: Callable[[], None] = lambda: None
) -> Envelope:
    """With no id, the workspace's latest. `watch` ends the waiting by raising."""
    try:
        entry = _entry(prefix, workspace)
        give_up = time.monotonic() + wait
        while job.is_alive(entry.job) and time.monotonic() < give_up:
            watch()
            time.sleep(process.TICK)
        return _stored(entry.id)
    except AdvisorError as error:
        if database.is_fault(error) and (aside := _latest_put_aside(prefix, workspace)):
            return aside
        raise


def cancel(prefix: str, workspace: Path) -> Envelope:
    entry = _entry(prefix, workspace)
    if entry.is_member:
        message = f"{entry.id} is one member of {entry.job}, and cannot be cancelled alone."
        raise AdvisorError("usage", message, f"Cancel {entry.job[:8]} to end them all.")
    job.ask_to_stop(entry.job)
    return fetch(entry.id, workspace, _CANCEL_WAIT_SECONDS)


def taken(envelope: Envelope) -> None:
    """The caller has the answer. Under `keep_text = false`, that is the end of our copy."""
    with suppress(AdvisorError, OSError):
        if envelope.status == "running" or config.load().keep_text is not False:
            return
        for one in (envelope, *envelope.members):
            deposits.forget_text(one.consultation_id)
        with database.transaction() as db:
            answers.forget(db, envelope.consultation_id)


def story(envelope: Envelope) -> Story:
    """As much of it as the store still has."""
    with suppress(AdvisorError), database.transaction() as db:
        entry = consultations.find(db, envelope.consultation_id)
        thread_id = entry.ending and entry.ending.thread_id
        in_thread = consultations.in_thread(db, thread_id) if thread_id else []
        follow_ups = []
        for later in in_thread:
            if later.started > entry.started and (kept := answers.get(db, later.id)):
                answer = Envelope.from_line(kept.envelope)
                follow_ups.append(Exchange(kept.question, answer, later.started))
        return Story(Exchange(answers.question(db, entry.id), envelope, entry.started), follow_ups)
    return Story(Exchange(None, envelope, time.time()))


def _entry(prefix: str | None, workspace: Path) -> Entry:
    with settling.settled_store() as db:
        if prefix is not None:
            return consultations.find(db, prefix)
        if latest := consultations.latest(db, Scope(workspace=workspace)):
            return latest
    message = f"There has been no consultation in {workspace}."
    raise AdvisorError("not_found", message, "Give an id from `history --all`.")


def _stored(identifier: str) -> Envelope:
    with settling.settled_store() as db:
        entry = consultations.find(db, identifier)
        kept = answers.get(db, entry.id) or answers.get(db, entry.job)
    if kept:
        whole = Envelope.from_line(kept.envelope)
        for envelope in (whole, *whole.members):
            if envelope.consultation_id == entry.id:
                return envelope
    blank = Envelope(consultation_id=entry.id, kind=entry.kind, selection=Selection.of(entry.seat))
    return blank.failed(_why_no_answer(entry.ending)) if entry.ending else blank


def _latest_put_aside(prefix: str | None, workspace: Path) -> Envelope | None:
    """Among the answers that wait for the store to work again."""
    for deposit in reversed(deposits.waiting()):
        if prefix:
            is_meant = deposit.entry.id.startswith(prefix.strip().lower())
        else:
            is_meant = deposit.entry.workspace == str(workspace)
        if is_meant:
            return Envelope.from_line(deposit.kept.envelope) if deposit.kept else None
    return None


def _why_no_answer(ending: Ending) -> Failure:
    if ending.error == settling.DIED:
        return DIED
    if ending.error:
        return Failure(
            code=cast(Code, ending.error),
            detail=None,
            message=f"This consultation ended with `{ending.error}`; its caller had the details.",
            hint="Start it again.",
        )
    return Failure(
        code="not_found",
        detail=None,
        message="The answer is no longer stored: it has expired, or was kept only until taken.",
        hint="Ask again with `follow-up`. history.keep_text says how long answers are kept.",
    )
