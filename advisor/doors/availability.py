"""What the preflight tells an agent. Like the preflight, it needs only the standard library."""

from dataclasses import dataclass
from typing import Literal

from advisor.core.errors import as_advisor_error
from advisor.core.records import TIERS, Parent, Seat
from advisor.system.config import Settings


@dataclass(frozen=True, kw_only=True)
class Offer:
    model: str
    effort: str

    @classmethod
    def of(cls, seat: Seat) -> "Offer":
        return cls(model=seat.model, effort=seat.effort)


@dataclass(frozen=True, kw_only=True)
class Available:
    status: Literal["available"] = "available"
    host: str
    thread_id: str | None
    sandbox_policy_type: str
    tiers: dict[str, Offer]
    presets: dict[str, Offer]

    @classmethod
    def to(cls, parent: Parent, settings: Settings) -> "Available":
        return cls(
            host=parent.host,
            thread_id=parent.thread_id,
            sandbox_policy_type=parent.sandbox,
            tiers={name: Offer.of(settings.seats[name]) for name in TIERS},
            presets={name: Offer.of(settings.seats[name]) for name in settings.presets},
        )


@dataclass(frozen=True, kw_only=True)
class Unavailable:
    status: Literal["unavailable"] = "unavailable"
    reason_type: Literal["config_invalid", "parent_runtime_unavailable"]
    message: str

    @classmethod
    def because(cls, error: Exception) -> "Unavailable":
        named = as_advisor_error(error)
        message = f"{named.message} {named.hint}"
        if named.code == "config_invalid":
            return cls(reason_type="config_invalid", message=message)
        return cls(reason_type="parent_runtime_unavailable", message=message)
