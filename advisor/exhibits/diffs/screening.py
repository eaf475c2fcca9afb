"""Mask the secrets in a change's lines.

What makes a value a secret may stand above its hunk: a key's first line, a table's header. So each
side of the change is screened as the whole file that it is, wherever that can be had.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from advisor.exhibits import secrets
from advisor.exhibits.diffs.change import Change
from advisor.exhibits.exhibit import Line


@dataclass(frozen=True)
class Screened:
    # None stands between two hunks.
    lines: list[Line | None]
    masked: int
    # The certain secrets that the change adds.
    exposed: tuple[secrets.Hit, ...]


def screen(change: Change) -> Screened:
    lines = list(change.lines())
    whole = change.in_whole_file()
    mask = secrets.mask if whole else secrets.mask_fragment
    rows = whole or [
        (None, "") if line is None else (at, line.text) for at, line in enumerate(lines)
    ]
    marks = [line.mark if line else "" for line in lines]
    screened = list(lines)
    masked = 0
    exposed: list[secrets.Hit] = []
    # Hiding the added lines gives the old side, and hiding the removed ones the new.
    hidden_marks = ("+", "-") if "-" in marks else ("-",)
    for hidden in hidden_marks:
        side = [(at, text) for at, text in rows if at is None or marks[at] != hidden]
        content, hits = mask("\n".join(text for _, text in side), change.path)
        if not hits:
            continue
        for (at, raw), text in zip(side, content.split("\n"), strict=True):
            if at is not None and text != raw and (line := lines[at]):
                screened[at] = line._replace(text=text)
        for hit in hits:
            spanned = [lines[at] for at, _ in side[hit.line - 1 : hit.last] if at is not None]
            shown = [line for line in spanned if line]
            # A line that stays is on both sides, and is counted with the new one.
            if shown and (hidden == "-" or all(line.mark == "-" for line in shown)):
                masked += 1
            exposed.extend(_if_added(hit, shown))
    return Screened(screened, masked, tuple(exposed))


def exposed_by_hunks(change: Change) -> tuple[secrets.Hit, ...]:
    """The `exposed` of a change that is too large to send, without a value for each line."""
    exposed: list[secrets.Hit] = []
    for hunk in change.hunks:
        rows = [row for row in hunk.rows if not row.startswith("-")]
        # The marks are taken off all rows at once, which copies none of them.
        text = "\n".join(rows)[1:].replace("\n ", "\n+").replace("\n+", "\n")
        for hit in secrets.mask(text, change.path)[1]:
            spanned = range(hit.line - 1, hit.last)
            lines = [Line(hunk.new_start + at, rows[at][0], "") for at in spanned]
            exposed.extend(_if_added(hit, lines))
    return tuple(exposed)


def _if_added(hit: secrets.Hit, lines: list[Line]) -> Iterator[secrets.Hit]:
    """A key's body can be replaced between lines that stay."""
    added = [line.number for line in lines if line.mark == "+"]
    if hit.certain and added:
        yield hit._replace(line=added[0], last=added[-1])
