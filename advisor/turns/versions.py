"""One version of one file, and how to read it from a work tree."""

import os
import stat
from dataclasses import dataclass
from typing import NamedTuple

from advisor.exhibits import decoding, exhibit, files
from advisor.exhibits.diffs.change import LINK_MODE
from advisor.exhibits.files import Omitted
from advisor.exhibits.workspace import Workspace

_PLAIN_MODE = "100644"
_EXECUTABLE_MODE = "100755"


@dataclass(frozen=True)
class Version:
    """`content` is the bytes themselves, or the id of a blob that git holds."""

    mode: str
    content: bytes | str


class Pair(NamedTuple):
    """A change to one file. None stands for "no such file"."""

    before: Version | None
    after: Version | None


# What turns one revision into another: the change to each path.
Delta = dict[str, Pair]


def on_disk(workspace: Workspace, name: str, limit: int) -> Version | None:
    """Raises Omitted for what is not text of at most `limit` bytes. No link is followed."""
    path = workspace.root / name
    if os.path.realpath(path.parent) != str(path.parent):
        return None
    if os.path.islink(path):
        return Version(LINK_MODE, os.fsencode(os.readlink(path)))
    if os.path.isdir(path):
        return None
    with files.opened(workspace, name) as (stream, size):
        start = stream.read(decoding.START)
        if reason := decoding.why_not_text(name, start):
            raise Omitted(reason)
        if size > limit:
            raise Omitted(exhibit.TOO_LARGE)
        executable = os.fstat(stream.fileno()).st_mode & stat.S_IXUSR
        mode = _EXECUTABLE_MODE if executable else _PLAIN_MODE
        return Version(mode, start + stream.read(limit))
