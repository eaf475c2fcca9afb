"""Hand a plan to a worker that outlives its caller."""

from __future__ import annotations

import json
import math
import os
import pickle
import select
import subprocess
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, cast

from advisor.core.records import Progress
from advisor.engine import consult, envelope
from advisor.engine.plan import Plan
from advisor.system import paths, process
from advisor.workflows import results

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope


def start(plan: Plan) -> Envelope:
    """Returns at once. The worker keeps the answer for `result`."""
    _leave(_spawn(consult.admit(plan, store_needed=True)))
    return consult.opening(plan)


def attend(plan: Plan, patience: float, progress: Progress, gone: Callable[[], bool]) -> Envelope:
    """Wait for the worker. When patience ends or the caller is `gone`, leave it to carry on."""
    admitted = consult.admit(plan, store_needed=False)
    # Without a store, an id would be of no use to the caller.
    end = math.inf if admitted.unrecorded else time.monotonic() + patience
    worker, unread = _spawn(admitted), bytearray()
    assert worker.stdin and worker.stdout  # noqa: PT018
    try:
        while time.monotonic() < end and not gone():
            if not select.select([worker.stdout], [], [], process.TICK)[0]:
                continue
            if not (chunk := os.read(worker.stdout.fileno(), 1 << 20)):
                return envelope.fail(consult.opening(plan), results.died())
            unread += chunk
            *lines, unread = unread.split(b"\n") if b"\n" in chunk else [unread]
            for message in map(json.loads, lines):
                if isinstance(message, list):
                    progress(*message)
                elif not gone():
                    worker.stdin.write(b"taken")
                    return cast("Envelope", message)
        return consult.opening(plan)
    finally:
        _leave(worker)


def _spawn(admitted: consult.Admitted) -> subprocess.Popen[bytes]:
    """The worker inherits the lease, so there is no moment at which the job looks dead."""
    try:
        worker = subprocess.Popen(
            paths.python("advisor.workflows.worker"),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            pass_fds=[admitted.lease.descriptor],
            start_new_session=True,
        )
    finally:
        os.close(admitted.lease.descriptor)
    assert worker.stdin
    with suppress(BrokenPipeError):
        pickle.dump(admitted, worker.stdin)
        worker.stdin.flush()
    return worker


def _leave(worker: subprocess.Popen[bytes]) -> None:
    """Close the pipes and reap the first process, which exits as soon as it has forked."""
    with suppress(BrokenPipeError), worker:
        pass
