"""The day's limits on runs and tokens."""

import time
from typing import NamedTuple

from advisor.core.errors import AdvisorError
from advisor.core.text import count
from advisor.store.spending import Spent
from advisor.system.config import Settings


class Allowance(NamedTuple):
    name: str
    # The key in advisor.toml that sets `most_runs`.
    setting: str
    most_runs: int
    most_tokens: int | None
    # Whether the other allowances' tokens count against this one too.
    counts_all_tokens: bool = False

    def tokens_used(self, today: dict[str, Spent]) -> int:
        if self.counts_all_tokens:
            return sum(spent.tokens for spent in today.values())
        return today.get(self.name, Spent()).tokens

    def runs_used(self, today: dict[str, Spent]) -> int:
        return today.get(self.name, Spent()).runs

    def check_runs(self, today: dict[str, Spent], wanted: int) -> None:
        used = self.runs_used(today)
        if used + wanted > self.most_runs:
            why = f"{used:,} used today, and this takes {count(wanted, 'run')}"
            raise _reached(self.setting, self.most_runs, why)

    def check_tokens(self, today: dict[str, Spent]) -> None:
        used = self.tokens_used(today)
        if self.most_tokens and used >= self.most_tokens:
            raise _reached("limits.daily_tokens", self.most_tokens, f"{used:,} used today")


def for_consultations(settings: Settings) -> Allowance:
    """For what a person or an agent asks for."""
    return Allowance(
        name="consultations",
        setting="limits.daily_consultations",
        most_runs=settings.daily_consultations,
        most_tokens=settings.daily_tokens,
    )


def _reached(setting: str, most: int, why: str) -> AdvisorError:
    now = time.localtime()
    midnight = time.mktime((now.tm_year, now.tm_mon, now.tm_mday + 1, 0, 0, 0, 0, 0, -1))
    lifts = time.strftime("%Y-%m-%d %H:%M %Z", time.localtime(midnight))
    _, _, key = setting.partition(".")
    return AdvisorError(
        "limit_reached",
        f"{setting} = {most} is reached: {why}. It lifts at {lifts}.",
        "Wait until then. The owner can raise it in advisor.toml.",
        key,
    )
