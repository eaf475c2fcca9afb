"""Excerpts that have been chosen, within a number of bytes, as one exhibit for each file."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Exhibit, Line
from advisor.exhibits.related.excerpts import Excerpt
from advisor.exhibits.related.source import Source


@dataclass(frozen=True)
class _File:
    lines: frozenset[int]
    labels: tuple[str, ...]
    exhibit: Exhibit


class Selection:
    """Lines of the `known` exhibits, and lines longer than `longest_line`, are passed over."""

    def __init__(self, known: Iterable[Exhibit], longest_line: int) -> None:
        self.size = 0
        self._longest_line = longest_line
        self._files: dict[str, _File] = {}
        self._known: dict[str, set[int]] = defaultdict(set)
        for one in known:
            self._known[one.path].update(line.number for line in one.lines() if line.mark != "-")

    def shows(self, path: str, number: int) -> bool:
        chosen = self._files.get(path)
        return number in self._known[path] or bool(chosen and number in chosen.lines)

    def add(self, excerpt: Excerpt, limit: int) -> bool:
        """Whether it fitted: the selection never grows beyond `limit` bytes."""
        source = excerpt.source
        new = {
            number
            for number in excerpt.lines
            if not self.shows(source.path, number)
            and len(source.line(number)) <= self._longest_line
        }
        if not any(source.line(number).strip() for number in new):
            return True
        before = self._files.get(source.path)
        lines = (before.lines if before else frozenset()) | new
        labels = before.labels if before else ()
        if excerpt.inside and excerpt.inside.name and str(excerpt.inside) not in labels:
            labels += (str(excerpt.inside),)
        made = _exhibit(source, lines, labels)
        size = self.size + made.weight - (before.exhibit.weight if before else 0)
        if size > limit:
            return False
        self._files[source.path] = _File(lines, labels, made)
        self.size = size
        return True

    def exhibits(self) -> list[Exhibit]:
        return [chosen.exhibit for chosen in self._files.values()]


def _exhibit(source: Source, numbers: frozenset[int], labels: tuple[str, ...]) -> Exhibit:
    masked = [
        hit for hit in source.secrets if not numbers.isdisjoint(range(hit.line, hit.last + 1))
    ]
    return Exhibit(
        source=source.path,
        path=source.path,
        note=f"from {', '.join(labels)}" if labels else "excerpts",
        body=exhibit.numbered(_with_gaps(source, sorted(numbers))),
        masked=len(masked),
        role="context",
    )


def _with_gaps(source: Source, numbers: list[int]) -> Iterator[Line | None]:
    previous = numbers[0] - 1
    for number in numbers:
        if number > previous + 1:
            yield None
        yield Line(number, "", source.line(number))
        previous = number
