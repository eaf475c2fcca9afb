"""Find the five sections of a packet, however their headings were typed."""

import re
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
_FENCE = re.compile(r"\s*+(?:[-*+]\s+|[0-9]{1,9}[.)]\s+)?(`{3,}+(?!.*`)|~{3,})")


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


def lines(text: str) -> Iterator[tuple[int, str, bool]]:
    """Each line with its offset, and whether it belongs to a code fence."""
    fence = ""
    for match in re.finditer(r"[^\r\n]+", text):
        line = match[0]
        if fence:
            bare = line.strip()
            if bare.startswith(fence) and not bare.strip(fence[0]):
                fence = ""
            yield match.start(), line, True
        else:
            fence = opened[1] if (opened := _FENCE.match(line)) else ""
            yield match.start(), line, bool(fence)


def _headings(packet: str) -> Iterator[_Heading]:
    for offset, line, fenced in lines(packet):
        if not fenced and (match := _HEADING.match(line)):
            style = re.sub("[0-9]", "", match["lead"]), match["name"].isupper()
            yield _Heading(match["name"].upper(), style, offset, offset + match.end())


def _choose(headings: list[_Heading]) -> list[_Heading]:
    """Five in one style beat five of any style, so a bullet such as "- Request: x" stays text."""
    runs: dict[object, list[_Heading]] = {}
    for heading in headings:
        for key in (heading.style, None):
            run = runs.setdefault(key, [])
            if len(run) < len(SECTIONS) and heading.name == SECTIONS[len(run)]:
                run.append(heading)
    mixed = runs.pop(None, [])
    return next((run for run in runs.values() if len(run) == len(SECTIONS)), mixed)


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
