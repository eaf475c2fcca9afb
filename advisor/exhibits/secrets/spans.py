"""What the parts of the screen share: a place in a text, and patterns compiled when first used."""

import re
from functools import cache
from typing import NamedTuple

# How far around a name the screen reads. The bound keeps it linear on one endless line.
REACH = 300


class Span(NamedTuple):
    """The characters to mask. `certain` is for a real vendor token or private key."""

    start: int
    end: int
    kind: str
    certain: bool = False


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    """Most texts need few of the patterns, and compiling all would slow every consultation."""
    return re.compile(pattern, re.ASCII | re.VERBOSE)


def line_before(text: str, position: int) -> str:
    return text[max(0, position - REACH) : position].rpartition("\n")[2]


def lower_case(text: str) -> str:
    """With every character in its place, which `str.lower` does not promise."""
    return text.encode("ascii", "replace").lower().decode()
