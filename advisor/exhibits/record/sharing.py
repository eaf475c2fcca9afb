"""Who may see a root's record: `[record] share`."""

from advisor.core.records import TIERS, Seat
from advisor.roots.history import READERS
from advisor.system import config
from advisor.system.config import Settings


def objection(settings: Settings, seat: Seat, host: str, provider: str | None) -> str | None:
    """Why this seat may not see the record of a root on that host and provider, and the remedy."""
    if settings.share_record == "never":
        return (
            'The record was withheld, as [record] share is "never". To allow it, set '
            f'share = "same-vendor" or "always" in {config.owner_file()}.'
        )
    if settings.share_record == "always" or _is_same_vendor(seat, host, provider):
        return None
    return (
        f"The record was withheld: the seat `{seat.name}` is not on the provider that the agent "
        f"used. {_remedy()}"
    )


def warning(settings: Settings, host: str) -> str | None:
    """For `install` and `doctor`: whether the seats keep the record of this host's roots back."""
    if settings.share_record != "same-vendor":
        return None
    usual = READERS[host].provider_of(None)
    names = dict.fromkeys((*TIERS, settings.gate_seat))
    others = [name for name in names if not _is_same_vendor(settings.named(name), host, usual)]
    if not others:
        return None
    listed = ", ".join(f"`{name}`" for name in others)
    return (
        f"The record of what the agent did will be withheld from {listed}, on another provider "
        f"than the agent's, so `done` sees only the claim and the change there. {_remedy()}"
    )


def _is_same_vendor(seat: Seat, host: str, provider: str | None) -> bool:
    return seat.backend == host and READERS[host].provider_of(seat) == provider


def _remedy() -> str:
    return f'To allow it, set share = "always" under [record] in {config.owner_file()}.'
