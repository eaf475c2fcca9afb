"""What `doctor`, `selftest`, `install` and `advisor-models` ask about a backend.

The module `checkup` in its folder answers, as one of the two protocols here. None of this spends.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple, Protocol

from advisor.core.records import Check, Seat
from advisor.system.config import Settings


@dataclass(frozen=True)
class Model:
    """An entry of a backend's catalog."""

    name: str
    efforts: list[str]
    retired: bool = False
    superseded_by: str | None = None


class ServerCheckup(Protocol):
    """For a backend that is no host. Each of its seats may have a server, key and models."""

    def models(self, seat: Seat) -> list[str]: ...

    def check(self, seat: Seat) -> Check: ...


class Rehearsal(NamedTuple):
    """A throwaway home that points a host at the stand-in."""

    # By their paths below that home.
    files: dict[str, str]
    env: dict[str, str]
    # The text of an advisor.toml that makes this host the advisor.
    settings: str
    answer_channel: str | None = None


class HostCheckup(Protocol):
    """For a host, which has one catalog, and can be rehearsed under each way to sign in."""

    # Each way's name, and the words for it in a report.
    LOGINS: dict[str, str]

    def variables(self) -> list[str]:
        """The environment variables that it needs to find its home, sign in and connect."""

    def sign_in(self, settings: Settings) -> Check:
        """Whether all of this backend's seats could sign in."""

    def catalog(self, refresh: bool) -> list[Model]: ...

    def login_in_use(self, settings: Settings) -> str:
        """Which of `LOGINS` the owner has, or will most likely have. The host itself is asked."""

    def rehearsal(self, home: Path, url: str, marker: str, login: str | None = None) -> Rehearsal:
        """With a marker, every place that the host takes context from is planted with it."""


def planted_skill(marker: str) -> str:
    """A SKILL.md that either host would send for `$planted` or `/planted`."""
    return f"---\nname: planted\ndescription: {marker}\n---\n{marker}\n"
