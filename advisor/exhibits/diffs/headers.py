"""What the lines above a file's hunks say, in git's diffs and in those of other tools."""

import codecs
import os
import re
from dataclasses import dataclass, replace

from advisor.exhibits import exhibit
from advisor.exhibits.diffs.change import Change, Hunk

_NO_FILE = "/dev/null"
_ESCAPE = re.compile(rb'\\(?:[0-3][0-7]{2}|[abfnrtv"\\])')
_INDEX = re.compile(r"index (?P<old>[0-9a-f]+)\.\.(?P<new>[0-9a-f]+)(?: (?P<mode>[0-7]+))?")
_MODE = re.compile(r"(?P<what>new file|deleted file|new|old) mode (?P<mode>[0-7]+)")
_MOVE = re.compile(r"(?:rename|copy) (?P<end>from|to) (?P<name>.+)")
_OTHER_GIT_FIELDS = ("similarity index ", "dissimilarity index ")
# How the id of an empty file begins, with SHA-1 and with SHA-256.
_EMPTY_BLOBS = ("e69de29", "473a0f4")
_BINARY = ("Binary files ", "GIT binary patch")
_PLAIN_STAMP = re.compile(r" +[0-9]{4}-[0-9]{2}-[0-9]{2} [0-9:.]+(?: [-+][0-9]{4})?$")
_LONGEST_NAMES = 4096
_UNNAMED = "(a file of the patch)"


@dataclass
class Header:
    """It is filled line by line. `git_names` is what follows `diff --git`."""

    git_names: str = ""
    minus: str = ""
    plus: str = ""
    moved_from: str = ""
    moved_to: str = ""
    created: bool = False
    deleted: bool = False
    mode: str = ""
    mode_changed: bool = False
    old_blob: str = ""
    blob_is_empty: bool = False
    binary: bool = False

    def take(self, row: str) -> bool:
        """Note one of git's fields. False if the row is none."""
        if index := _INDEX.fullmatch(row.rstrip()):
            self.old_blob = index["old"]
            self.blob_is_empty = any(
                blob.startswith(_EMPTY_BLOBS) for blob in index.group("old", "new")
            )
            self.mode = index["mode"] or self.mode
        elif mode := _MODE.fullmatch(row.rstrip()):
            self.mode = mode["mode"]
            self.created |= mode["what"] == "new file"
            self.deleted |= mode["what"] == "deleted file"
            self.mode_changed |= mode["what"] == "new"
        elif move := _MOVE.fullmatch(row):
            if move["end"] == "from":
                self.moved_from = unquote(move["name"])
            else:
                self.moved_to = unquote(move["name"])
        elif row.startswith(_BINARY):
            self.binary = True
        else:
            return row.startswith(_OTHER_GIT_FIELDS)
        return True

    def agrees_with(self, minus_row: str, plus_row: str) -> bool:
        """Where a patch was cut and joined, these may be the names of the next file."""
        own = self.moved_to or _named_twice(self.git_names) or ""
        return any(_name_in(row).rstrip().endswith(own.rstrip()) for row in (minus_row, plus_row))

    def take_names(self, minus_row: str, plus_row: str) -> None:
        self.minus, self.plus = _name_in(minus_row), _name_in(plus_row)
        self.created |= self.minus == _NO_FILE
        self.deleted |= self.plus == _NO_FILE

    def change(self, hunks: list[Hunk]) -> Change:
        old_path, path = self._paths()
        # `diff -N` shows a new file as a change from nothing.
        from_nothing = not self.git_names and bool(hunks) and hunks[0].old_start == 0
        created = self.created or (from_nothing and hunks[0].new_start == 1 and len(hunks) == 1)
        change = Change(
            path=path,
            old_path=None if created else old_path,
            hunks=tuple(hunks),
            deleted=self.deleted,
            mode=self.mode,
            old_blob=self.old_blob,
            spellings=tuple(name for name in (self.minus, self.plus) if name not in ("", _NO_FILE)),
        )
        if self.binary:
            return replace(change, unread=exhibit.BINARY)
        if not hunks and not self._needs_no_hunk():
            return replace(change, unread=exhibit.NOT_IN_PATCH)
        return change.noted(f"mode now {self.mode}") if self.mode_changed else change

    def _needs_no_hunk(self) -> bool:
        """An empty file, a plain rename and a new mode have none."""
        if self.created or self.deleted:
            return self.blob_is_empty
        return not self.old_blob and (self.mode_changed or bool(self.moved_to))

    def _paths(self) -> tuple[str, str]:
        if self.moved_from and self.moved_to:
            return self.moved_from, self.moved_to
        if name := _named_twice(self.git_names) or _named_twice(self.git_names.rstrip()):
            return name, name
        old = self.plus if self.minus == _NO_FILE else self.minus
        new = self.minus if self.plus == _NO_FILE else self.plus
        if not new:
            return _UNNAMED, _UNNAMED
        if _NO_FILE not in (self.minus, self.plus) and (name := _one_file(old, new)):
            return name, name
        return _without_prefix(old), _without_prefix(new)


def unquote(name: str) -> str:
    """Git writes an unusual name as a C string."""
    raw = name.encode(errors="surrogateescape")
    if len(raw) > 1 and raw.startswith(b'"') and raw.endswith(b'"'):
        raw = _ESCAPE.sub(_escaped_byte, raw[1:-1])
    return os.fsdecode(raw.replace(b"\0", b""))


def _escaped_byte(escape: re.Match[bytes]) -> bytes:
    return codecs.decode(escape[0], "unicode_escape").encode("latin-1")


def _name_in(row: str) -> str:
    """The name after `---` or `+++`, without the time or revision that may follow it."""
    name = row[len("--- ") :][:_LONGEST_NAMES].partition("\t")[0]
    return unquote(_PLAIN_STAMP.sub("", name))


def _named_twice(names: str) -> str | None:
    """Unless a file was moved, git's two names differ only in their a/ and b/."""
    middle = len(names) // 2
    if names[middle : middle + 1] != " ":
        return None
    return _one_file(unquote(names[:middle]), unquote(names[middle + 1 :]))


def _one_file(old: str, new: str) -> str | None:
    """The name of the file, if these differ only in the folders that were compared."""
    if old == new:
        return new
    old_parts, new_parts = old.split("/"), new.split("/")
    shared: list[str] = []
    while old_parts and new_parts and old_parts[-1] == new_parts[-1]:
        shared.insert(0, old_parts.pop())
        new_parts.pop()
    return "/".join(shared) or None


def _without_prefix(name: str) -> str:
    return name[len("a/") :] if name.startswith(("a/", "b/")) else name
