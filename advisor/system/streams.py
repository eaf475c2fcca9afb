"""Standard input and output, which a caller may have closed, filled or merely left open."""

import errno
import os
import select
import sys
from contextlib import suppress

_CHUNK = 1 << 16


class Silent(Exception):
    """Stdin stayed open, and nothing came."""


def has_stdin() -> bool:
    """Whether stdin is open and is not a terminal."""
    return sys.stdin is not None and not os.isatty(0)


def stdin_is_ready(wait: float) -> bool:
    """Whether text, or its end, arrives within that many seconds."""
    readable, _, _ = select.select([0], [], [], wait)
    return bool(readable)


def read_stdin(limit: int, patience: float) -> bytes:
    """Read to the end, or until there are more than `limit` bytes."""
    data = bytearray()
    while len(data) <= limit:
        if not stdin_is_ready(patience):
            raise Silent
        chunk = os.read(0, _CHUNK)
        if not chunk:
            break
        data += chunk
    return bytes(data)


def write_stdout(text: str) -> None:
    """All of it, or `OSError`."""
    # If it was closed at the start, its number may now belong to a file of ours.
    if sys.stdout is None:
        raise OSError(errno.EBADF, "it is closed")
    unsent = memoryview(text.encode(errors="replace"))
    while unsent:
        # A caller may have left the pipe non-blocking.
        select.select([], [1], [])
        with suppress(BlockingIOError):
            written = os.write(1, unsent)
            unsent = unsent[written:]


def write_stderr(text: str) -> None:
    """A reader that has gone away must not cost the caller an answer."""
    if sys.stderr is not None:
        with suppress(OSError):
            os.write(2, text.encode(errors="replace"))
