"""A job: the scratch folder, the slots and the stop signal that one run's sessions share."""

import errno
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from advisor.core.errors import AdvisorError, cancelled, sandboxed
from advisor.core.records import Progress
from advisor.system import leases, paths, process, programs

_HEARTBEAT_SECONDS = 10
_CANCEL = "cancel"
_READ_ONLY = (errno.EROFS, errno.EPERM, errno.EACCES)


class Job:
    def __init__(
        self,
        identifier: str,
        *,
        progress: Progress,
        stop: threading.Event,
        time_limit: float | None,
    ) -> None:
        """`time_limit` bounds the whole job in seconds, waiting included."""
        self.id = identifier
        self.progress = progress
        self._stop = stop
        self._time_limit = time_limit
        self._started = time.monotonic()
        self._last_beat = self._started
        self._lease: leases.Lease | None = None

    def begin(self) -> None:
        """Take the lease that shows this job to be alive, and that holds its attempt files."""
        try:
            self._lease = _claim(self.id, paths.home() / leases.RUN)
        except OSError as error:
            if error.errno in _READ_ONLY:
                raise read_only_home() from None
            if error.errno not in leases.DISK_FULL:
                raise
            self._lease = _claim(self.id, leases.make_spare() / leases.RUN)

    def end(self) -> None:
        if self._lease:
            self._lease.release()

    @property
    def folder(self) -> Path:
        assert self._lease, "the job has begun"
        return self._lease.folder

    def empty_folder(self) -> Path:
        """Where children start. It is always the same, as Claude Code files threads by folder."""
        home = self.folder.parent.parent
        return paths.private_folder(home / "empty")

    def watch(self) -> None:
        """Called while anything waits: raises if the job must end, and keeps the heartbeat."""
        if self._stop.is_set() or (self.folder / _CANCEL).exists():
            raise cancelled()
        now = time.monotonic()
        elapsed = now - self._started
        if self._time_limit is not None and elapsed > self._time_limit:
            message = f"The advisor did not answer within {self._time_limit:g} s."
            raise AdvisorError("timed_out", message, "Use a quicker model or a lower effort.")
        if now - self._last_beat >= _HEARTBEAT_SECONDS:
            self._last_beat = now
            self.progress("", f"still working, {elapsed:.0f} s")

    @contextmanager
    def holding(self, names: Sequence[str], *, who: str, waiting_for: str) -> Iterator[None]:
        """Wait for any one of these leases."""
        lease = self._claim_any(names)
        if not lease:
            self.progress(who, f"waiting for {waiting_for}")
        while not lease:
            self.watch()
            time.sleep(process.TICK)
            lease = self._claim_any(names)
        try:
            yield
        finally:
            lease.release()

    def _claim_any(self, names: Sequence[str]) -> leases.Lease | None:
        for name in names:
            if lease := leases.claim(name, self.folder.parent):
                return lease
        return None


def is_alive(identifier: str) -> bool:
    return any(leases.is_held(folder) for folder in _folders(identifier))


def ask_to_stop(identifier: str) -> None:
    """A note in the job's folder, not a signal: a process id may have been reused."""
    for folder in _folders(identifier):
        with suppress(FileNotFoundError):
            (folder / _CANCEL).touch()


def _folders(identifier: str) -> list[Path]:
    return [home / leases.RUN / identifier for home in (paths.home(), leases.spare())]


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


def read_only_home() -> AdvisorError:
    folder = paths.home()
    if programs.may_be_sandboxed():
        return sandboxed(f"it may not write to {folder}")
    return AdvisorError(
        "config_invalid",
        f"The product's folder, {folder}, cannot be written to.",
        paths.MAKE_HOME_WRITABLE,
        "folder_read_only",
    )
