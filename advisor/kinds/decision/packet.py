"""Find the five sections of a packet, however their headings were typed."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from advisor.core.errors import AdvisorError
from advisor.kinds import fences

SECTIONS = ("DECISION", "CONTEXT", "OPTIONS", "BOUNDARIES", "REQUEST")
# Decision records and design notes often have the other three.
_TELLING = ("BOUNDARIES", "REQUEST")
# A decision record leads up to its decision, where a packet opens with it.
_OPENING_A_RECORD = ("CONTEXT", "OPTIONS")
_HEADING = re.compile(
    r"""
    (?P<lead>
        [\s\u200b\ufeff>#*_+\u2022\[-]{0,40}            # indentation, markers and emphasis
        (?: \(? [0-9]{1,2} [.)] [\s#*_\[]{0,12} )?      # a number in a list
    )
    (?P<name> DECISION | CONTEXT | OPTIONS | BOUNDARIES | REQUEST )
    (?: \s? \( [^()]{0,60} \) )?                        # a remark in brackets
    [\s\u200b*_\]]*+
    (?:
        [#.\s]*+ $                                      # nothing more on the line
        | [:\uff1a\u2013\u2014] (?: [*_]{1,3} (?=\s|$) )?   # a colon or a dash, and then text
        | -{1,2} \s
    )
    """,
    re.IGNORECASE | re.VERBOSE,
)


class Section(NamedTuple):
    """Offsets into the packet: of the heading, of the text after it, and of the end."""

    start: int
    body: int
    end: int


class _Style(NamedTuple):
    lead: str
    capitals: bool


class _Heading(NamedTuple):
    name: str
    style: _Style
    start: int
    body: int


def is_meant(text: str) -> bool:
    """Whether it was written as a packet, though perhaps with a section missing."""
    headings = list(_headings(text))
    if any(one.name in _TELLING and one.style.capitals for one in headings):
        return True
    telling = {name for name in _TELLING if _has_section(name, headings)}
    if headings and headings[0].name in _OPENING_A_RECORD:
        # A record about an API has a "Request", and one about modules has "Boundaries".
        return telling == set(_TELLING)
    return bool(telling)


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
    ends = (one.start for one in _headings(packet) if one.name == "BOUNDARIES")
    return found["OPTIONS"].start, max(end for end in ends if end < found["REQUEST"].start)


def _headings(packet: str) -> Iterator[_Heading]:
    for line in fences.lines(packet, heading=_HEADING):
        if match := _HEADING.match(line.text):
            yield _Heading(
                name=match["name"].upper(),
                style=_Style(re.sub("[0-9]", "", match["lead"]), match["name"].isupper()),
                start=line.offset,
                body=line.offset + match.end(),
            )


def _has_section(name: str, headings: list[_Heading]) -> bool:
    """A heading counts if it is in the style of another section's."""
    others_styles = {one.style for one in headings if one.name != name}
    styles = {one.style for one in headings if one.name == name}
    return not styles.isdisjoint(others_styles)


def _choose(headings: list[_Heading]) -> list[_Heading]:
    """Prefer the style that most sections have, so a bullet such as "- Request: x" stays text."""
    distinct = dict.fromkeys((one.style, one.name) for one in headings)
    sections_by_style = Counter(style for style, _ in distinct)
    usual = max(sections_by_style, key=lambda style: sections_by_style[style], default=None)
    in_usual_style = {one.name for one in headings if one.style == usual}
    preferred = [one for one in headings if one.style == usual or one.name not in in_usual_style]
    chosen = _in_order(preferred)
    return chosen if len(chosen) == len(SECTIONS) else _in_order(headings)


def _in_order(headings: list[_Heading]) -> list[_Heading]:
    """The first heading of each section that follows the one before it, as far as they go."""
    run: list[_Heading] = []
    for heading in headings:
        if len(run) < len(SECTIONS) and heading.name == SECTIONS[len(run)]:
            run.append(heading)
    return run


def _diagnose(name: str, headings: list[_Heading], packet: str) -> str:
    if any(heading.name == name for heading in headings):
        before = SECTIONS[SECTIONS.index(name) - 1]
        return f"The {name} section is misplaced: it must follow {before}"
    for line in packet.splitlines():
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
