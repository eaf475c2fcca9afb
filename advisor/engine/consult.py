"""Carry out a plan. Whatever happens, the result is an envelope."""

from __future__ import annotations

import math
import threading
import time
from contextlib import ExitStack
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from advisor.core.errors import AdvisorError
from advisor.core.records import Json, Progress
from advisor.engine import envelope, job, ledger, strict
from advisor.engine.plan import Group, Plan, Script
from advisor.engine.thread import Thread
from advisor.system import database, threads
from advisor.system.leases import Lease

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope


class Admitted(NamedTuple):
    """A plan that may run. `unrecorded` is why the store knows nothing of it, if so."""

    plan: Plan
    lease: Lease
    unrecorded: str | None = None


def consult(plan: Plan, progress: Progress, stop: threading.Event) -> Envelope:
    try:
        admitted = admit(plan, store_needed=False)
    except Exception as error:
        return envelope.fail(opening(plan), error)
    try:
        return carry_out(admitted, progress, stop)
    finally:
        admitted.lease.release()


def admit(plan: Plan, store_needed: bool) -> Admitted:
    """A caller who waits for the answer can do without the store."""
    lease = job.claim(plan.id)
    try:
        ledger.admit(plan)
    except BaseException as error:
        if isinstance(error, AdvisorError) and database.is_fault(error) and not store_needed:
            return Admitted(plan, lease, f"{error.message} Daily limits are not counted.")
        lease.release()
        raise
    return Admitted(plan, lease)


def carry_out(
    admitted: Admitted, progress: Progress, stop: threading.Event, most: float = math.inf
) -> Envelope:
    running = job.Job(admitted.lease, progress, stop, most)
    report = _carry_out(admitted.plan, running, recorded=not admitted.unrecorded)
    if admitted.unrecorded:
        report["warnings"] = [admitted.unrecorded]
    return report


def opening(plan: Plan) -> Envelope:
    """The envelope of a plan that has not ended."""
    report = envelope.running(plan.id, plan.name, plan.seat)
    envelope.add_exhibits(report, plan.exhibits)
    if plan.label:
        report["label"] = plan.label
    if plan.follows:
        report["follows"] = plan.follows
    if plan.digested:
        report["continuity"] = plan.digested
    return report


def dry_run(plan: Plan) -> Json:
    """Exactly what the wrapper would hand to each child."""
    requests = [
        {
            "label": one.label,
            "selection": envelope.selection(one.seat),
            "instructions": one.work.kind.instructions,
            "schema": strict.adapt(one.work.kind.schema).schema,
            "prompts": [one.work.prompt, *one.work.later],
        }
        for one in plan.members or [plan]
        if isinstance(one.work, Script)
    ]
    exhibits = opening(plan)["exhibits"]
    return {"dry_run": True, "kind": plan.name, "requests": requests, "exhibits": exhibits}


def _carry_out(plan: Plan, running: job.Job, recorded: bool) -> Envelope:
    report, started = opening(plan), time.monotonic()
    thread = Thread(plan, running, report)
    with ExitStack() as held:
        try:
            if plan.resume:
                name = f"thread-{plan.resume}"
                held.enter_context(running.holding([name], plan.label, "an earlier follow-up"))
            if isinstance(plan.work, Group):
                _gather(plan, plan.work, report, running, recorded)
            else:
                plan.work.conduct(thread, plan.work)
        except Exception as error:
            envelope.fail(report, error)
        report["usage"]["total_duration_ms"] = round((time.monotonic() - started) * 1000)
        try:
            if recorded:
                ledger.record(plan, report, thread.state)
        except AdvisorError as error:
            report["warnings"] = [f"{error.message} This consultation is not recorded."]
    if plan.label:
        running.progress(plan.label, report["status"])
    return report


def _gather(plan: Plan, group: Group, report: Envelope, running: job.Job, recorded: bool) -> None:
    """Each member has a thread of its own, and nothing passes between them."""
    running.progress("", f"starting {len(group.members)} runs")
    tasks = [threads.Task(partial(_carry_out, m, running, recorded)).start() for m in group.members]
    report["members"] = members = [task.result() for task in tasks]
    for member in members:
        envelope.add_cost(report, member["usage"]["cost_usd"])
        for attempt in member["attempts"]:
            envelope.add_attempt(report, attempt)
    errors = [error for member in members if (error := envelope.error_of(member))]
    stopped = [error for error in errors if error.code == "cancelled"]
    if stopped or len(errors) == len(members):
        raise (stopped or errors)[0]
    group.combine(plan, report)
