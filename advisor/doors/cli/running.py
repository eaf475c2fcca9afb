"""Run a plan in the way that the shared options ask for, and show how it ended."""

from __future__ import annotations

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, NoReturn

from advisor.core.errors import as_advisor_error
from advisor.core.records import Progress
from advisor.doors import output
from advisor.doors.cli import base
from advisor.engine import consult, envelope
from advisor.engine.plan import Plan
from advisor.system import signals

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope


def run(
    plan: Plan, given: dict[str, Any], conclude: Callable[[Envelope], int] = lambda _report: 0
) -> NoReturn:
    """`conclude` may act on the result, and gives the exit status of a completed one."""
    if given.get("dry_run"):
        if given["as_json"]:
            output.finish(consult.dry_run(plan), 0)
        from advisor.doors.cli import views

        views.dry_run(consult.dry_run(plan))
        sys.exit(0)
    stop = signals.defer()
    if given.get("background"):
        from advisor.workflows import background

        show(background.start(plan), given["as_json"])
    with progress() as told:
        report = consult.consult(plan, told, stop)
    try:
        status = conclude(report)
    except OSError as error:
        # The answer has been paid for, so it is still shown.
        base.complain(envelope.describe(as_advisor_error(error)))
        status = 1
    show(report, given["as_json"], status)


def show(report: Envelope, as_json: bool, status: int = 0) -> NoReturn:
    status = envelope.exit_status(report) or status
    output.warn(report.get("warnings", ()))
    if as_json:
        output.finish(report, status)
    if report["error"]:
        base.complain(report["error"])
    else:
        from advisor.doors.cli import views

        views.result(report)
    sys.exit(status)


@contextmanager
def progress() -> Iterator[Progress]:
    if not os.isatty(2):
        yield output.progress
        return
    from advisor.doors.cli import terminal

    with terminal.live_progress() as live:
        yield live
