"""What `doctor`, `selftest`, `install` and `advisor-models` ask about a backend."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from advisor.core.records import Check
from advisor.system.config import Settings


@dataclass(frozen=True)
class Model:
    name: str
    efforts: list[str]
    retired: bool = False
    superseded_by: str | None = None


@dataclass(frozen=True)
class Rehearsal:
    """A throwaway home that points a host at the stand-in: files by path, and an environment."""

    files: dict[str, str]
    env: dict[str, str]
    settings: str
    answer_channel: str | None = None


class Checkup(Protocol):
    """The module `checkup` in a backend's folder. None of this spends anything."""

    def variables(self) -> list[str]:
        """The environment variables that it needs to find its home, sign in and connect."""

    def sign_in(self, settings: Settings) -> Check: ...

    def catalog(self, refresh: bool) -> list[Model]: ...

    def rehearsal(self, home: Path, url: str, marker: str) -> Rehearsal:
        """With a marker, every place that the host takes context from is planted with it."""
