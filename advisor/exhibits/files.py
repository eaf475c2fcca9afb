"""Read a file without following a link or waiting on a pipe, and say what may be named as one."""

import errno
import os
import re
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import BinaryIO

from advisor.core.errors import AdvisorError
from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.workspace import Workspace
from advisor.system import paths

FILE_LIMIT = 16 << 20
_LONGEST_PATH = 4096
_NO_SUCH_FILE = (errno.ENOENT, errno.ENOTDIR, errno.ENAMETOOLONG)
# Of the surrogates, only those that stand for a file name's raw bytes can be encoded.
_NOT_IN_A_PATH = re.compile(r"[\0\ud800-\udc7f\udd00-\udfff]")
_RANGE = re.compile(r"(?P<path>.+):(?P<first>[0-9]{1,9})(?:-(?P<last>[0-9]{1,9}))?", re.DOTALL)


class Omitted(Exception):
    """A file is not sent."""

    def __init__(self, reason: str) -> None:
        self.reason = reason


class Room:
    """The bytes that exhibits may still take."""

    def __init__(self, left: int) -> None:
        self.left = left

    def fit(self, made: Exhibit) -> Exhibit:
        """The exhibit, or word that it is too large."""
        if made.omitted:
            return made
        if (weight := made.weight) > self.left:
            left_out = exhibit.omit(made.path, exhibit.TOO_LARGE)
            return replace(left_out, role=made.role, exposed=made.exposed)
        self.left -= weight
        return made


@contextmanager
def opened(workspace: Workspace, name: str) -> Iterator[tuple[BinaryIO, int]]:
    """A regular file and its size. A link is not followed: it has no text of its own."""
    path = workspace.root / name
    if os.path.realpath(path) != str(path):
        raise Omitted(exhibit.LINK if workspace.resolve(path) else exhibit.OUTSIDE)
    try:
        status = path.lstat()
        if stat.S_ISDIR(status.st_mode):
            raise Omitted(exhibit.SUBMODULE if (path / ".git").exists() else exhibit.FOLDER)
        if not stat.S_ISREG(status.st_mode):
            raise Omitted("not a regular file")
        with paths.open_regular(path) as stream:
            yield stream, status.st_size
    except OSError as error:
        absent = error.errno in _NO_SUCH_FILE
        raise Omitted(exhibit.MISSING if absent else exhibit.UNREADABLE) from None


def split(workspace: Workspace, spec: str) -> tuple[str, tuple[int, int] | None]:
    """The path and the range of lines in `PATH` or `PATH:A-B`."""
    if not 0 < len(spec) <= _LONGEST_PATH or _NOT_IN_A_PATH.search(spec):
        raise refusal(spec[:80], "it is not a path")
    ranged = _RANGE.fullmatch(spec)
    if not ranged or os.path.lexists(workspace.folder / spec):
        return spec, None
    first = int(ranged["first"])
    last = int(ranged["last"] or first)
    if not 0 < first <= last:
        raise refusal(spec, "a range is A-B, with 1 <= A <= B", "Correct the range.")
    return ranged["path"], (first, last)


def refusal(spec: str, reason: str, hint: str | None = None) -> AdvisorError:
    return AdvisorError(
        "exhibit_refused",
        f"{exhibit.quoted(spec)} cannot be sent: {reason}.",
        hint or "Name a text file or folder inside the workspace that git does not ignore.",
        reason,
    )
