"""Tell which lines of Markdown lie inside a code fence."""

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
_CLOSER = re.compile(r"(?<![^\r\n])[ \t]*+(?P<fence>`{3,}+|~{3,}+)[ \t]*+(?![^\r\n])")


class Line(NamedTuple):
    offset: int
    text: str
    fenced: bool


def lines(text: str, heading: re.Pattern[str] | None = None) -> Iterator[Line]:
    """Those that are not empty. A fence may open after a `heading`; one never closed is none."""
    last_closers = {match["fence"]: match.start() for match in _CLOSER.finditer(text)}
    fence = None
    for match in re.finditer(r"[^\r\n]+", text):
        line = Line(match.start(), match[0], fenced=fence is not None)
        yield line
        if fence:
            closer = _CLOSER.fullmatch(line.text)
            if closer and closer["fence"].startswith(fence):
                fence = None
        elif opened := _opened(line.text, heading):
            later = (closer for closer, offset in last_closers.items() if offset > line.offset)
            if any(closer.startswith(opened) for closer in later):
                fence = opened


def _opened(line: str, heading: re.Pattern[str] | None) -> str | None:
    if "```" not in line and "~~~" not in line:
        return None
    title = heading.match(line) if heading else None
    opener = _OPENER.match(line, title.end() if title else 0)
    return opener["fence"] if opener else None
