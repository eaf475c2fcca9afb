"""Tie a finding to its code, and find that code again after it has moved."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property

from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.related.source import Source
from advisor.store.findings import Anchor

# A shorter line, such as `} else {`, stands in too many places to say anything.
_TELLING_LENGTH = 8
_MOST_LINES = 12


class Code:
    """One file as this review has it: screened, with the lines that the change removed.

    `source` is None where only the exhibits are known, as for a patch that is not applied.
    """

    def __init__(self, source: Source | None, exhibits: Sequence[Exhibit]) -> None:
        self._source = source
        shown = [line for one in exhibits for line in one.lines()]
        self._removed = {x.number: _squeezed(x.text) for x in shown if x.mark == "-"}
        if source:
            self._lines = {number: _squeezed(source.line(number)) for number in source.numbers}
        else:
            self._lines = {x.number: _squeezed(x.text) for x in shown if x.mark != "-"}

    @property
    def is_known(self) -> bool:
        return bool(self._lines or self._removed)

    def anchor(self, line: int, quote: str) -> Anchor:
        """For a quotation that was found to begin at this line."""
        quoted = _squeezed(quote)
        length = min(len(quote.strip().splitlines()), _MOST_LINES)
        kept = [n for n in range(line, line + length) if _overlap(self._lines.get(n, ""), quoted)]
        removed = [n for n, text in self._removed.items() if _overlap(text, quoted)]
        if line not in kept and (telling := _telling(self._removed, removed)):
            digests = [digest(self._removed[number]) for number in telling[:_MOST_LINES]]
            return Anchor(line=telling[0], lines=digests, is_removed=True)
        if line not in self._lines:
            return adrift(line, quote)
        numbers = _telling(self._lines, kept) or [line]
        first = numbers[0]
        return Anchor(
            line=first,
            lines=[digest(self._lines[number]) for number in numbers],
            owner=self._place(first) if self._has_twin(first) else self._owner(first),
            neighbours=self._neighbours(first),
        )

    def find(self, anchor: Anchor) -> range | None:
        """Where those lines are now, or None if any of them has changed."""
        if anchor.is_removed:
            return self._find_removed(anchor)
        starts = sorted(self._numbers.get(anchor.lines[0], ()), key=lambda n: abs(n - anchor.line))
        spans = [span for start in starts[:50] if (span := self._span_from(start, anchor))]
        same = [span for span in spans if self._is_in_its_place(anchor, span[0])]
        return max(same, key=lambda span: self.likeness(anchor, span[0]), default=None)

    def has_lines(self, anchor: Anchor) -> bool:
        return all(line in self._numbers for line in anchor.lines)

    def has_removed(self, anchor: Anchor) -> bool:
        return set(anchor.lines) <= set(map(digest, self._removed.values()))

    def likeness(self, anchor: Anchor, line: int) -> tuple[bool, bool]:
        """Tells apart lines that read the same."""
        has_owner = anchor.owner in (self._owner(line), self._place(line))
        return has_owner, anchor.neighbours == self._neighbours(line)

    def _is_in_its_place(self, anchor: Anchor, line: int) -> bool:
        """A line that reads the same elsewhere is other code, unless its owner has a new name."""
        has_owner, has_neighbours = self.likeness(anchor, line)
        return has_owner or (has_neighbours and anchor.owner not in self._every_owner)

    def _find_removed(self, anchor: Anchor) -> range | None:
        """By their old numbers. A removal stands, in this diff or not, until the lines are back."""
        if self.has_removed(anchor):
            same = [n for n, text in self._removed.items() if digest(text) == anchor.lines[0]]
            first = min(same, key=lambda number: abs(number - anchor.line))
        elif self.is_known and not self.has_lines(anchor):
            first = anchor.line
        else:
            return None
        return range(first, first + len(anchor.lines))

    def _span_from(self, start: int, anchor: Anchor) -> range | None:
        last = start
        for line in anchor.lines[1:]:
            later = (n for n in self._numbers.get(line, ()) if last < n <= last + _MOST_LINES)
            if (found := next(later, None)) is None:
                return None
            last = found
        return range(start, last + 1)

    @cached_property
    def _numbers(self) -> dict[str, list[int]]:
        numbers = defaultdict(list)
        for number, text in self._lines.items():
            numbers[digest(text)].append(number)
        return dict(numbers)

    @cached_property
    def _every_owner(self) -> set[str]:
        return {*map(self._owner, self._lines), *map(self._place, self._lines)}

    def _owner(self, line: int) -> str:
        if not self._source:
            return ""
        return digest(*(definition.name for definition in self._source.enclosing(line)))

    def _has_twin(self, line: int) -> bool:
        others = set(self._numbers[digest(self._lines[line])]) - {line}
        return self._owner(line) in map(self._owner, others)

    def _place(self, line: int) -> str:
        """Stands for the owner of a line that is there twice."""
        return digest(self._owner(line), self._neighbours(line))

    def _neighbours(self, line: int) -> str:
        return digest(self._lines.get(line - 1, ""), self._lines.get(line + 1, ""))


def adrift(line: int, quote: str) -> Anchor:
    """For a quotation that was not found, or is from a file that cannot be read."""
    return Anchor(line=line, lines=[digest(_squeezed(quote))])


def digest(*parts: str) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _squeezed(text: str) -> str:
    return "".join(text.split())


def _overlap(line: str, quote: str) -> bool:
    """A quotation may be a part of a line, or hold several."""
    return bool(line) and (line in quote or quote in line)


def _telling(lines: dict[int, str], numbers: list[int]) -> list[int]:
    return [number for number in numbers if len(lines[number]) >= _TELLING_LENGTH]
