"""Hand a request to a worker that outlives its caller."""

import json
import threading
import time
from dataclasses import replace

from advisor.core import plain
from advisor.core.records import Progress
from advisor.engine import job
from advisor.engine.envelope import Envelope
from advisor.jobs import messages, results, running
from advisor.jobs.messages import Begun, Finished, Progressed
from advisor.jobs.request import Request
from advisor.system import paths, process
from advisor.system.detached import Detached


def start(request: Request) -> Envelope:
    """Returns once the job is admitted or refused. `result` has the answer later."""
    return attend(replace(request, needs_store=True), patience=0)


def attend(
    request: Request,
    patience: float,
    progress: Progress = running.quietly,
    *,
    withdrawn: threading.Event | None = None,
    closed: threading.Event | None = None,
) -> Envelope:
    """Wait for the answer for `patience` seconds or until `closed`, then leave the worker to it.

    If the request is `withdrawn`, the job is stopped.
    """
    give_up = time.monotonic() + patience
    begun: Begun | None = None
    data = json.dumps(plain.dump(request)).encode()
    with Detached(paths.python("advisor.jobs.worker"), stdin=data) as worker:
        while True:
            if withdrawn and withdrawn.is_set():
                job.ask_to_stop(request.id)
            if begun and closed and closed.is_set():
                break
            if begun and begun.stored and time.monotonic() >= give_up:
                break
            try:
                lines = worker.lines(wait=process.TICK)
            except EOFError:
                return Envelope(consultation_id=request.id, kind=request.kind).failed(results.DIED)
            for message in map(messages.from_line, lines):
                match message:
                    case Progressed():
                        progress(message.who, message.what)
                    case Begun():
                        begun = message
                    case Finished():
                        return Envelope.from_line(message.envelope_line)
    return Envelope.from_line(begun.envelope_line)
