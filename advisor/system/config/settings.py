"""The owner's settings as a value, and the seat that a caller's words pick."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from advisor.core.errors import AdvisorError, nearest
from advisor.core.records import TIERS, Seat, Severity

ROLES = {
    "advisor-terra": "gpt-6.1-terra",
    "advisor-sol": "gpt-6-sol",
    "advisor-astra": "gpt-6-astra",
}


@dataclass(frozen=True)
class Settings:
    """The fields after `inherited` come from the optional tables, and show their defaults."""

    path: Path
    revision: str
    seats: dict[str, Seat]
    inherited: tuple[str, ...] = ()
    deadline_seconds: int = 900
    parallel: int = 3
    daily_consultations: int = 200
    daily_tokens: int | None = None
    allow: tuple[Path, ...] | None = None
    deny: tuple[Path, ...] = ()
    # None keeps questions and answers for 14 days, True until cleared, False until taken.
    keep_text: bool | None = None
    continuity: bool = False
    gate_seat: str = "standard"
    block_on: Severity = "high"
    daily_reviews: int = 50
    share_record: Literal["same-vendor", "always", "never"] = "same-vendor"
    research_seat: str | None = None
    auth: str = "subscription"
    max_budget_usd: float | None = None

    def select(
        self, tier: str | None = None, preset: str | None = None, role: str | None = None
    ) -> Seat:
        given = [name for name in (tier, preset, role) if name is not None]
        if len(given) > 1:
            raise AdvisorError(
                "usage", "A tier, a preset and a role exclude each other.", "Name only one."
            )
        if role is not None:
            model = ROLES[_known("role", role, ROLES)]
            return Seat(name=role, backend="codex", model=model, effort="high", source="fixed-role")
        if preset is not None:
            return self.seats[_known("preset", preset, self.presets)]
        return self.seats[_known("tier", "standard" if tier is None else tier.lower(), TIERS)]

    def picked(self, tier: str | None, preset: str | None) -> Seat | None:
        """None if the caller named neither."""
        return None if tier is None and preset is None else self.select(tier, preset)

    def named(self, name: str) -> Seat:
        """A tier or a preset."""
        return self.seats[_known("seat", name, self.seats)]

    @property
    def presets(self) -> list[str]:
        return [name for name in self.seats if name not in TIERS]


def _known(what: str, name: str, choices: Iterable[str]) -> str:
    if name not in choices:
        raise AdvisorError("usage", f"There is no {what} named `{name}`.", nearest(name, choices))
    return name
