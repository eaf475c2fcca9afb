"""Identify the thread that asks.

The preflight runs with nothing installed, so this needs only the standard library.
"""

import os
from pathlib import Path

from advisor import hosts
from advisor.core.records import Json, Parent
from advisor.hosts import traces
from advisor.roots import ROOTS
from advisor.roots.contract import Origin, no_parent


def declared(thread_id: str | None = None, sessions: Path | None = None) -> Parent | None:
    """The parent that the flag or the environment names. None means a person at a terminal."""
    if thread_id is not None:
        return _identify(thread_id, sessions, candidates=list(ROOTS))
    for host, root in ROOTS.items():
        if named := os.environ.get(root.THREAD_VARIABLE):
            return _identify(named, sessions, candidates=[host])
    return None


def sign_of_an_agent() -> str | None:
    """The variable that shows that an agent runs this command, if one is set."""
    variables = (root.THREAD_VARIABLE for root in ROOTS.values())
    return next((name for name in variables if os.environ.get(name)), None)


def origin(meta: Json, client: str) -> Origin:
    """Where an MCP call comes from."""
    for root in ROOTS.values():
        if found := root.origin(meta, client):
            return found
    return Origin(Parent("mcp", None))


def _identify(thread_id: str, sessions: Path | None, candidates: list[str]) -> Parent:
    if not traces.is_thread_id(thread_id):
        raise no_parent(repr(thread_id[:60]), "that is not a thread id")
    for host in candidates:
        found = hosts.get(host).transcripts(thread_id, sessions)
        if len(found) > 1:
            raise no_parent(thread_id, f"it has {len(found)} transcripts")
        if found:
            try:
                return ROOTS[host].identify(thread_id, found[0])
            except OSError as error:
                raise no_parent(thread_id, f"its transcript: {error.strerror}") from None
    raise no_parent(thread_id, "it has no transcripts")
