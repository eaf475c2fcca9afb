"""Copies of the files that were dirty when a turn began: git has no record of those."""

import os
from pathlib import Path

from advisor.exhibits import exhibit
from advisor.exhibits.files import Omitted
from advisor.exhibits.privacy import Privacy
from advisor.exhibits.workspace import Workspace
from advisor.turns import state, versions
from advisor.turns.notes import Note, Notes, write_whole
from advisor.turns.versions import Version

LARGEST_COPY = 4 << 20
ALL_COPIES = 32 << 20
# A copy's first line is the file's mode, and the rest its content. Or it is this, and the reason.
_NOT_KEPT = "not kept"


def keep(notes: Notes, note: Note, workspace: Workspace) -> None:
    """Copy what a saved note needs. Of a file that may not be sent, only the reason is kept."""
    wanted = note.files_to_copy()
    reasons = Privacy(workspace).reasons(wanted.values())
    room = ALL_COPIES
    for stamp, name in wanted.items():
        copy = Path(notes.copies, stamp)
        if reason := reasons[name]:
            write_whole(str(copy), f"{_NOT_KEPT}\n{reason}".encode())
        elif not copy.exists():
            write_whole(str(copy), _copy_of(workspace, name, stamp, min(LARGEST_COPY, room)))
        room -= copy.stat().st_size
    notes.sweep()


def read(notes: Notes, stamp: str) -> Version | None:
    """The file that had this stamp. Raises Omitted if it was not kept."""
    if stamp == state.ABSENT:
        return None
    try:
        with open(os.path.join(notes.copies, stamp), "rb") as stream:
            mode = stream.readline().decode().strip()
            content = stream.read()
    except FileNotFoundError:
        raise Omitted(exhibit.TOO_LARGE) from None
    if mode == _NOT_KEPT:
        raise Omitted(content.decode())
    return Version(mode, content) if mode else None


def _copy_of(workspace: Workspace, name: str, stamp: str, limit: int) -> bytes:
    try:
        version = versions.on_disk(workspace, name, limit)
        if state.stamp(str(workspace.root / name)) != stamp:
            raise Omitted(exhibit.UNREADABLE)
    except Omitted as omitted:
        return f"{_NOT_KEPT}\n{omitted.reason}".encode()
    if version is None:
        return b""
    assert isinstance(version.content, bytes)
    return version.mode.encode() + b"\n" + version.content
