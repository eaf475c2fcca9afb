"""Parse a file, unless that takes too long."""

import re
import time

from tree_sitter import Node, Point

from advisor.exhibits.related import languages

LARGEST = 1 << 20
# Real code takes a tenth of this, but thousands of unclosed comments would take minutes.
_SECONDS_FOR_A_MEGABYTE = 2
_LEAST_SECONDS = 0.2
_CHUNK = 2048
_AMBIGUOUS_CHAIN = re.compile(rb"<(?:[^<;{}]{0,200}+<){300}")
_LONGEST_EXPRESSION = 16_000


def parse(path: str, text: bytes) -> Node | None:
    parser = languages.parser_for(path)
    if parser is None or len(text) > LARGEST or _has_endless_expression(text):
        return None
    allowed = _LEAST_SECONDS + _SECONDS_FOR_A_MEGABYTE * len(text) / LARGEST
    deadline = time.thread_time() + allowed

    def read(offset: int, _: Point) -> bytes:
        """Once the time is up, the parser is told that the text has ended."""
        return text[offset : offset + _CHUNK] if time.thread_time() < deadline else b""

    tree = parser.parse(read)
    return tree.root_node if time.thread_time() < deadline else None


def _has_endless_expression(text: bytes) -> bool:
    """`a < b` may open a type's arguments, and `(a) - b` may be a cast.

    A parser weighs all readings of a long chain of these in one step, which cannot be interrupted
    and can take gigabytes.
    """
    longest = max(map(len, re.split(rb"[;{},]", text)))
    return longest > _LONGEST_EXPRESSION or bool(_AMBIGUOUS_CHAIN.search(text))
