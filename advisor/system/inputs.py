"""Read what a caller hands over on stdin or in a file, never past the limit."""

import os
import select
import time

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import INPUT_LIMIT, Progress

_NOTICE_AFTER = 3


def has_stdin() -> bool:
    """Whether stdin is open and is not a terminal."""
    try:
        os.fstat(0)
    except OSError:
        return False
    return not os.isatty(0)


def read_stdin(what: str, patience: float, progress: Progress) -> bytes:
    """Read to the end. A pipe that stays open and silent for `patience` seconds is an error."""
    data, heard, told = bytearray(), time.monotonic(), False
    while len(data) <= INPUT_LIMIT:
        if select.select([0], [], [], min(patience, _NOTICE_AFTER))[0]:
            if not (chunk := os.read(0, 1 << 16)):
                return bytes(data)
            data += chunk
            heard = time.monotonic()
        elif time.monotonic() - heard >= patience:
            raise AdvisorError(
                "usage",
                f"Stdin stayed open and silent for {patience:g} s.",
                "Close it after the text, or redirect it from /dev/null.",
            )
        elif not told:
            progress("", "waiting for stdin to close")
            told = True
    raise text.too_large(what, INPUT_LIMIT)


def read_file(path: str, what: str, limit: int = INPUT_LIMIT) -> bytes:
    try:
        with open(path, "rb") as stream:
            data = stream.read(limit + 1)
    except OSError as error:
        raise AdvisorError(
            "usage", f"Cannot read {path}: {error.strerror}.", "Check the file's name."
        ) from None
    if len(data) > limit:
        raise text.too_large(what, limit)
    return data
