"""Exhibits from files, line ranges and folders."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.exhibits import exhibit, listing
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.workspace import Workspace, denied

FILE_LIMIT = 16 << 20
SNIFF = 8000


class Omitted(Exception):
    """A file is not sent."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Room:
    """The bytes that exhibits may still take. Once it has run out, no more is read."""

    def __init__(self, left: int) -> None:
        self.left = left

    def fit(self, made: Exhibit) -> Exhibit:
        if made.omitted:
            return made
        if (weight := made.weight) > self.left:
            return exhibit.omit(made.path, exhibit.TOO_LARGE)
        self.left -= weight
        return made


def attach(workspace: Workspace, spec: str, room: Room, exact: bool = True) -> Iterator[Exhibit]:
    """`PATH` or `PATH:A-B`. What is named and may not be sent is refused."""
    workspace.require()
    given, span = split(workspace, spec)
    try:
        name = _permitted(workspace, workspace.folder / given)
        if os.path.isdir(workspace.root / name) and not span:
            yield from (met(workspace, *entry, room) for entry in listing.below(workspace, name))
            return
        content = read(workspace.root / name, FILE_LIMIT if span else room.left)
    except Omitted as omitted:
        if omitted.reason == exhibit.DENIED:
            raise denied(Path(given), "is excluded by [projects]", workspace.settings) from None
        if omitted.reason != exhibit.TOO_LARGE:
            raise refusal(spec, omitted.reason) from None
        if span:
            raise text.too_large(given, FILE_LIMIT, "Quote the lines instead.") from None
        yield exhibit.omit(name, omitted.reason)
        return
    if exact and span and span[1] > (lines := exhibit.line_count(content)):
        raise refusal(spec, f"the range goes past the end, at line {lines}", "Shorten the range.")
    yield room.fit(exhibit.from_text(name, content, span))


def met(workspace: Workspace, name: str, reason: str | None, room: Room, mark: str = "") -> Exhibit:
    """A file met in a folder or a diff. What may not be sent is left out, and listed."""
    try:
        content = load(workspace, name, reason, room.left)
    except Omitted as omitted:
        return exhibit.omit(name, omitted.reason)
    return room.fit(exhibit.from_text(name, content, mark=mark, note="new file" if mark else ""))


def load(workspace: Workspace, name: str, reason: str | None, limit: int) -> str:
    """The text of a listed file. A link is not followed: it has no text of its own."""
    if reason:
        raise Omitted(reason)
    path = workspace.root / name
    if os.path.realpath(path) != str(path):
        raise Omitted("a symbolic link" if workspace.resolve(path) else exhibit.OUTSIDE)
    return read(path, limit)


def read(path: Path, limit: int) -> str:
    try:
        if stat.S_ISDIR(mode := path.lstat().st_mode):
            raise Omitted(exhibit.SUBMODULE if (path / ".git").exists() else "a folder")
        if not stat.S_ISREG(mode):
            raise Omitted("not a regular file")
        # It may have become a pipe or a link since it was judged.
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as stream:
            data = stream.read(SNIFF)
            if b"\0" not in data:
                if os.fstat(stream.fileno()).st_size > limit:
                    raise Omitted(exhibit.TOO_LARGE)
                data += stream.read()
    except OSError as error:
        absent = error.errno in (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG)
        raise Omitted(exhibit.MISSING if absent else exhibit.UNREADABLE) from None
    return as_text(data)


def as_text(data: bytes) -> str:
    if b"\0" in data:
        raise Omitted(binary_or_wide(data))
    return data.decode("utf-8-sig", errors="replace")


def binary_or_wide(start: bytes) -> str:
    """UTF-16 looks binary, but a review that has left it unread is not complete."""
    return exhibit.UTF16 if start[:2] in (b"\xff\xfe", b"\xfe\xff") else exhibit.BINARY


def split(workspace: Workspace, spec: str) -> tuple[str, tuple[int, int] | None]:
    # Of the surrogates, only those that stand for a file name's raw bytes can be encoded.
    if not 0 < len(spec) <= 4096 or re.search(r"[\0\ud800-\udc7f\udd00-\udfff]", spec):
        raise refusal(spec[:80], "it is not a path")
    match = re.fullmatch(r"(.+):([0-9]{1,9})(?:-([0-9]{1,9}))?", spec, re.DOTALL)
    if not match or os.path.lexists(workspace.folder / spec):
        return spec, None
    first, last = int(match[2]), int(match[3] or match[2])
    if not 0 < first <= last:
        raise refusal(spec, "a range is A-B, with 1 <= A <= B", "Correct the range.")
    return match[1], (first, last)


def refusal(spec: str, reason: str, hint: str | None = None) -> AdvisorError:
    return AdvisorError(
        "exhibit_refused",
        f"{exhibit.quoted(spec)} cannot be sent: {reason}.",
        hint or "Name a text file or folder inside the workspace that git does not ignore.",
        reason,
    )


def _permitted(workspace: Workspace, path: Path) -> str:
    """Both a link's own name and the place that it leads to must pass."""
    name = workspace.resolve(path)
    if name is None:
        raise Omitted(exhibit.OUTSIDE)
    spellings = [name + "/" * os.path.isdir(path)]
    if os.path.islink(path) and (parent := workspace.resolve(path.parent)):
        spellings.append(os.path.join(parent, path.name))
    reason = next(filter(None, map(workspace.objection, spellings)), None)
    if reason := reason or workspace.withheld([name]).get(name):
        raise Omitted(reason)
    return name
