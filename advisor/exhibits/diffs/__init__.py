"""Unified diffs: how git's and anyone else's are read, and how one becomes an exhibit."""

import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import replace

from advisor.exhibits import decoding, exhibit
from advisor.exhibits.diffs import screening
from advisor.exhibits.diffs.change import Change
from advisor.exhibits.exhibit import Exhibit
from advisor.system import git

# Above this size a file is screened by its hunks alone.
SCREENED_WHOLE = 1 << 20
# The least that a line's number and its end add to it.
_NUMBER_BYTES = 2
# A diff is decoded so that each byte that is not UTF-8 becomes one of these.
_RAW_BYTE = re.compile("[\ud800-\udfff]")


def decode(data: bytes) -> str:
    return data.decode(errors="surrogateescape")


def with_old_texts(
    repository: git.Repository | None, changes: Iterable[Change], limit: int = SCREENED_WHOLE
) -> Iterator[Change]:
    """Each change with its old text, if it needs one and the repository has it."""
    changes = list(changes)
    names = {one.old_blob for one in changes if one.hunks and one.old_path and one.before is None}
    blobs = repository.blobs(filter(None, names), limit) if repository else ()
    texts = {blob.name: decode(blob.content) for blob in blobs if blob.content is not None}
    for change in changes:
        yield replace(change, before=texts.get(change.old_blob, change.before))


def to_exhibit(change: Change, limit: int = sys.maxsize) -> Exhibit:
    """A change that is plainly over `limit` bytes is only listed."""
    if change.unread:
        return exhibit.omit(change.path, change.unread)
    size = sum(len(row) + _NUMBER_BYTES for hunk in change.hunks for row in hunk.rows)
    if size > max(limit, SCREENED_WHOLE):
        left_out = exhibit.omit(change.path, exhibit.TOO_LARGE)
        return replace(left_out, exposed=screening.exposed_by_hunks(change))
    screened = screening.screen(change)
    added = (line.text for line in screened.lines if line and line.mark == "+")
    garbled = _RAW_BYTE.search("".join(added))
    return Exhibit(
        source=change.path,
        path=change.path,
        note=_note(change),
        body=decoding.without_nul(_RAW_BYTE.sub("\ufffd", exhibit.numbered(screened.lines))),
        masked=screened.masked,
        exposed=screened.exposed,
        old_path=None if change.old_path == change.path else change.old_path,
        gap=change.gap or (decoding.NOT_UTF8 if garbled else None),
    )


def _note(change: Change) -> str:
    if change.deleted:
        what = "deleted"
    elif change.old_path is None:
        what = "new file"
    elif change.old_path != change.path:
        what = f"renamed from {exhibit.quoted(change.old_path)}"
    else:
        what = "changed"
    return ", ".join([what, *change.notes])
