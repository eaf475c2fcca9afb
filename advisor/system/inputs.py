"""Read what a caller hands over on stdin or in a file, never past the limit."""

import os
import select

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import INPUT_LIMIT


def has_stdin() -> bool:
    """Whether stdin is open and is not a terminal."""
    try:
        os.fstat(0)
    except OSError:
        return False
    return not os.isatty(0)


def read_stdin(what: str, patience: float, first: float | None = None) -> bytes:
    """Read to the end. Silence for `patience` seconds, or `first` before any text, is an error."""
    data = bytearray()
    while len(data) <= INPUT_LIMIT:
        wait = patience if data or first is None else first
        if not select.select([0], [], [], wait)[0]:
            slow = " If the text is slow to come, add --wait-for-stdin." if wait == first else ""
            raise AdvisorError(
                "usage",
                f"Stdin stayed open and silent for {wait:g} s.",
                f"Close it after the text, or redirect it from /dev/null.{slow}",
            )
        if not (chunk := os.read(0, 1 << 16)):
            return bytes(data)
        data += chunk
    raise text.too_large(what, INPUT_LIMIT)


def read_file(path: str, what: str) -> bytes:
    try:
        with open(path, "rb") as stream:
            data = stream.read(INPUT_LIMIT + 1)
    except OSError as error:
        raise AdvisorError(
            "usage",
            f"Cannot read {path}: {error.strerror}.",
            "Name a file. For a free question, use `ask`.",
        ) from None
    if len(data) > INPUT_LIMIT:
        raise text.too_large(what, INPUT_LIMIT)
    return data
