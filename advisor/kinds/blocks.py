"""What a view is made of. The doors draw these for a terminal, a pipe or Markdown.

Their text may be a model's or a caller's: whoever draws it keeps it text.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

from advisor.exhibits.exhibit import Line

Tone = Literal["plain", "good", "warning", "bad"]


class Heading(NamedTuple):
    """What follows stands below it, until the next heading or note."""

    text: str
    tone: Tone = "plain"


class Paragraph(NamedTuple):
    text: str


class Bullets(NamedTuple):
    items: Sequence[str]


class Code(NamedTuple):
    """A line whose number is 0 is shown without one. `pointed` is the number to draw the eye to."""

    path: str
    lines: Sequence[Line]
    pointed: int | None = None

    @classmethod
    def quoting(cls, path: str, quote: str, first_line: int | None) -> "Code":
        rows = quote.split("\n")
        if first_line is None:
            return cls(path, [Line(0, "", row) for row in rows])
        return cls(path, [Line(number, "", row) for number, row in enumerate(rows, first_line)])


class Note(NamedTuple):
    """One quiet line."""

    text: str


class Data(NamedTuple):
    """A caller's own JSON. As text it goes to stdout alone, so that it can be piped."""

    value: Any


class SideBySide(NamedTuple):
    """Columns in a terminal that has the room. Elsewhere each follows the one before."""

    columns: Sequence[Sequence["Block"]]


Block = Heading | Paragraph | Bullets | Code | Note | Data | SideBySide


def section(title: str, content: str | Sequence[str]) -> Iterator[Block]:
    yield Heading(title)
    yield Paragraph(content) if isinstance(content, str) else Bullets(content)
