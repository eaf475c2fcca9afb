"""Where Codex and Claude Code are on this machine, which both backends and roots must know."""

from pathlib import Path
from typing import Protocol

from advisor.hosts import claude, codex


class Host(Protocol):
    TITLE: str

    def program(self) -> str:
        """The host's program, or `host_not_found`."""

    def home(self) -> Path: ...

    def transcripts(self, thread_id: str, sessions: Path | None = None) -> list[Path]:
        """Every transcript that this host has of the thread."""


_HOSTS: dict[str, Host] = {"codex": codex, "claude": claude}


def get(name: str) -> Host:
    return _HOSTS[name]
