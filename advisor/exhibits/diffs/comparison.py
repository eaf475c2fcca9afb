"""Git's comparison of a base with a commit, the index or the files: first the list, then text."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from advisor.exhibits import decoding, diffs, exhibit, file_types, files
from advisor.exhibits.diffs import patch
from advisor.exhibits.diffs.change import LINK_MODE, Change, Hunk, between_notebooks
from advisor.exhibits.scopes import INDEX
from advisor.exhibits.workspace import Workspace
from advisor.system import git

DIFF_LIMIT = 32 << 20
_FIND = ("-M", "-l1000", "--ignore-submodules=dirty")
# Git reads an unchanged file in place of its blob, unless it would have to convert the file. That
# would show what a filter kept out, once the filter's attribute is gone.
_BLOBS_ONLY = ("-c", "core.autocrlf=input")
# A file that is only announced, with `git add -N`, is not in a commit.
_STAGED = ("--cached", "--ita-invisible-in-index")
# With --text, no attribute can make git call a source file binary.
_SHOW = (
    *("-p", "-U3", "--full-index", "--text", "--no-ext-diff", "--no-textconv", "--no-color"),
    *("--diff-algorithm=myers", "--indent-heuristic"),
)


@dataclass(frozen=True)
class Entry:
    """A file that may differ. A blob is None where there is no file, or git has not stored it."""

    path: str
    old_path: str | None
    old_blob: str | None
    new_blob: str | None
    mode: str
    deleted: bool
    unmerged: bool

    @property
    def names(self) -> set[str]:
        return {self.path, self.old_path or self.path}


@dataclass(frozen=True)
class Comparison:
    workspace: Workspace
    repository: git.Repository
    base: str
    tip: str | None

    def entries(self) -> list[Entry]:
        """Against the files, this includes those that were only touched."""
        fields = iter(self.repository.names(*self._command("--raw", "-z", "--no-abbrev"), "--"))
        found = []
        for summary in fields:
            old_mode, new_mode, old_blob, new_blob, status = summary.removeprefix(":").split(" ")
            old_path = next(fields)
            path = next(fields) if status.startswith("R") else old_path
            entry = Entry(
                path=path,
                old_path=None if status == "A" else old_path,
                old_blob=old_blob if old_blob.strip("0") else None,
                new_blob=new_blob if new_blob.strip("0") else None,
                mode=old_mode if status == "D" else new_mode,
                deleted=status == "D",
                unmerged=status == "U",
            )
            found.append(entry)
        return self._without_unstored(found) if self.tip is None else found

    def _without_unstored(self, entries: list[Entry]) -> list[Entry]:
        """In looking for renames, git gives each new file an id, whether or not it stores that."""
        new = {one.new_blob for one in entries if one.new_blob and one.path != one.old_path}
        unstored = new - self.repository.sizes(new).keys()
        return [replace(x, new_blob=None) if x.new_blob in unstored else x for x in entries]

    def changes(self, entries: Sequence[Entry]) -> Iterator[Change]:
        notebooks = [entry for entry in entries if any(map(file_types.is_notebook, entry.names))]
        yield from map(self._notebook, notebooks)
        if others := [entry for entry in entries if entry not in notebooks]:
            yield from diffs.with_old_texts(self.repository, self._patched(others))

    def _command(self, *options: str) -> list[str]:
        if self.tip is None:
            return ["diff-index", *_FIND, *options, self.base]
        if self.tip == INDEX:
            return [*_BLOBS_ONLY, "diff-index", *_STAGED, *_FIND, *options, self.base]
        return [*_BLOBS_ONLY, "diff-tree", "-r", *_FIND, *options, self.base, self.tip]

    def _patched(self, entries: list[Entry]) -> Iterator[Change]:
        names = {name for entry in entries for name in entry.names}
        command = ("--literal-pathspecs", *self._command(*_SHOW), "--", *names)
        done = self.repository.run(*command, limit=DIFF_LIMIT)
        if done.overflowed:
            yield from (Change(one.path, one.old_path, unread=exhibit.TOO_LARGE) for one in entries)
            return
        for change in patch.changes(diffs.decode(bytes(done.stdout))):
            # Where a file became a folder, its name also brings in all that lies below it.
            if {change.path, change.old_path or change.path} <= names:
                yield self._checked(change)
            elif change.path in names or change.old_path in names:
                known = change.path if change.path in names else str(change.old_path)
                yield Change(known, known, unread=exhibit.UNREADABLE)

    def _checked(self, change: Change) -> Change:
        if change.mode == LINK_MODE and self._leads_outside(change):
            return replace(change, unread=exhibit.OUTSIDE)
        removed = (row for hunk in change.hunks for row in hunk.rows if row.startswith("-"))
        if sum(row.count("\0") for row in removed) > 2:
            # The old side was binary, but the new one can be read.
            return replace(change, hunks=tuple(map(_without_removals, change.hunks)))
        return change

    def _leads_outside(self, link: Change) -> bool:
        """A link's content is the path that it points to."""
        folder = (self.workspace.root / link.path).parent
        targets = [line.text for line in link.lines() if line]
        with suppress(ValueError):
            return any(self.workspace.resolve(folder / os.fsdecode(to)) is None for to in targets)
        return True

    def _notebook(self, entry: Entry) -> Change:
        change = Change(entry.path, entry.old_path, deleted=entry.deleted)
        try:
            return between_notebooks(change, self._content(entry.old_blob), self._after(entry))
        except files.Omitted as omitted:
            return replace(change, unread=omitted.reason)

    def _after(self, entry: Entry) -> bytes:
        if entry.new_blob or entry.deleted:
            return self._content(entry.new_blob)
        with files.opened(self.workspace, entry.path) as (stream, size):
            if size > decoding.NOTEBOOK_LIMIT:
                raise files.Omitted(exhibit.TOO_LARGE)
            return stream.read()

    def _content(self, name: str | None) -> bytes:
        for blob in self.repository.blobs([name] if name else [], decoding.NOTEBOOK_LIMIT):
            if blob.content is None:
                raise files.Omitted(exhibit.TOO_LARGE)
            return blob.content
        return b""


def _without_removals(hunk: Hunk) -> Hunk:
    return replace(hunk, rows=[row for row in hunk.rows if not row.startswith("-")])
