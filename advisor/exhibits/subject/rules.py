"""A project's own rules for its code, as they stand in the base revision."""

import os
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from advisor.core import text
from advisor.exhibits import exhibit, git_rules, secrets
from advisor.exhibits.exhibit import Exhibit, Line
from advisor.exhibits.revision import Revision

LIMIT = 8000
_REVIEW_FILE = "REVIEW.md"
_FILE_NAMES = (_REVIEW_FILE, "AGENTS.md", "CLAUDE.md")
_LONGEST_FILE = 1 << 20
_HEADING = re.compile(r"(?P<level>#{1,6}) ")
_ABOUT_REVIEW = re.compile(r"\breview", re.IGNORECASE)
# Git stores a link as the path that it leads to, and Claude Code imports a file with @PATH.
_POINTER = re.compile(r"@?(?P<path>[\w./-]+\.md)\s*")
# What a file's delimiters cost, and a line's number.
_FILE_OVERHEAD = 60
_LINE_OVERHEAD = 7


@dataclass(frozen=True)
class _Section:
    path: str
    about_review: bool
    lines: list[Line] = field(default_factory=list)


def governing(
    base: Revision, paths: Iterable[str], distrusted: Iterable[str] = ()
) -> list[Exhibit]:
    """Up to LIMIT bytes: REVIEW.md, then sections on review, then the rest, nearest file first."""
    folders = git_rules.folders_above(path for path in paths if not path.startswith(("/", "../")))
    names = [folder + name for folder in folders for name in _FILE_NAMES]
    texts = _read(base, names)
    for name in distrusted:
        texts.pop(name, None)
    masked = {path: secrets.mask(content, path)[0] for path, content in texts.items()}
    sections = [one for path, content in masked.items() for one in _sections(path, content)]
    kept: dict[str, list[Line]] = {}
    left = LIMIT
    for section in sorted(sections, key=_precedence):
        for line in section.lines:
            cost = text.size(line.text) + _LINE_OVERHEAD
            if section.path not in kept:
                cost += len(section.path) + _FILE_OVERHEAD
            if cost > left:
                break
            left -= cost
            kept.setdefault(section.path, []).append(line)
    return [_exhibit(path, sorted(lines), masked[path]) for path, lines in kept.items()]


def _read(base: Revision, names: list[str]) -> dict[str, str]:
    """Each distinct text once, with a file that only points to another replaced by that one."""
    texts: dict[str, str] = {}
    for name, content in base.read_many(names, _LONGEST_FILE).items():
        if pointer := _POINTER.fullmatch(content):
            target = os.path.normpath(os.path.join(os.path.dirname(name), pointer["path"]))
            if not target.startswith(("/", "../")):
                texts |= base.read_many([target], _LONGEST_FILE)
        elif content not in texts.values():
            texts[name] = content
    return texts


def _sections(path: str, content: str) -> Iterator[_Section]:
    """What stands below a heading on review is about review too, down to its subsections."""
    section = _Section(path, about_review=False)
    review_level = None
    in_fence = False
    for number, row in enumerate(content.split("\n"), 1):
        if row.lstrip().startswith(("```", "~~~")):
            in_fence = not in_fence
        if not in_fence and (heading := _HEADING.match(row)):
            level = len(heading["level"])
            if review_level is None or level <= review_level:
                review_level = level if _ABOUT_REVIEW.search(row) else None
            yield section
            section = _Section(path, about_review=review_level is not None)
        if row.strip():
            section.lines.append(Line(number, "", row))
    yield section


def _precedence(section: _Section) -> tuple[bool, bool, int]:
    in_review_file = os.path.basename(section.path) == _REVIEW_FILE
    return not in_review_file, not section.about_review, -section.path.count("/")


def _exhibit(path: str, lines: list[Line], whole: str) -> Exhibit:
    is_whole = len(lines) == sum(1 for row in whole.split("\n") if row.strip())
    body = exhibit.numbered(lines)
    return Exhibit(
        source=path,
        path=path,
        note="" if is_whole else "in part",
        body=body,
        masked=secrets.masks_in(body),
        role="rules",
    )
