"""Carry a request out in this process."""

import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any

from advisor.core import plain
from advisor.core.records import Progress
from advisor.engine import failures
from advisor.engine.envelope import Envelope
from advisor.engine.form import Answer
from advisor.engine.job import Job
from advisor.engine.ledger import Ledger
from advisor.engine.preview import Preview
from advisor.engine.report import Report
from advisor.engine.session import Session, Shared
from advisor.exhibits.workspace import Workspace
from advisor.jobs.request import Request
from advisor.kinds import registry
from advisor.system import config

# Told the envelope of a job that has been admitted, and whether the store knows of it.
OnBegin = Callable[[Envelope, bool], None]


def quietly(*_told: object) -> None:
    """For a caller who does not listen."""


def run(
    request: Request,
    progress: Progress = quietly,
    stop: threading.Event | None = None,
    on_begin: OnBegin = quietly,
) -> Envelope:
    """Whatever happens, the result is an envelope."""
    stop = stop or threading.Event()
    job = Job(request.id, progress=progress, stop=stop, time_limit=request.time_limit)
    try:
        session = _session(request, job, on_begin, dry_run=False)
        return session.conclude(_work(request)).envelope
    except Exception as error:
        refusal = Envelope(consultation_id=request.id, kind=request.kind)
        return refusal.failed(failures.describe(error))
    finally:
        job.end()


def preview(request: Request) -> Preview:
    job = Job(request.id, progress=quietly, stop=threading.Event(), time_limit=None)
    return _session(request, job, quietly, dry_run=True).preview(_work(request))


def _work(request: Request) -> Callable[[Session], Answer[Any]]:
    kind = registry.get(request.kind)
    arguments = plain.load(kind.arguments, plain.dump(request.arguments))
    return lambda session: kind.run(session, arguments)


def _session(request: Request, job: Job, on_begin: OnBegin, dry_run: bool) -> Session:
    settings = config.load()
    kind = registry.get(request.kind)
    workspace = Workspace.around(Path(request.folder), settings)
    if not kind.finds_workspace:
        workspace.admit()
    ledger = Ledger(kind.allowance(settings), request.needs_store)
    shared = Shared(
        job=job,
        ledger=ledger,
        parent=request.parent,
        dry_run=dry_run,
        on_begin=lambda envelope: on_begin(envelope, ledger.fault is None),
    )
    return Session(shared, Report(id=request.id, kind=request.kind), workspace, request.seat)
