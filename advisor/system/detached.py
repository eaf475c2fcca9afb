"""A process that outlives the one that starts it, and reports to it in lines while it can."""

import os
import select
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from typing import Self

_CHUNK = 1 << 20


class Detached:
    """Leaving the `with` block stops the listening, and not the process."""

    def __init__(self, argv: Sequence[str], stdin: bytes) -> None:
        self._first = subprocess.Popen(
            argv,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        assert self._first.stdin
        assert self._first.stdout
        self._output = self._first.stdout
        self._unread = bytearray()
        with suppress(BrokenPipeError), self._first.stdin as pipe:
            pipe.write(stdin)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        self._output.close()
        self._first.wait()

    def lines(self, wait: float) -> list[bytearray]:
        """The whole lines that arrive within `wait` seconds. `EOFError` once no more can."""
        readable, _, _ = select.select([self._output], [], [], wait)
        if not readable:
            return []
        chunk = os.read(self._output.fileno(), _CHUNK)
        if not chunk:
            raise EOFError
        self._unread += chunk
        if b"\n" not in chunk:
            return []
        *whole, self._unread = self._unread.split(b"\n")
        return whole


def become_orphan() -> None:
    """For the process itself. An orphan is out of reach of a host that ends a whole tree."""
    if os.fork():
        sys.exit(0)
