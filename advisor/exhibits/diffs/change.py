"""One file's part of a diff."""

import difflib
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from advisor.exhibits import decoding
from advisor.exhibits.exhibit import Line

SUBMODULE_MODE = "160000"
LINK_MODE = "120000"
_CONTEXT_LINES = 3
_OPPOSITE = {"+": "-", "-": "+", " ": " "}


@dataclass(frozen=True)
class Hunk:
    """Each row starts with its mark: a plus, a minus or a space."""

    old_start: int
    new_start: int
    rows: list[str] = field(default_factory=list)

    def lines(self) -> Iterator[Line]:
        old, new = self.old_start, self.new_start
        for row in self.rows:
            mark = row[0].strip()
            yield Line(old if mark == "-" else new, mark, row[1:])
            if mark != "+":
                old += 1
            if mark != "-":
                new += 1

    def reversed(self) -> "Hunk":
        rows = [_OPPOSITE[row[0]] + row[1:] for row in self.rows]
        return Hunk(old_start=self.new_start, new_start=self.old_start, rows=rows)

    def old_places(self) -> set[int]:
        """The old lines that it removes, or adds in front of."""
        places, old = set(), max(self.old_start, 1)
        for row in self.rows:
            if row[0] != " ":
                places.add(old)
            if row[0] != "+":
                old += 1
        return places


@dataclass(frozen=True)
class Change:
    path: str
    # None for a new file.
    old_path: str | None
    hunks: tuple[Hunk, ...] = ()
    notes: tuple[str, ...] = ()
    deleted: bool = False
    mode: str = ""
    old_blob: str = ""
    # The whole of its old text, if that is known.
    before: str | None = None
    # Its names as the diff wrote them, before a leading folder was taken off.
    spellings: tuple[str, ...] = ()
    # Why the diff does not show its text, or not all of it.
    unread: str | None = None
    gap: str | None = None

    def lines(self) -> Iterator[Line | None]:
        """None stands between two hunks."""
        for position, hunk in enumerate(self.hunks):
            if position:
                yield None
            yield from hunk.lines()

    def in_whole_file(self) -> list[tuple[int | None, str]] | None:
        """Every line of both sides, each with its position among `lines()` if a hunk shows it.

        None if the old text is unknown, or is not what the hunks were made from.
        """
        before = "" if self.old_path is None else self.before
        if before is None:
            return None
        old_rows = before.split("\n")
        rows: list[tuple[int | None, str]] = []
        done = position = 0
        for hunk in self.hunks:
            removed_or_kept = [row[1:] for row in hunk.rows if row[0] != "+"]
            # A hunk with no old line is numbered by the line that it follows.
            start = hunk.old_start - 1 if removed_or_kept else hunk.old_start
            if start < done or old_rows[start : start + len(removed_or_kept)] != removed_or_kept:
                return None
            rows += [(None, text) for text in old_rows[done:start]]
            rows += [(at, row[1:]) for at, row in enumerate(hunk.rows, position)]
            done = start + len(removed_or_kept)
            position += len(hunk.rows) + 1
        return rows + [(None, text) for text in old_rows[done:]]

    def after(self) -> str | None:
        """The whole of its new text, if that can be known."""
        whole = self.in_whole_file()
        if whole is None:
            return None
        removed = {at for at, line in enumerate(self.lines()) if line and line.mark == "-"}
        return "\n".join(text for at, text in whole if at not in removed)

    def placed_in(self, text: str) -> "Change":
        """With its old text, if `text` is the file as it was before or after this change."""
        unapplied = replace(self, before=text)
        if unapplied.in_whole_file() is not None:
            return unapplied
        undoing = replace(unapplied, hunks=tuple(hunk.reversed() for hunk in self.hunks))
        return replace(self, before=undoing.after())

    def noted(self, note: str) -> "Change":
        return replace(self, notes=(*self.notes, note))


def hunks_between(old: str, new: str) -> tuple[Hunk, ...]:
    """For texts that git does not hold, such as the source of a notebook's cells."""
    before, after = old.split("\n")[:-1], new.split("\n")[:-1]
    hunks = []
    for steps in difflib.SequenceMatcher(None, before, after).get_grouped_opcodes(_CONTEXT_LINES):
        _, old_start, _, new_start, _ = steps[0]
        hunk = Hunk(old_start + 1 if before else 0, new_start + 1)
        for step, old_from, old_to, new_from, new_to in steps:
            if step == "equal":
                hunk.rows.extend(f" {row}" for row in before[old_from:old_to])
            else:
                hunk.rows.extend(f"-{row}" for row in before[old_from:old_to])
                hunk.rows.extend(f"+{row}" for row in after[new_from:new_to])
        hunks.append(hunk)
    return tuple(hunks)


def between_notebooks(change: Change, old: bytes, new: bytes) -> Change:
    """The change to the source of the cells. Raises Omitted if either cannot be read."""
    before = decoding.cell_source(old)
    hunks = hunks_between(before, decoding.cell_source(new))
    if not hunks and change.path == change.old_path and not change.deleted:
        return replace(change, hunks=(), unread="only a notebook's outputs or metadata changed")
    return replace(change, hunks=hunks, before=before, unread=None).noted(decoding.NOTEBOOK_NOTE)
