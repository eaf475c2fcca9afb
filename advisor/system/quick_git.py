"""How git is started so that none of a repository's helpers runs, and a light way to start it.

The hooks run twice in every turn. Importing `subprocess` would cost them more than git does, so
this module imports only what Python has loaded already.
"""

import os

FILTER_QUERY = ("config", "-z", "--name-only", "--get-regexp", r"^filter\.")

_KEPT_VARIABLES = (
    "GIT_CONFIG_GLOBAL",
    "GIT_CONFIG_SYSTEM",
    "GIT_CONFIG_NOSYSTEM",
    "GIT_INDEX_FILE",
)
_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.quotePath": "true",
    "core.bigFileThreshold": "512m",
    "core.safecrlf": "false",
    "diff.suppressBlankEmpty": "false",
    "log.showSignature": "false",
    "submodule.recurse": "false",
}
_STDOUT = 1
_STDERR = 2


class GitFailed(Exception):
    """Its text is a sentence for the user."""


def work_tree(folder: str) -> str | None:
    """The nearest folder at or above this one that holds `.git`."""
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def environment(filter_keys: list[str]) -> dict[str, str]:
    """`filter_keys` is what FILTER_QUERY printed. No flag turns filters off, so each is emptied."""
    settings = [*_callers_settings(), *_SETTINGS.items()]
    for driver in {key.rpartition(".")[0] for key in filter_keys}:
        settings += [(f"{driver}.{key}", "") for key in ("clean", "process", "required")]
    variables = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GIT_") or name in _KEPT_VARIABLES
    }
    variables |= {
        "LC_ALL": "C",
        "GIT_OPTIONAL_LOCKS": "0",
        "GIT_NO_REPLACE_OBJECTS": "1",
        # A partial clone would fetch missing objects through its configured transport.
        "GIT_NO_LAZY_FETCH": "1",
        "GIT_ALLOW_PROTOCOL": "none",
        "GIT_CONFIG_COUNT": str(len(settings)),
    }
    for number, (key, value) in enumerate(settings):
        variables |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return variables


def _callers_settings() -> list[tuple[str, str]]:
    """Containers and CI jobs configure git in the environment. Ours come later, and so win."""
    count = os.environ.get("GIT_CONFIG_COUNT", "")
    settings = []
    for number in range(int(count) if count.isdecimal() else 0):
        key = os.environ.get(f"GIT_CONFIG_KEY_{number}")
        if not key:
            break
        settings.append((key, os.environ.get(f"GIT_CONFIG_VALUE_{number}", "")))
    return settings


class Query:
    """A git command that only reads. It starts at once, so that several can run side by side."""

    def __init__(self, root: str, arguments: tuple[str, ...], variables: dict[str, str]) -> None:
        self._root = root
        # An explicit work tree overrides `core.worktree`, which could point anywhere.
        self._command = [_program(), "-C", root, f"--work-tree={root}", *arguments]
        self._variables = variables
        self._running = self._start(_STDOUT)

    def fields(self, ok: tuple[int, ...] = (0,)) -> list[str]:
        """Wait for the output, in which a NUL ends each field."""
        status, output = _finish(*self._running)
        if status not in ok:
            _, complaint = _finish(*self._start(_STDERR))
            raise GitFailed(f"git failed in {self._root}: {complaint.strip()[:500]}")
        return output.split("\0")[:-1]

    def _start(self, wanted_stream: int) -> tuple[int, int]:
        reader, writer = os.pipe()
        silenced = [
            (os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_RDWR, 0)
            for stream in (0, _STDOUT, _STDERR)
        ]
        actions = [*silenced, (os.POSIX_SPAWN_DUP2, writer, wanted_stream)]
        pid = os.posix_spawn(self._command[0], self._command, self._variables, file_actions=actions)
        os.close(writer)
        return pid, reader


def _finish(pid: int, reader: int) -> tuple[int, str]:
    with open(reader, "rb") as stream:
        output = os.fsdecode(stream.read())
    _, status = os.waitpid(pid, 0)
    return os.waitstatus_to_exitcode(status), output


def _program() -> str:
    """Only absolute PATH entries count: a relative one could name the workspace."""
    for folder in os.environ.get("PATH", os.defpath).split(os.pathsep):
        candidate = os.path.join(folder, "git")
        if os.path.isabs(folder) and os.path.isfile(candidate) and os.access(candidate, os.X_OK):
            return candidate
    raise GitFailed("git is not on PATH.")
