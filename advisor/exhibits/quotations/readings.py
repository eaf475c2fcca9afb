"""What a model may have meant by a quotation, once its dressing is taken off.

Text is compared word by word, so white space does not matter, and `limit = 30` is not found in
`limit = 300`.
"""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from advisor.core.text import printable

# Beyond these, a quotation is taken only as it stands.
_MOST_PIECES = 200
_LONGEST_DRESSED = 20_000

_TOKEN = re.compile(r"[A-Za-z0-9_]+|\S")
_PLAIN_QUOTES = str.maketrans("\u2018\u2019\u201c\u201d", "''\"\"")
_FENCE = re.compile(r"^[ \t]*(?:```+|~~~+)[\w+#-]*[ \t]*$", re.MULTILINE)
_HUNK_HEADER = re.compile(r"^(?:@@ -[0-9, ]+\+[0-9, ]+@@|(?:--- a|\+\+\+ b)/\S+$)", re.MULTILINE)
_OUR_NUMBER = re.compile(r"^[ \t>]*[-+]?[0-9]{1,9}[-+]?\|", re.MULTILINE)
# Where the lines have been run together.
_OUR_NUMBER_ANYWHERE = re.compile(r"(?<!\S)[0-9]{1,9}[-+]?\|")
_ANY_PREFIX = re.compile(
    r"""^[ \t]*+(?:
        >[ ]                                          # a Markdown quotation
      | [-+]?[ \t]*+(?:[Ll]ines?[ ]|L|[\w./-]++:)?    # a line number, perhaps after its file...
        [0-9]{1,9}(?:-L?[0-9]{1,9})?
        (?:[ ]?[-+]?[ ]?[|:\u2192\u2502]|[-+.]?[ \t]) # ...and what sets it off
      | [-+]\|?                                       # a diff's marker
    )""",
    re.MULTILINE | re.VERBOSE,
)
_MARKUP = re.compile(r"</?(?:code|pre)>|^```\w+ |```$|^\*\*|\*\*$|(?<=`)[.,]$")
# `one piece` and `another`
_BETWEEN_SPANS = re.compile(r"`(?:[,;]? (?:and |then |and then |vs\.? )?|\n+)`")
# What a model adds to point at a line. An ordinary comment could be one that it made up.
_POINTER = re.compile(
    r"(?:(?:\#|//) ?(?:<-|\u2190).*|\([Ll]ines? [0-9]{1,9}(?:-[0-9]{1,9})?\))$", re.MULTILINE
)
_DOTS = r"(?:\.{3,}|\u2026)"
_ELLIPSIS = re.compile(
    rf"/\*[ ]?{_DOTS}[ ]?\*/ | (?://|\#)[ ]?{_DOTS} | \[{_DOTS}\] | {_DOTS}", re.VERBOSE
)


class Piece(NamedTuple):
    """An unbroken run of tokens. It is `cut` if an ellipsis may have split its last word."""

    tokens: str
    cut: bool = False


# The pieces of one way to read a quotation. Each must be found, in this order.
Reading = tuple[Piece, ...]


def tokens_of(text: str) -> str:
    """Each word or sign, followed by one space."""
    # An answer has lost its invisible marks before it gets here, so the code must lose them too.
    plain = printable(text).translate(_PLAIN_QUOTES)
    return "".join(f"{token} " for token in _TOKEN.findall(plain))


def readings(quote: str) -> Iterator[Reading]:
    """The most literal first: code may itself hold dots, backticks or a leading minus."""
    seen: set[Reading] = set()
    for reading in _every_reading(quote):
        if 0 < len(reading) <= _MOST_PIECES and reading not in seen:
            seen.add(reading)
            yield reading


def _every_reading(quote: str) -> Iterator[Reading]:
    yield _pieces([quote])
    if len(quote) > _LONGEST_DRESSED:
        return
    for text in _unwrapped(quote):
        for runs in _without_prefixes(text):
            yield _pieces(runs)
            yield tuple(piece for run in runs for piece in _between_ellipses(run))


def _unwrapped(quote: str) -> Iterator[str]:
    text = _HUNK_HEADER.sub("...", _FENCE.sub("", quote.replace("\r\n", "\n"))).strip()
    yield text
    yield "\n".join(line.strip().strip("`") for line in text.split("\n"))
    yield text.replace("`", "")
    yield _BETWEEN_SPANS.sub(" ... ", text).strip("`")
    yield _POINTER.sub("", _MARKUP.sub("", text)).strip("` ")
    plain = text.translate(_PLAIN_QUOTES)
    if plain.startswith(("'", '"')) and plain.endswith(plain[0]):
        yield plain[1:-1]
    # Escaped once too often.
    yield text.replace("\\n", "\n").replace("\\t", "\t").replace('\\"', '"').replace("\\_", "_")
    yield html.unescape(text)


def _without_prefixes(text: str) -> Iterator[list[str]]:
    """Lines that carry their own numbers or markers need not be neighbours."""
    yield [text]
    yield _OUR_NUMBER.split(text)
    yield _ANY_PREFIX.split(text)
    if _OUR_NUMBER.match(text):
        yield _OUR_NUMBER_ANYWHERE.split(text)


def _between_ellipses(run: str) -> Iterator[Piece]:
    *before_dots, last = _ELLIPSIS.split(run)
    for text in before_dots:
        if tokens := tokens_of(text):
            yield Piece(tokens, cut=text[-1].isalpha() or text[-1] == "_")
    yield from _pieces([last])


def _pieces(runs: list[str]) -> Reading:
    return tuple(Piece(tokens) for tokens in map(tokens_of, runs) if tokens)
