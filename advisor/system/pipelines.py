"""Tell `producer | advisor` from a pipe that the program which started us merely left open."""

import os
import stat
from contextlib import suppress
from pathlib import Path

_SHELLS = ("sh", "ash", "bash", "dash", "fish", "ksh", "zsh")


def feeds_stdin() -> bool:
    """Whether a shell made stdin's pipe for this very command. False where that cannot be seen."""
    with suppress(OSError):
        return stat.S_ISFIFO(os.fstat(0).st_mode) and (_follows_in_a_job() or _is_new_to_shell())
    return False


def _follows_in_a_job() -> bool:
    """At a prompt, a pipeline's commands join the process group of the first."""
    return os.getpgid(0) not in (os.getpid(), os.getpgid(os.getppid()))


def _is_new_to_shell() -> bool:
    """Only Linux shows this. A shell that has the same stdin is a loop, a hook or a CI job."""
    ours = os.fstat(0)
    process = Path(f"/proc/{os.getppid()}")
    while True:
        has_ours = os.path.samestat((process / "fd/0").stat(), ours)
        if (process / "comm").read_bytes().strip().decode(errors="replace") in _SHELLS:
            return not has_ours
        if not has_ours:
            return False
        # It only wraps the command, as `timeout` and `uv run` do.
        _state, parent, *_ = (process / "stat").read_bytes().rpartition(b")")[2].split()
        process = Path(f"/proc/{int(parent)}")
