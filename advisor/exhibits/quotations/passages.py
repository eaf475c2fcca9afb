"""Find a quotation's pieces in the numbered lines of one exhibit."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Line
from advisor.exhibits.quotations.readings import Piece, Reading, tokens_of

# Fewer characters than this are found almost anywhere, so they count only as a whole line.
SHORTEST = 8
_NEIGHBOURS = 2
_MOST_SHOWN = 12
_MOST_TRIES = 200
# Stands for skipped lines. No piece holds it, so none can bridge them.
_GAP = "\0 "


class Match(NamedTuple):
    line: int
    around: tuple[Line, ...]


class _Span(NamedTuple):
    """A piece's place in a side's text."""

    start: int
    end: int


class Passage:
    """An exhibit's body, which is indexed only if something is quoted from it."""

    def __init__(self, body: str) -> None:
        self._body = body

    @classmethod
    def joined(cls, passages: Iterable["Passage"]) -> "Passage":
        """The lines of several exhibits of one file, each in its place."""
        placed: dict[tuple[int, bool, int], Line] = {}
        for passage in passages:
            lines = list(exhibit.lines_of(passage._body))
            for number, line in zip(_new_numbers(lines), lines, strict=True):
                if line:
                    placed.setdefault((number, line.mark != "-", line.number), line)
        rows: list[Line | None] = []
        previous = 0
        for (number, *_), line in sorted(placed.items()):
            rows += [None, line] if number > previous + 1 else [line]
            previous = number
        return cls(exhibit.numbered(rows))

    def find(self, reading: Reading, line: int) -> Match | None:
        matches = [match for side in self._sides for match in side.find(reading, line)]
        return min(matches, key=lambda match: abs(match.line - line), default=None)

    @cached_property
    def _sides(self) -> list["_Side"]:
        """A change can be quoted as it is now, as it was, or as it was shown."""
        lines = list(exhibit.lines_of(self._body))
        has_removals = any(line and line.mark == "-" for line in lines)
        hidden_marks = ("-", "+", None) if has_removals else (None,)
        numbers = _new_numbers(lines)
        tokens = [tokens_of(line.text) if line else _GAP for line in lines]
        return [_Side(lines, numbers, tokens, hidden) for hidden in hidden_marks]


class _Side:
    """The tokens of the lines, but for those with the `hidden` mark, as one text."""

    def __init__(
        self, lines: list[Line | None], numbers: list[int], tokens: list[str], hidden: str | None
    ) -> None:
        self._lines = lines
        self._numbers = numbers
        rows = [
            "" if line and line.mark == hidden else row
            for line, row in zip(lines, tokens, strict=True)
        ]
        self._text = " " + "".join(rows)
        self._starts = list(accumulate(map(len, rows), initial=1))

    def find(self, reading: Reading, line: int) -> list[Match]:
        """The nearest match at or after a line, and the nearest before it."""
        if not self._in_order(reading, offset=1):
            return []
        pivot = self._starts[bisect_left(self._numbers, line)]
        found = (self._first_after(reading, pivot), self._last_before(reading, pivot))
        return [self._match(spans) for spans in found if spans]

    def _first_after(self, reading: Reading, offset: int) -> list[_Span] | None:
        for _ in range(_MOST_TRIES):
            spans = self._in_order(reading, offset)
            if spans is None or self._is_telling(spans):
                return spans
            offset = spans[0].start + 1
        return None

    def _last_before(self, reading: Reading, offset: int) -> list[_Span] | None:
        needle = _needle(reading[0])
        for _ in range(_MOST_TRIES):
            offset = self._text.rfind(needle, 0, offset + len(needle) - 2) + 1
            if not offset:
                return None
            spans = self._in_order(reading, offset)
            if spans and self._is_telling(spans):
                return spans
        return None

    def _in_order(self, reading: Reading, offset: int) -> list[_Span] | None:
        spans = []
        for piece in reading:
            needle = _needle(piece)
            at = self._text.find(needle, offset - 1)
            if at < 0:
                return None
            offset = at + len(needle)
            spans.append(_Span(at + 1, offset))
        return spans

    def _is_telling(self, spans: list[_Span]) -> bool:
        """Scraps that are strewn over a file are no quotation of it."""
        if self._row(spans[0].start) == self._row(spans[-1].end - 1):
            on_one_line = "".join(self._text[span.start : span.end] for span in spans)
            if _length(on_one_line) >= SHORTEST:
                return True
        return any(map(self._stands_alone, spans))

    def _stands_alone(self, span: _Span) -> bool:
        text = self._text[span.start : span.end]
        if _length(text) >= SHORTEST:
            return True
        begins_line = self._starts[self._row(span.start)] == span.start
        ends_line = self._starts[self._row(span.end - 1) + 1] == span.end
        return begins_line and ends_line and re.search(r"\w", text) is not None

    def _row(self, offset: int) -> int:
        return bisect_right(self._starts, offset) - 1

    def _match(self, spans: list[_Span]) -> Match:
        first, last = self._row(spans[0].start), self._row(spans[-1].end - 1)
        start = first
        while start > max(first - _NEIGHBOURS, 0) and self._lines[start - 1]:
            start -= 1
        around = []
        for line in self._lines[start : last + 1 + _NEIGHBOURS][:_MOST_SHOWN]:
            if line is None:
                break
            around.append(line)
        return Match(self._numbers[first], tuple(around))


def _needle(piece: Piece) -> str:
    return " " + (piece.tokens.rstrip() if piece.cut else piece.tokens)


def _length(tokens: str) -> int:
    return len(tokens) - tokens.count(" ")


def _new_numbers(lines: list[Line | None]) -> list[int]:
    """Each line's number after the change. A removed line gets that of the line in its place."""
    kept = [line.number for line in lines if line and line.mark != "-"]
    numbers, previous, kept_so_far = [], 0, 0
    for line in lines:
        if line and (line.mark != "-" or not kept):
            previous = line.number
            kept_so_far += 1
        elif line:
            previous = kept[min(kept_so_far, len(kept) - 1)]
        numbers.append(previous)
    return numbers
