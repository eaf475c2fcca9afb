"""A job: the scratch folder, the slots and the stop signal that one run's turns share."""

import errno
import math
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from advisor.core.errors import AdvisorError, cancelled, sandboxed
from advisor.core.records import Progress
from advisor.system import leases, paths, process

HEARTBEAT = 10
_RUN = "run"
_CANCEL = "cancel"


class Job:
    def __init__(
        self, lease: leases.Lease, progress: Progress, stop: threading.Event, most: float = math.inf
    ) -> None:
        """`most` bounds the whole job in seconds, waiting included."""
        self.lease = lease
        self.progress = progress
        self._stop = stop
        self._most = most
        self._started = self._beat = time.monotonic()
        self._cancel = lease.folder / _CANCEL

    def watch(self) -> None:
        """Called while anything waits: raises if the job must end, and keeps the heartbeat."""
        if self._stop.is_set() or self._cancel.exists():
            raise cancelled()
        now = time.monotonic()
        if now - self._started > self._most:
            raise timed_out(self._most)
        if now - self._beat >= HEARTBEAT:
            self._beat = now
            self.progress("", f"still working, {now - self._started:.0f} s")

    def empty_folder(self) -> Path:
        """Where children start. It is always the same, as Claude Code files threads by folder."""
        return paths.private_folder(self.lease.folder.parent.parent / "empty")

    @contextmanager
    def holding(self, names: Sequence[str], label: str, what: str) -> Iterator[None]:
        """Wait for any one of these leases."""
        under, told = self.lease.folder.parent, False
        while not (lease := next(filter(None, (leases.claim(n, under) for n in names)), None)):
            if not told:
                self.progress(label, f"waiting for {what}")
                told = True
            self.watch()
            time.sleep(process.TICK)
        try:
            yield
        finally:
            lease.release()


def claim(identifier: str) -> leases.Lease:
    """The job's own lease, which shows that it is alive and holds its attempt files."""
    try:
        lease = _claim(identifier, paths.home() / _RUN)
    except OSError as error:
        if error.errno in (errno.EROFS, errno.EPERM, errno.EACCES):
            raise sandboxed(f"it may not write to {paths.home()}") from None
        if error.errno not in leases.DISK_FULL:
            raise
        lease = _claim(identifier, leases.make_spare() / _RUN)
    return lease


def is_alive(identifier: str) -> bool:
    return any(map(leases.is_held, _folders(identifier)))


def ask_to_stop(identifier: str) -> None:
    """A note in the job's folder, not a signal: a process id may have been reused."""
    for folder in _folders(identifier):
        with suppress(FileNotFoundError):
            (folder / _CANCEL).touch()


def timed_out(seconds: float) -> AdvisorError:
    return AdvisorError(
        "timed_out",
        f"The advisor did not answer within {seconds:g} s.",
        "Send less, lower the effort, or raise deadline_seconds under [limits].",
    )


def _folders(identifier: str) -> list[Path]:
    return [home / _RUN / identifier for home in (paths.home(), leases.spare())]


def _claim(identifier: str, under: Path) -> leases.Lease:
    lease = leases.claim(identifier, under)
    assert lease, "a new id is free"
    leases.sweep(under)
    try:
        leases.require_room(lease.folder)
    except OSError:
        lease.release()
        raise
    return lease
