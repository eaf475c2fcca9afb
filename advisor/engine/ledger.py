"""Admit a plan against the day's limits, and record how it ended."""

from __future__ import annotations

import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from advisor.core.errors import AdvisorError
from advisor.core.records import Json, Usage
from advisor.core.text import count, printable
from advisor.engine.plan import Plan
from advisor.system import database, store

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope

GATE = "gate"


def admit(plan: Plan) -> None:
    """Counting and admitting are one transaction, so the limits hold across processes."""
    allowance = _allowance(plan)
    runs = 1 if allowance == GATE else len(plan.members) or 1
    with database.transaction() as db:
        store.expire(db)
        _check(plan, runs, store.spent(db, _today()))
        store.spend(db, _today(), allowance, runs=runs)
        for one in (plan, *plan.members):
            place = (plan.workspace.root, plan.workspace.folder)
            entry = store.Entry(one.id, plan.id, time.time(), *place, plan.name, one.seat)
            store.add(db, entry._replace(fingerprint=one.fingerprint))


@contextmanager
def metered(plan: Plan, report: Envelope) -> Iterator[None]:
    """Count a turn's tokens while it has its slot, as those queued behind it are already admitted.

    A fault of the store is reported when the plan is admitted or recorded, not here.
    """
    before = _tokens(report)
    if plan.settings.daily_tokens and not report["attempts"]:
        spent = {}
        with suppress(AdvisorError), database.transaction() as db:
            spent = store.spent(db, _today())
        _check(plan, 0, spent)
    try:
        yield
    finally:
        with suppress(AdvisorError), database.transaction() as db:
            store.spend(db, _today(), _allowance(plan), tokens=_tokens(report) - before)


def record(plan: Plan, report: Envelope, state: Json | None) -> None:
    usage, attempts = Usage(**report["usage"]["totals"]), report["attempts"]
    proof = None if plan.members else report["runtime"]
    # Only a second rejection in a row is not followed by a retry.
    rejections = sum(bool(attempt["rejection"]) for attempt in attempts)
    ending = store.Ending(
        outcome=str(report["outcome"]),
        error=report["error"]["code"] if report["error"] else None,
        thread_id=proof["thread_id"] if proof else None,
        state=state,
        duration_ms=report["usage"]["total_duration_ms"],
        retries=rejections - sum(r["outcome"] == "retry_exhausted" for r in _threads(report)),
        usage=usage,
        cost_usd=report["usage"]["cost_usd"],
    )
    with database.transaction() as db:
        store.end(db, plan.id, ending, counted=not plan.members)
        if plan.settings.keep_text:
            # A file name in a review's question may hold bytes that SQLite cannot take as text.
            store.keep(db, plan.id, report, printable(plan.question))


def _tokens(report: Envelope) -> int:
    return report["usage"]["totals"]["input"] + report["usage"]["totals"]["output"]


def _threads(report: Envelope) -> list[Envelope]:
    return report.get("members", [report])


def _check(plan: Plan, runs: int, spent: dict[str, tuple[int, int]]) -> None:
    settings, allowance = plan.settings, _allowance(plan)
    used, tokens = spent.get(allowance, (0, 0))
    key, most = "limits.daily_consultations", settings.daily_consultations
    if allowance == GATE:
        # The gate yields to consultations, and never the other way round.
        key, most = "gate.daily_reviews", settings.daily_reviews
        tokens = sum(tokens for _, tokens in spent.values())
    if runs and used + runs > most:
        raise _reached(key, most, f"{used:,} used today, and this takes {count(runs, 'run')}")
    if settings.daily_tokens and tokens >= settings.daily_tokens:
        raise _reached("limits.daily_tokens", settings.daily_tokens, f"{tokens:,} used today")


def _reached(key: str, most: int, used: str) -> AdvisorError:
    now = time.localtime()
    midnight = time.mktime((now.tm_year, now.tm_mon, now.tm_mday + 1, 0, 0, 0, 0, 0, -1))
    lifts = time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(midnight))
    return AdvisorError(
        "limit_reached",
        f"{key} = {most} is reached: {used}. It lifts at {lifts}.",
        "Wait until then. The owner can raise it in advisor.toml.",
        key.partition(".")[2],
    )


def _allowance(plan: Plan) -> str:
    return GATE if plan.name == GATE else "consultations"


def _today() -> str:
    return time.strftime("%Y-%m-%d")
