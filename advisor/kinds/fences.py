"""Tell the lines of Markdown from the code in its fences."""

import re
from collections.abc import Iterator
from typing import NamedTuple

_OPENER = re.compile(
    r"""
    \s*+ (?: [-*+]\s+ | [0-9]{1,9}[.)]\s+ )?    # a list marker
    (?P<fence>
        `{3,}+ (?!.*`)
        | ~{3,}+ (?!.*[~^])                     # with a caret, it underlines a traceback's error
    )
    """,
    re.VERBOSE,
)
_CLOSER = re.compile(r"[\r\n][ \t]*+(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?![^\r\n])")
_LINE = re.compile(r"[^\r\n]+")


class Line(NamedTuple):
    offset: int
    text: str
    # If it opens a fence: the code inside, and the offset after the line that closes it.
    code: str | None = None
    fence_end: int = 0


def lines(text: str, heading: re.Pattern[str] | None = None) -> Iterator[Line]:
    """Those outside the fences. A fence may open after a `heading`; one never closed is none."""
    last_closers = {match["fence"]: match.start() for match in _CLOSER.finditer(text)}
    position = 0
    while line := _LINE.search(text, position):
        position = line.end()
        fence = _opened(line[0], heading)
        later = (closer for closer, offset in last_closers.items() if offset >= line.end())
        if fence and any(closer.startswith(fence) for closer in later):
            closers = _CLOSER.finditer(text, position)
            closer = next(one for one in closers if one["fence"].startswith(fence))
            code = text[position : closer.start()].strip("\r\n")
            position = closer.end()
            yield Line(line.start(), line[0], code, position)
        else:
            yield Line(line.start(), line[0])


def _opened(line: str, heading: re.Pattern[str] | None) -> str | None:
    if "```" not in line and "~~~" not in line:
        return None
    title = heading.match(line) if heading else None
    opener = _OPENER.match(line, title.end() if title else 0)
    return opener["fence"] if opener else None
