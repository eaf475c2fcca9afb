"""Run a program so that its output is bounded and nothing of it outlives us."""

import os
import selectors
import signal
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from advisor.core.errors import AdvisorError

# Set for every advisor, so that a hook of ours can tell that it is inside one.
CHILD_VARIABLE = "ADVISOR_CHILD"
TICK = 0.05
OUTPUT_LIMIT = 64 << 20
_STDERR_LIMIT = 16 << 10
_CHUNK = 1 << 16

Watch = Callable[[], None]
Folder = str | os.PathLike[str]


class Finished(NamedTuple):
    status: int
    stdout: bytes | bytearray
    stderr: str
    overflowed: bool = False


def run(
    argv: Sequence[str],
    *,
    watch: Watch,
    cwd: Folder = "/",
    env: Mapping[str, str] | None = None,
    stdin: bytes = b"",
    limit: int = OUTPUT_LIMIT,
) -> Finished:
    """Run to the end. `watch` is called every tick, and ends the program by raising."""
    pipe = subprocess.PIPE
    with (
        _group() as group,
        subprocess.Popen(
            argv, stdin=pipe, stdout=pipe, stderr=pipe, cwd=cwd, env=env, process_group=group
        ) as child,
    ):
        try:
            out, err = _exchange(child, stdin, limit, watch)
            while len(out) <= limit and child.poll() is None:
                watch()
                with suppress(subprocess.TimeoutExpired):
                    child.wait(TICK)
        finally:
            child.kill()
    return Finished(
        status=child.returncode,
        stdout=out,
        stderr=err.decode(errors="replace"),
        overflowed=len(out) > limit,
    )


def within(seconds: float, what: str) -> Watch:
    """A watch for a helper program that should be quick."""
    end = time.monotonic() + seconds

    def watch() -> None:
        if time.monotonic() > end:
            raise AdvisorError(
                "timed_out", f"{what} did not finish in {seconds:g} s.", "Try it by hand."
            )

    return watch


def sleep(seconds: float, watch: Watch) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        watch()
        time.sleep(TICK)


def on_path(name: str) -> str | None:
    """Look in absolute PATH entries only: a relative one could name the workspace."""
    for entry in os.get_exec_path():
        if os.path.isabs(entry) and runnable(candidate := os.path.join(entry, name)):
            return candidate
    return None


def runnable(path: str) -> bool:
    return os.path.isabs(path) and os.path.isfile(path) and os.access(path, os.X_OK)


@contextmanager
def _group() -> Iterator[int]:
    """A process group that dies with us, even when we get SIGKILL.

    Its leader waits on a pipe that only we hold. Until we reap it, the group's id cannot be reused.
    """
    null = subprocess.DEVNULL
    with subprocess.Popen(
        ["/bin/sh", "-c", "read _; kill -s KILL 0"],
        stdin=subprocess.PIPE,
        stdout=null,
        stderr=null,
        env={},
        process_group=0,
    ) as guard:
        try:
            yield guard.pid
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(guard.pid, signal.SIGKILL)


def _exchange(
    child: "subprocess.Popen[bytes]", stdin: bytes, limit: int, watch: Watch
) -> tuple[bytearray, bytearray]:
    assert child.stdin and child.stdout and child.stderr  # noqa: PT018
    out = bytearray()
    err = bytearray()
    unsent = memoryview(stdin)
    os.set_blocking(child.stdin.fileno(), False)
    with selectors.DefaultSelector() as selector:
        selector.register(child.stdin, selectors.EVENT_WRITE)
        selector.register(child.stdout, selectors.EVENT_READ, out)
        selector.register(child.stderr, selectors.EVENT_READ, err)
        while selector.get_map() and len(out) <= limit:
            watch()
            ended = child.poll() is not None
            ready = selector.select(0 if ended else TICK)
            if ended and not ready:
                break  # A grandchild still holds the pipes.
            for key, _ in ready:
                if key.fileobj is child.stdin:
                    unsent = _feed(key.fd, unsent)
                    if not unsent:
                        selector.unregister(child.stdin)
                        child.stdin.close()
                elif chunk := os.read(key.fd, _CHUNK):
                    key.data.extend(chunk)
                    del err[:-_STDERR_LIMIT]
                else:
                    selector.unregister(key.fileobj)
    return out, err


def _feed(descriptor: int, unsent: memoryview) -> memoryview:
    """What is left to send: nothing, if the program has stopped reading."""
    try:
        written = os.write(descriptor, unsent[:_CHUNK])
    except BrokenPipeError:
        return memoryview(b"")
    return unsent[written:]
