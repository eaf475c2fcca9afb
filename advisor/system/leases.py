"""Scratch folders that double as locks between processes.

A lease is a private folder with `flock` held on it. The kernel drops the lock when the holder
dies, so a killed run frees its slot, reads as dead and gets swept, and no process id is kept.
"""

import errno
import hashlib
import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from advisor.core.errors import AdvisorError
from advisor.system import paths

# Windows lacks it, and must get as far as `require_posix`.
with suppress(ImportError):
    import fcntl

# The folder, in a home, that holds the leases of running work.
RUN = "run"
DISK_FULL = (errno.ENOSPC, errno.EDQUOT)
_ROOM = 1 << 20


class Lease(NamedTuple):
    folder: Path
    descriptor: int

    def release(self) -> None:
        try:
            with suppress(FileNotFoundError), exclusive(self.folder.parent):
                shutil.rmtree(self.folder, ignore_errors=True)
        finally:
            os.close(self.descriptor)


def require_posix() -> None:
    if sys.platform == "win32" or sys.modules.get("fcntl") is None:
        raise AdvisorError(
            "host_unsupported",
            "Native Windows lacks the file locks and process groups that are needed.",
            "Use WSL 2, and install the host and codex-advisor inside it.",
            "native_windows",
        )


def spare() -> Path:
    """A folder for when the disk of the product's own is full. It may not exist."""
    home = hashlib.sha256(os.fsencode(paths.home())).hexdigest()[:8]
    return Path(os.environ.get("TMPDIR") or "/tmp", f"codex-advisor-{os.getuid()}-{home}")


def make_spare() -> Path:
    return ours(paths.private_folder(spare()))


def ours(folder: Path) -> Path:
    """Anyone can make a folder of that name in a shared place."""
    if (info := folder.lstat()).st_uid != os.getuid() or info.st_mode & 0o077:
        raise OSError(errno.EEXIST, "The spare folder is not private", folder)
    return folder


def require_room(folder: Path) -> None:
    """Empty folders can still be made on a disk that has no room for a child's files."""
    disk = os.statvfs(folder)
    if disk.f_blocks and disk.f_bavail * disk.f_frsize < _ROOM:
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC), folder)


def claim(name: str, under: Path) -> Lease | None:
    """Take the lease of that name, unless a living process has it."""
    paths.private_folder(under.parent)
    with exclusive(paths.private_folder(under)):
        folder = paths.private_folder(under / name)
        descriptor = _lock(folder, fcntl.LOCK_EX)
        return None if descriptor is None else Lease(folder, descriptor)


def is_held(folder: Path) -> bool:
    try:
        descriptor = _lock(folder, fcntl.LOCK_SH)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return False
    if descriptor is not None:
        os.close(descriptor)
    return descriptor is None


def sweep(under: Path) -> None:
    """Remove what killed runs left."""
    with exclusive(under):
        for folder in under.iterdir():
            if not is_held(folder):
                shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def exclusive(folder: Path) -> Iterator[None]:
    """Wait for a short turn at changing a folder."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def _lock(folder: Path, how: int) -> int | None:
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        fcntl.flock(descriptor, how | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return None
    return descriptor
