"""The runs of changed lines in a subject, and how likely each is to have changed behaviour."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Exhibit, Line
from advisor.exhibits.related import languages, mentions

_TOKEN = re.compile(r"\w+|\S")
_DOCUMENT = 0.02
_PERIPHERAL = 0.15
_NO_LOGIC = 0.05
_LOST_IMPORT = 0.25
_RENAMING = 0.1
# New code brings its own surroundings, and has no callers yet that it could break.
_NEW_BLOCK = 0.6
_NEW_BLOCK_LINES = 25
# One name put for another in this many places is a renaming, and not a choice.
_RENAMED_TIMES = 4
# A file that is sent whole lacks the least, so only so many of those are looked into.
_MOST_WHOLE_FILES = 25


@dataclass(frozen=True)
class Edit:
    """`lines` is where it stands in the new file: for a removal, the line before the gap.

    `weight` is 1 for the edits that matter most.
    """

    path: str
    lines: range
    added: list[Line]
    removed: list[Line]
    is_whole_file: bool
    weight: float = 1


def edits_in(subjects: Sequence[Exhibit]) -> list[Edit]:
    """Weightiest first."""
    edits = [edit for subject in subjects for edit in _runs(subject)]
    swaps = [_swap(edit) for edit in edits]
    times = Counter(swaps)
    del times[None]
    weights = [_weight(edit, times[swap]) for edit, swap in zip(edits, swaps, strict=True)]
    greatest = max(weights, default=1)
    weighed = [
        replace(edit, weight=weight / greatest) for edit, weight in zip(edits, weights, strict=True)
    ]
    weighed.sort(key=lambda edit: -edit.weight)
    whole_files = [edit for edit in weighed if edit.is_whole_file]
    surplus = {edit.path for edit in whole_files[_MOST_WHOLE_FILES:]}
    return [edit for edit in weighed if edit.path not in surplus]


def _runs(subject: Exhibit) -> Iterator[Edit]:
    lines = list(exhibit.lines_of(subject.body))
    if not any(line and line.mark for line in lines):
        # A file that is reviewed whole, or a range of one: every line counts.
        lines = [line and line._replace(mark="+") for line in lines]
    previous = None
    for is_changed, group in groupby(lines, key=lambda line: bool(line and line.mark)):
        run = list(group)
        if not is_changed:
            previous = run[-1]
            continue
        added = [line for line in run if line and line.mark == "+"]
        removed = [line for line in run if line and line.mark == "-"]
        placed = added or [previous or removed[0]]
        yield Edit(
            path=subject.path,
            lines=range(placed[0].number, placed[-1].number + 1),
            added=added,
            removed=removed,
            is_whole_file=len(run) == len(lines) and placed[0].number == 1,
        )


def _weight(edit: Edit, times_swapped: int) -> float:
    if languages.is_document(edit.path):
        return _DOCUMENT
    of_file = _PERIPHERAL if languages.is_peripheral(edit.path) else 1
    if _logic(edit.added) == _logic(edit.removed):
        loses_import = any(mentions.is_import(line.text) for line in edit.removed)
        return of_file * (_LOST_IMPORT if loses_import else _NO_LOGIC)
    if times_swapped >= _RENAMED_TIMES:
        return of_file * _RENAMING
    if not edit.removed and len(edit.added) > _NEW_BLOCK_LINES:
        return of_file * _NEW_BLOCK
    return of_file


def _logic(lines: list[Line]) -> list[str]:
    """Indentation stays, since in some languages it is logic."""
    texts = (line.text.rstrip() for line in lines)
    return [
        text
        for text in texts
        if text and not (mentions.is_comment(text) or mentions.is_import(text))
    ]


def _swap(edit: Edit) -> tuple[str, str] | None:
    """The old and the new name, if the edit does nothing but put one for the other."""
    if len(edit.added) != len(edit.removed):
        return None
    old = _TOKEN.findall(" ".join(line.text for line in edit.removed))
    new = _TOKEN.findall(" ".join(line.text for line in edit.added))
    if len(old) != len(new):
        return None
    swaps = {pair for pair in zip(old, new, strict=True) if pair[0] != pair[1]}
    if len(swaps) != 1:
        return None
    old_name, new_name = swaps.pop()
    return (old_name, new_name) if old_name.isidentifier() and new_name.isidentifier() else None
