"""Read a unified diff, from git or another tool, with whatever prose lies around it.

No changed line is dropped in silence: a hunk that is longer than it says is read to its end, and
one that is shorter is marked.
"""

import re
from collections.abc import Iterator
from dataclasses import replace

from advisor.exhibits import exhibit
from advisor.exhibits.diffs.change import Change, Hunk
from advisor.exhibits.diffs.headers import Header, unquote

CUT_SHORT = "is cut short or damaged in the patch"
_HUNK = re.compile(
    r"@@ -(?P<old>[0-9]{1,9})(?:,(?P<old_count>[0-9]{1,9}))?"
    r" \+(?P<new>[0-9]{1,9})(?:,(?P<new_count>[0-9]{1,9}))? @@"
)
_CONFLICT = re.compile(r"(?:diff --cc|diff --combined|\* Unmerged path) (?P<name>.+)")
_ONLY_IN = re.compile(r"Only in (?P<folder>.+?): (?P<name>.+)")
_BINARY_PAIR = re.compile(r"Binary files (?P<old>.{1,4096}?) and (?P<new>.+) differ")
# A file in a format that is not read: a context diff, a plain one, or Subversion's refusal.
_OTHER_FORMAT = re.compile(
    r"""diff\ .*\ (?P<compared> \S+ ) \n (?: \*\*\*\  | [0-9,]+[acd][0-9,]+ \n )
      | Index:\ (?P<indexed> .+ ) \n =+ \n Cannot\ display""",
    re.VERBOSE,
)
_GIT = "diff --git "
_MAIL_SIGNATURE = "-- "


def changes(patch: str) -> Iterator[Change]:
    return _Reader(patch).changes()


class _Reader:
    def __init__(self, patch: str) -> None:
        self._rows = patch.removesuffix("\n").split("\n")
        self._at = 0
        self._damaged = False

    def changes(self) -> Iterator[Change]:
        latest = None
        while self._at < len(self._rows):
            row = self._peek()
            if row.startswith(_GIT) or self._at_names():
                latest = self._file()
                yield latest
                continue
            if other := self._in_other_format():
                yield other
            self._at += 1
            if row.startswith("@@ "):
                yield _stray_hunk(latest)
            elif unshown := _named_but_not_shown(row):
                yield unshown

    def _peek(self, ahead: int = 0) -> str:
        at = self._at + ahead
        return self._rows[at].removesuffix("\r") if at < len(self._rows) else ""

    def _at_names(self) -> bool:
        return (
            self._peek().startswith("--- ")
            and self._peek(1).startswith("+++ ")
            and self._peek(2).startswith("@@ ")
        )

    def _in_other_format(self) -> Change | None:
        if not self._peek().startswith(("diff ", "Index: ")):
            return None
        if not (found := _OTHER_FORMAT.match("\n".join(map(self._peek, range(3))))):
            return None
        path = unquote(found["compared"] or found["indexed"])
        return Change(path, path, unread=exhibit.NOT_IN_PATCH)

    def _file(self) -> Change:
        header = Header()
        if self._peek().startswith(_GIT):
            header.git_names = self._peek().removeprefix(_GIT)
            self._at += 1
            while header.take(self._peek()):
                self._at += 1
        self._damaged = False
        hunks = []
        minus, plus = self._peek(), self._peek(1)
        if minus.startswith("--- ") and plus.startswith("+++ ") and header.agrees_with(minus, plus):
            header.take_names(minus, plus)
            self._at += 2
            self._damaged = not _HUNK.match(self._peek())
        while numbers := _HUNK.match(self._peek()):
            self._at += 1
            hunks.append(self._hunk(numbers))
        change = header.change(hunks)
        return replace(change, gap=CUT_SHORT) if self._damaged else change

    def _hunk(self, numbers: re.Match[str]) -> Hunk:
        hunk = Hunk(int(numbers["old"]), int(numbers["new"]))
        old_left = int(numbers["old_count"] or 1)
        new_left = int(numbers["new_count"] or 1)
        while self._at < len(self._rows) and self._is_content(old_left, new_left):
            # Editors and mailers strip the space from an empty line of context.
            row = self._rows[self._at] if self._peek() else " "
            self._at += 1
            if row.startswith("\\"):
                continue
            hunk.rows.append(row)
            if not row.startswith("+"):
                old_left -= 1
            if not row.startswith("-"):
                new_left -= 1
        # A diff of words marks no line, or ends each with a tilde.
        is_of_words = self._peek() == "~" or all(row.startswith(" ") for row in hunk.rows)
        self._damaged |= old_left > 0 or new_left > 0 or is_of_words
        return hunk

    def _is_content(self, old_left: int, new_left: int) -> bool:
        row = self._peek()
        # A hunk's last two lines can look like the next file's names.
        if row.startswith("--- ") and self._at_names():
            return (old_left, new_left) == (1, 1)
        if old_left > 0 or new_left > 0:
            return not row or row[0] in "+- \\"
        if not row:
            return self._peek(1).startswith(("+", "@@ "))
        return row[0] in "+- \\" and row != _MAIL_SIGNATURE


def _stray_hunk(latest: Change | None) -> Change:
    """A hunk that follows no header cannot be given to a file, and so cannot be screened."""
    path = latest.path if latest else "(patch)"
    return Change(path, path, unread=exhibit.UNREADABLE)


def _named_but_not_shown(row: str) -> Change | None:
    if conflict := _CONFLICT.fullmatch(row):
        path = unquote(conflict["name"])
        return Change(path, path, unread=exhibit.UNMERGED)
    if only := _ONLY_IN.fullmatch(row):
        path = unquote(f"{only['folder'].rstrip('/')}/{only['name']}")
        return Change(path, path, unread=exhibit.NOT_IN_PATCH)
    if pair := _BINARY_PAIR.fullmatch(row):
        header = Header(binary=True)
        header.take_names(f"--- {pair['old']}", f"+++ {pair['new']}")
        return header.change([])
    return None
