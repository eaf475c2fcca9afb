"""Read git's patch format."""

import codecs
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from advisor.exhibits import exhibit, secrets
from advisor.exhibits.exhibit import Exhibit, Line

_HUNK = re.compile(r"@@ -([0-9]{1,9})(?:,[0-9]+)? \+([0-9]{1,9})(?:,[0-9]+)? @@")
_NOTES = {
    "new file mode": "new file",
    "deleted file mode": "deleted",
    "new mode": "mode changed",
}


class Change(NamedTuple):
    """One file's part of a patch. `hunks` is still raw, since it may never be sent.

    `blob` names its new content or, for a deleted file, its old. `unread` is why it has no hunks.
    """

    path: str
    old_path: str
    note: str
    hunks: bytes
    mode: str
    blob: str
    binary: bool
    unread: str | None = None


def changes(patch: bytes) -> Iterator[Change]:
    # Inside a hunk every line starts with a mark, so content cannot pass for a header.
    for section in (b"\n" + patch).split(b"\ndiff --git ")[1:]:
        head, found, hunks = section.partition(b"\n@@ ")
        names, *fields = head.decode("ascii", "surrogateescape").split("\n")
        # Unless the file was renamed, the two names differ only in their a/ and b/.
        path = old_path = _unquote(names[len(names) // 2 + 1 :])[2:]
        note, mode, blob = "changed", "", ""
        for field in fields:
            words, _, last = field.rpartition(" ")
            if field.startswith("rename from "):
                old_path = _unquote(field.removeprefix("rename from "))
                note = f"renamed from {exhibit.quoted(old_path)}"
            elif field.startswith("rename to "):
                path = _unquote(field.removeprefix("rename to "))
            elif words in _NOTES:
                note, mode = _NOTES[words], last
            elif index := re.fullmatch(r"index (\w+)\.\.(\w+)(?: (\w+))?", field):
                blob, mode = index[2] if index[2].strip("0") else index[1], index[3] or mode
        binary = any(field.startswith("Binary files ") for field in fields)
        yield Change(path, old_path, note, found[1:] + hunks, mode, blob, binary)


def to_exhibit(change: Change) -> Exhibit:
    lines = list(_lines(change.hunks.decode(errors="replace")))
    content = "\n".join(line.text if line else "" for line in lines)
    masked, hits = secrets.mask_fragment(content, change.path)
    added = []
    for hit in (hit for hit in hits if hit.certain):
        # A key's body can be replaced between lines that stay.
        if new := [x.number for x in lines[hit.line - 1 : hit.last] if x and x.mark == "+"]:
            added.append(secrets.Hit(hit.kind, new[0], new[-1], certain=True))
    if hits:
        texts = masked.split("\n")
        lines = [line and line._replace(text=row) for line, row in zip(lines, texts, strict=True)]
    body = exhibit.numbered(lines)
    return Exhibit(change.path, change.path, change.note, body, len(hits), tuple(added))


def _lines(hunks: str) -> Iterator[Line | None]:
    old = new = 0
    for position, row in enumerate(hunks.split("\n")):
        mark = row[:1]
        if mark == "@" and (header := _HUNK.match(row)):
            old, new = int(header[1]), int(header[2])
            if position:
                yield None
        elif mark in ("+", "-", " "):
            yield Line(old if mark == "-" else new, mark.strip(), row[1:])
            old += mark != "+"
            new += mark != "-"


def _unquote(name: str) -> str:
    raw = name.encode("ascii", "surrogateescape")
    if len(raw) > 1 and raw[0] == raw[-1] == ord('"'):
        escape = rb'\\(?:[0-3][0-7]{2}|[abfnrtv"\\])'
        raw = re.sub(
            escape, lambda m: codecs.decode(m[0], "unicode_escape").encode("latin-1"), raw[1:-1]
        )
    return os.fsdecode(raw)
