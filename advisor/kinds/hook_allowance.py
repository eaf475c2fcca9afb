"""The day's limits that the gate and the review of plans share."""

from advisor.engine.allowances import Allowance
from advisor.system.config import Settings


def for_hooks(settings: Settings) -> Allowance:
    """For what runs unasked. It yields to consultations, and never the other way round."""
    return Allowance(
        name="gate",
        setting="gate.daily_reviews",
        most_runs=settings.daily_reviews,
        most_tokens=settings.daily_tokens,
        counts_all_tokens=True,
    )
