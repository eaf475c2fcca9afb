"""Identify the thread that asks, and tell it what it may ask for.

The preflight runs with nothing installed, so this needs only the standard library.
"""

import os
from pathlib import Path

from advisor import backends
from advisor.backends import failures, traces
from advisor.backends.contract import Backend
from advisor.core.errors import AdvisorError
from advisor.core.records import BACKENDS, TIERS, Json, Parent, Seat
from advisor.system.config import Settings


def declared(thread_id: str | None = None, sessions: Path | None = None) -> Parent | None:
    """The parent that the flag or the environment names. None means a person at a terminal."""
    hosts = BACKENDS
    if thread_id is None:
        named = ((host, os.environ.get(name)) for host, name in backends.PARENT_VARIABLES.items())
        if not (first := next((pair for pair in named if pair[1]), None)):
            return None
        hosts, thread_id = (first[0],), str(first[1])
    if not traces.is_thread_id(thread_id):
        raise failures.no_parent(repr(thread_id[:60]), "that is not a thread id")
    backend, found = transcripts(thread_id, sessions, hosts)
    if len(found) != 1:
        raise failures.no_parent(thread_id, f"it has {len(found) or 'no'} transcripts")
    try:
        return backend.parent(thread_id, found[0])
    except OSError as error:
        raise failures.no_parent(thread_id, f"its transcript: {error.strerror}") from None


def transcripts(
    thread_id: str, sessions: Path | None, hosts: tuple[str, ...] = BACKENDS
) -> tuple[Backend, list[Path]]:
    """The first host that knows the thread, and what it has of it."""
    for backend in map(backends.get, hosts):
        if found := backend.transcripts(thread_id, sessions):
            break
    return backend, found


def available(parent: Parent, settings: Settings) -> Json:
    return {
        "status": "available",
        "host": parent.host,
        "thread_id": parent.thread_id,
        "sandbox_policy_type": parent.sandbox,
        "tiers": {name: _pair(settings.seats[name]) for name in TIERS},
        "presets": {name: _pair(settings.seats[name]) for name in settings.presets},
    }


def unavailable(error: AdvisorError) -> Json:
    reason = "config_invalid" if error.code == "config_invalid" else "parent_runtime_unavailable"
    message = f"{error.message} {error.hint}"
    return {"status": "unavailable", "reason_type": reason, "message": message}


def _pair(seat: Seat) -> Json:
    return {"model": seat.model, "effort": seat.effort}
