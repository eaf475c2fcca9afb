"""Find the five sections of a packet, however their headings were typed."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from advisor.core.errors import AdvisorError

SECTIONS = ("DECISION", "CONTEXT", "OPTIONS", "BOUNDARIES", "REQUEST")
_HEADING = re.compile(
    r"(?P<lead>[\s\u200b\ufeff>#*_+\u2022\[-]{0,40}(?:\(?[0-9]{1,2}[.)][\s#*_\[]{0,12})?)"
    rf"(?P<name>{'|'.join(SECTIONS)})(?:\s?\([^()]{{0,60}}\))?[\s\u200b*_\]]*+"
    r"(?:[#.\s]*+$|[:\uff1a\u2013\u2014](?:[*_]{1,3}(?=\s|$))?|-{1,2}\s)",
    re.IGNORECASE,
)
# A run of tildes with a caret after it underlines an error in a traceback.
_OPENER = re.compile(r"\s*+(?:[-*+]\s+|[0-9]{1,9}[.)]\s+)?(`{3,}+(?!.*`)|~{3,}+(?!.*[~^]))")
_CLOSER = re.compile(r"(?<![^\r\n])[ \t]*+(`{3,}+|~{3,}+)[ \t]*+(?![^\r\n])")


class Section(NamedTuple):
    """Offsets into the packet: of the heading, of the text after it, and of the end."""

    start: int
    body: int
    end: int


class _Heading(NamedTuple):
    name: str
    style: tuple[str, bool]
    start: int
    body: int


def sections(packet: str) -> dict[str, Section]:
    if not packet.strip():
        raise _invalid("The packet is empty")
    headings = list(_headings(packet))
    chosen = _choose(headings)
    if len(chosen) < len(SECTIONS):
        raise _invalid(_diagnose(SECTIONS[len(chosen)], headings, packet))
    ends = [heading.start for heading in chosen[1:]] + [len(packet)]
    found = {}
    for heading, end in zip(chosen, ends, strict=True):
        if _is_blank(packet[heading.body : end], heading.name):
            raise _invalid(f"The {heading.name} section is empty")
        found[heading.name] = Section(heading.start, heading.body, end)
    return found


def options_span(packet: str) -> tuple[int, int]:
    """What a blind turn withholds. If it is unclear where OPTIONS ends, the longer reading."""
    found = sections(packet)
    ends = (h.start for h in _headings(packet) if h.name == "BOUNDARIES")
    return found["OPTIONS"].start, max(end for end in ends if end < found["REQUEST"].start)


def lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each line with its offset, and whether it lies in a code fence. One never closed is none."""
    last_closer = {match[1]: match.start() for match in _CLOSER.finditer(text)}
    fence = ""
    for match in re.finditer(r"[^\r\n]+", text):
        offset, line = match.start(), match[0]
        yield offset, line, bool(fence)
        if fence:
            closer = _CLOSER.fullmatch(line)
            fence = "" if closer and closer[1].startswith(fence) else fence
        elif "```" in line or "~~~" in line:
            heading = _HEADING.match(line)
            opener = _OPENER.match(line, heading.end() if heading else 0)
            if opener and last_closer.get(opener[1], 0) > offset:
                fence = opener[1]


def _headings(packet: str) -> Iterator[_Heading]:
    for offset, line, fenced in lines(packet):
        if not fenced and (match := _HEADING.match(line)):
            style = re.sub("[0-9]", "", match["lead"]), match["name"].isupper()
            yield _Heading(match["name"].upper(), style, offset, offset + match.end())


def _choose(headings: list[_Heading]) -> list[_Heading]:
    """Prefer the style that most sections have, so a bullet such as "- Request: x" stays text."""
    styles = Counter(style for style, _ in dict.fromkeys((h.style, h.name) for h in headings))
    usual = max(styles, key=styles.__getitem__, default=None)
    styled = {heading.name for heading in headings if heading.style == usual}
    preferred = [h for h in headings if h.style == usual or h.name not in styled]
    for candidates in (preferred, headings):
        run: list[_Heading] = []
        for heading in candidates:
            if len(run) < len(SECTIONS) and heading.name == SECTIONS[len(run)]:
                run.append(heading)
        if len(run) == len(SECTIONS):
            break
    return run


def _diagnose(name: str, headings: list[_Heading], packet: str) -> str:
    if any(heading.name == name for heading in headings):
        return (
            f"The {name} section is misplaced: it must follow {SECTIONS[SECTIONS.index(name) - 1]}"
        )
    for _, line, _ in lines(packet):
        if (match := _HEADING.match(line)) and match["name"].upper() == name:
            return f"The {name} section is missing: its heading is inside a code fence"
    return f"The {name} section is missing"


def _is_blank(body: str, name: str) -> bool:
    """An underline or a rule is no content, nor is the heading again below a title."""
    words = (match[0] for match in re.finditer(r"[^\W_]+", body))
    return all(word.upper() == name for word in words)


def _invalid(problem: str) -> AdvisorError:
    return AdvisorError(
        "packet_invalid",
        f"{problem}.",
        f"A packet has these headings, in order, each with text: {', '.join(SECTIONS)}.",
    )
