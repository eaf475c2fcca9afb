"""The past: what was asked of whom, and at what cost."""

import json
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from sqlite3 import Connection

from advisor.core import text
from advisor.core.records import Usage
from advisor.engine import allowances, settling
from advisor.kinds import registry
from advisor.kinds.hook_allowance import for_hooks
from advisor.store import answers, consultations, findings, spending
from advisor.store.consultations import Ending, Entry, Scope, Totals
from advisor.system.config import Settings

SHOWN = 20
_LONGEST_ABOUT = 100


@dataclass(frozen=True, kw_only=True)
class Row:
    consultation_id: str
    part_of: str | None
    started: str
    # The start of its question, while that is kept.
    about: str | None
    workspace: str
    kind: str
    tier: str
    model: str
    outcome: str
    error: str | None
    duration_ms: int
    retries: int
    usage: Usage
    cost_usd: float | None


@dataclass(frozen=True)
class History:
    """The totals are for the whole scope, whatever was searched for."""

    consultations: list[Row]
    totals: dict[str, Totals]


@dataclass(frozen=True)
class Cleared:
    cleared: int
    note: str = "The hosts' own transcripts still hold these threads, exhibits included."


@dataclass(frozen=True, kw_only=True)
class Day:
    day: str
    runs: int
    tokens: int


@dataclass(frozen=True, kw_only=True)
class Limit:
    setting: str
    most: int
    left: int


@dataclass(frozen=True)
class Spending:
    days: list[Day]
    left_today: list[Limit]


def listing(
    scope: Scope, most: int = SHOWN, search: str | None = None, since: datetime | None = None
) -> History:
    """The latest consultations. Each word of `search` must be in the question or the answer."""
    words = (search or "").casefold().split()
    with settling.settled_store() as db:
        entries = consultations.recent(
            db,
            scope,
            most=most,
            since=since.timestamp() if since else None,
            matches=partial(_matches, words) if words else None,
        )
        return History([_row(db, entry) for entry in entries], consultations.totals(db, scope))


def clear(scope: Scope) -> Cleared:
    with settling.settled_store() as db:
        if scope.kind is None or registry.get(scope.kind).keeps_findings:
            findings.clear(db, scope.workspace)
        return Cleared(consultations.clear(db, scope))


def spent(settings: Settings, most: int = SHOWN, since: datetime | None = None) -> Spending:
    """Over every workspace, as the limits are."""
    first_day = since.astimezone().strftime("%Y-%m-%d") if since else ""
    with settling.settled_store() as db:
        by_day = {day: spending.on(db, day) for day in spending.days(db, first_day, most)}
        today = spending.on(db, spending.today())
    days = [
        Day(
            day=day,
            runs=sum(one.runs for one in by_allowance.values()),
            tokens=sum(one.tokens for one in by_allowance.values()),
        )
        for day, by_allowance in by_day.items()
    ]
    asked = allowances.for_consultations(settings)
    limits = [
        _limit(allowance.setting, allowance.most_runs, allowance.runs_used(today))
        for allowance in (asked, for_hooks(settings))
    ]
    if asked.most_tokens:
        limits.append(_limit("limits.daily_tokens", asked.most_tokens, asked.tokens_used(today)))
    return Spending(days, limits)


def headline(question: str, longest: int) -> str:
    """Its first paragraph, which for a note is the title."""
    return text.shortened(question.strip().partition("\n\n")[0], longest)


def _limit(setting: str, most: int, used: int) -> Limit:
    return Limit(setting=setting, most=most, left=max(0, most - used))


def _matches(words: list[str], question: str | None, envelope_line: str) -> bool:
    """The answer's own words count, and not the labels, such as RISKS, that every answer has."""
    envelope = json.loads(envelope_line)
    advice = [one["advice"] for one in (envelope, *envelope.get("members", ()))]
    said = "\n".join(_values([question, advice])).casefold()
    return all(word in said for word in words)


def _values(value: object) -> Iterator[str]:
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from _values(item)
    elif isinstance(value, str):
        yield value


def _row(db: Connection, entry: Entry) -> Row:
    ending = entry.ending or Ending(outcome="running")
    question = answers.question(db, entry.id)
    return Row(
        consultation_id=entry.id,
        part_of=entry.job if entry.is_member else None,
        started=time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(entry.started)),
        about=headline(question, _LONGEST_ABOUT) if question else None,
        workspace=entry.workspace,
        kind=entry.kind,
        tier=entry.seat.name,
        model=entry.seat.model,
        outcome=ending.outcome,
        error=ending.error,
        duration_ms=ending.duration_ms,
        retries=ending.retries,
        usage=ending.usage,
        cost_usd=ending.cost_usd,
    )
