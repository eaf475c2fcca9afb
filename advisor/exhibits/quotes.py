"""Check a quotation against what was really sent."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import accumulate

from advisor.exhibits import exhibit

SHORTEST = 8


class Sent:
    """The exhibits in a thread's prompts, as the host's transcript recorded them."""

    def __init__(self, prompts: Iterable[str]) -> None:
        self._bodies: dict[str, list[str]] = defaultdict(list)
        self._sides: dict[str, list[_Side]] = {}
        for prompt in prompts:
            for path, body in exhibit.parse(prompt):
                self._bodies[path].append(body)

    def locate(self, file: str, line: int, quote: str) -> tuple[str, int] | None:
        """The file and line where the quote stands, white space aside; the nearest if several."""
        spellings = (file, re.sub(r"^(?:\./|[ab]/)|:[0-9]+(?:-[0-9]+)?$", "", file))
        path = next((name for name in spellings if name in self._bodies), None)
        if path is None:
            return None
        if path not in self._sides:
            self._sides[path] = _sides(self._bodies[path])
        # Models often copy our line numbers along with the code.
        bare = re.sub(r"(?m)^[ \t]{0,40}[0-9]{1,9}[-+]?\|", "", quote)
        for needle in dict.fromkeys("".join(form.split()) for form in (quote, bare)):
            if len(needle) >= SHORTEST and "\0" not in needle:
                places = [n for side in self._sides[path] for n in side.find(needle, line)]
                if places:
                    return path, min(places, key=lambda number: abs(number - line))
        return None


class _Side:
    """A run of lines as they are after a change, or were before it, without white space."""

    def __init__(self, lines: list[exhibit.Line | None]) -> None:
        # A NUL stands for skipped lines, so that no quote can bridge them.
        pieces = ["".join(line.text.split()) if line else "\0" for line in lines]
        self._text = "".join(pieces)
        self._ends = list(accumulate(map(len, pieces)))
        self._numbers = list(accumulate((line.number if line else 0 for line in lines), max))

    def find(self, needle: str, line: int) -> list[int]:
        """Where the nearest match on either side of a line begins."""
        row = bisect_left(self._numbers, line)
        pivot = self._ends[row - 1] if row else 0
        after = self._text.find(needle, pivot)
        before = self._text.rfind(needle, 0, pivot + len(needle) - 1)
        return [self._numbers[bisect_right(self._ends, at)] for at in (after, before) if at >= 0]


def _sides(bodies: list[str]) -> list[_Side]:
    sides = []
    for body in bodies:
        lines = list(exhibit.lines_of(body))
        sides.append(_Side([line for line in lines if not line or line.mark != "-"]))
        if any(line and line.mark == "-" for line in lines):
            sides.append(_Side(list(_before(lines))))
    return sides


def _before(lines: list[exhibit.Line | None]) -> Iterator[exhibit.Line | None]:
    """The old side, with a removed line placed where it would stand in the new file."""
    last = max((line.number for line in lines if line and line.mark != "-"), default=0)
    previous = 0
    for line in lines:
        if line and line.mark == "-":
            yield line._replace(number=min(previous + 1, last)) if last else line
        elif not line or not line.mark:
            yield line
        if line and line.mark != "-":
            previous = line.number
