"""The history of a parent thread, whichever host it runs in."""

from collections.abc import Callable
from pathlib import Path
from typing import Protocol

from advisor import hosts
from advisor.core.records import Parent, Seat
from advisor.hosts import traces
from advisor.roots.claude import record as claude
from advisor.roots.codex import record as codex
from advisor.roots.events import History


class Reader(Protocol):
    def thread(self, transcript: Path) -> History: ...

    def latest_turn(self, transcript: Path) -> History: ...

    def provider_of(self, seat: Seat | None) -> str:
        """Who serves a seat on this host, named as in a history. With no seat, a usual root."""


READERS: dict[str, Reader] = {"codex": codex, "claude": claude}


def of_thread(parent: Parent) -> History | None:
    """None if the host keeps no transcript that can be read."""
    return _read(parent, lambda reader, path: reader.thread(path))


def of_turn(parent: Parent) -> History | None:
    return _read(parent, lambda reader, path: reader.latest_turn(path))


def _read(parent: Parent, read: Callable[[Reader, Path], History]) -> History | None:
    if parent.host not in READERS or not (path := _transcript(parent)):
        return None
    try:
        return read(READERS[parent.host], path) if path.is_file() else None
    except OSError:
        return None


def _transcript(parent: Parent) -> Path | None:
    if parent.transcript:
        return Path(parent.transcript)
    if not parent.thread_id or not traces.is_thread_id(parent.thread_id):
        return None
    found = hosts.get(parent.host).transcripts(parent.thread_id)
    return found[0] if len(found) == 1 else None
