"""Which lines of a file to show, for a change, a definition or a use."""

import re
from dataclasses import dataclass
from itertools import groupby

from advisor.exhibits.related import mentions, vocabulary
from advisor.exhibits.related.source import Source
from advisor.exhibits.related.syntax import Definition, Sort

_WINDOW = 15
_SHORT_CALLER = 16
_BEFORE_USE, _AFTER_USE = 3, 5
_MOST_EXITS = 5
_MOST_PROSE = 8
_EXIT = re.compile(r"\b(?:return|raise|throw|yield|panic)\b")
_ANNOTATION = re.compile(r"\s*(?:@\w|#\[|\[\w.*\]$|template\s*<)")


@dataclass(frozen=True)
class Excerpt:
    """`inside` is the definition that the lines are from, for a reader who wants the rest."""

    source: Source
    lines: frozenset[int]
    inside: Definition | None


def around_change(source: Source, changed: range, longest: int) -> Excerpt:
    """The function that holds a change: whole, or `longest` lines of it under its signature."""
    lines: set[int] = set()
    inside = None
    for number in (changed[-1], changed[0]):
        around = source.enclosing(number)
        inside = _innermost(around)
        lines |= _signatures(around)
        if inside is None or not inside.parses:
            reach = min(_WINDOW, longest // 2)
            lines.update(_window(source, number, reach, reach))
        if inside is None:
            continue
        most = longest if inside.sort is Sort.FUNCTION else min(longest, 2 * _WINDOW)
        if len(inside.lines) <= most:
            lines.update(_preamble(source, inside), inside.lines)
        else:
            window = _window(source, number, most // 2, most // 2)
            lines.update(line for line in window if line in inside.lines)
    return Excerpt(source, frozenset(lines), inside)


def around_use(source: Source, number: int) -> Excerpt:
    """More is shown after a use than before it, since that is where its result is handled."""
    around = source.enclosing(number)
    inside = _innermost(around)
    window = _window(source, number, _BEFORE_USE, _AFTER_USE)
    if inside is None:
        return Excerpt(source, frozenset(window), None)
    if len(inside.lines) <= _SHORT_CALLER and inside.sort is not Sort.VALUE:
        window = inside.lines
    lines = {line for line in window if line in inside.lines}
    return Excerpt(source, frozenset(lines | _signatures(around)), inside)


def whole_definition(source: Source, definition: Definition) -> Excerpt:
    lines = {*_preamble(source, definition), *definition.lines}
    owners = _signatures(source.enclosing(definition.name_line))
    return Excerpt(source, frozenset(lines | owners), definition)


def gist_of_definition(source: Source, definition: Definition, longest: int) -> Excerpt:
    """A long definition is cut down to its contract: how it starts, and how it can end."""
    body = _without_long_prose(source, definition.lines[:200])
    most = longest if definition.sort is Sort.FUNCTION else longest // 2
    lines = {*_preamble(source, definition), *body[:most]}
    if definition.sort is Sort.FUNCTION:
        exits = [number for number in body[most:] if _EXIT.search(source.line(number))]
        lines.update(exits[-_MOST_EXITS:])
    elif constructor := _constructor(source, definition):
        lines.update(_without_long_prose(source, constructor.lines[:100])[:most])
    owners = _signatures(source.enclosing(definition.name_line))
    return Excerpt(source, frozenset(lines | owners), definition)


def from_line(source: Source, number: int, length: int) -> Excerpt:
    """For what looks like a definition, where no parser can say how far it goes."""
    return Excerpt(source, frozenset(_window(source, number, _BEFORE_USE, length)), None)


def _innermost(around: list[Definition]) -> Definition | None:
    """A closure is read as a part of the function that holds it, if one does."""
    functions = [one for one in around if one.sort is Sort.FUNCTION]
    named = [one for one in functions if one.name]
    candidates = named or functions or around
    return candidates[-1] if candidates else None


def _signatures(around: list[Definition]) -> set[int]:
    lines = {one.name_line for one in around}
    if (inside := _innermost(around)) and inside.sort is Sort.FUNCTION:
        lines.update(inside.signature)
    return lines


def _window(source: Source, number: int, before: int, after: int) -> range:
    return source.within(range(number - before, number + after + 1))


def _preamble(source: Source, definition: Definition) -> range:
    """The comment and the annotations directly above a definition."""
    first = start = definition.lines[0]
    while first > 1 and start - first < _MOST_PROSE:
        text = source.line(first - 1)
        if not (mentions.is_comment(text) or _ANNOTATION.match(text)):
            break
        first -= 1
    return range(first, start)


def _without_long_prose(source: Source, lines: range) -> list[int]:
    kept: list[int] = []
    for is_prose, group in groupby(lines, key=source.is_prose):
        run = list(group)
        kept += run[:_MOST_PROSE] if is_prose else run
    return kept


def _constructor(source: Source, owner: Definition) -> Definition | None:
    for number in owner.lines[1:400]:
        for name in (*vocabulary.CONSTRUCTORS, owner.name):
            if f"{name}(" in source.line(number) and (
                found := source.definition_named(name, number)
            ):
                return found
    return None
