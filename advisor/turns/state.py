"""A quick look at a work tree: enough to tell later whether anything changed, and what."""

import os

from advisor.system import quick_git
from advisor.system.quick_git import Query

# The stamp of a file that is not there, and that of an untracked repository inside this one.
ABSENT = "absent"
NESTED = "nested"
REFLOG_FORMAT = ("--walk-reflogs", "-z", "--date=raw", "--format=%H %gd %gs")
# So many entries in a row do not repeat, although one alone can within a second.
REFLOG_TOP_LENGTH = 8

_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--show-stash"),
    *("--untracked-files=all", "--ignore-submodules=all", "--no-renames"),
)
_REFLOG_TOP = ("log", *REFLOG_FORMAT, f"--max-count={REFLOG_TOP_LENGTH}", "HEAD", "--")
_STASHES = ("log", "--walk-reflogs", "-z", "--format=%H", "--max-count=8", "refs/stash", "--")
_SUBMODULES = ("config", "-z", "--file=.gitmodules", "--get-regexp", r"^submodule\..*\.path$")
# How many fields stand before the path in each kind of line that `git status` prints.
_FIELDS_BEFORE_PATH = {"1": 8, "u": 10, "?": 1}
_NO_COMMIT_YET = 128


class Checkout:
    """One repository. Paths are relative to it, and `head` is None before its first commit.

    `dirty` has the stamp of each file that may differ from `head`, tracked files first. `ignored`
    has the files, and the folders with a final slash, that git was told to ignore.
    """

    def __init__(
        self,
        head: str | None,
        reflog_top: list[str],
        stashes: list[str],
        dirty: dict[str, str],
        ignored: list[str],
    ) -> None:
        self.head = head
        self.reflog_top = reflog_top
        self.stashes = stashes
        self.dirty = dirty
        self.ignored = ignored

    def without_dirt(self) -> "Checkout":
        return Checkout(self.head, self.reflog_top, self.stashes, dirty={}, ignored=[])


# Each checkout by its prefix: "" for the work tree itself, "lib/" for a submodule at lib.
State = dict[str, Checkout]


def observe(root: str, prefix: str = "") -> State:
    """The work tree and each submodule that is checked out in it."""
    folder = os.path.join(root, prefix).rstrip("/") or "/"
    state = {prefix: _look_at(folder)}
    for name in _submodules(folder):
        state |= observe(root, f"{prefix}{name}/")
    return state


def same(one: State, other: State) -> bool:
    return one.keys() == other.keys() and all(same_checkout(one[key], other[key]) for key in one)


def same_checkout(one: Checkout, other: Checkout) -> bool:
    return (one.head, one.reflog_top, one.dirty) == (other.head, other.reflog_top, other.dirty)


def stamp(path: str) -> str:
    """Changes whenever the file does. No program can set the last part back."""
    try:
        found = os.lstat(path)
    except OSError:
        return ABSENT
    return f"{found.st_ino}-{found.st_size}-{found.st_mtime_ns}-{found.st_ctime_ns}"


def identity(file_stamp: str) -> str:
    """The part of a stamp that a file keeps when it is renamed."""
    return file_stamp.rpartition("-")[0]


def _look_at(folder: str) -> Checkout:
    plain = quick_git.environment([])
    filters = Query(folder, quick_git.FILTER_QUERY, plain)
    reflog = Query(folder, _REFLOG_TOP, plain)
    unfiltered = quick_git.environment(filters.fields(ok=(0, 1)))
    status = Query(folder, (*_STATUS, "--ignored=matching"), unfiltered)
    reflog_top = reflog.fields(ok=(0, _NO_COMMIT_YET))

    found = Checkout(head=None, reflog_top=reflog_top, stashes=[], dirty={}, ignored=[])
    for line in status.fields():
        kind = line[0]
        if kind in _FIELDS_BEFORE_PATH:
            path = line.split(" ", _FIELDS_BEFORE_PATH[kind])[-1]
            found.dirty[path] = NESTED if path.endswith("/") else stamp(f"{folder}/{path}")
        elif kind == "!":
            found.ignored.append(line.removeprefix("! "))
        elif line.startswith("# branch.oid ") and not line.endswith("(initial)"):
            found.head = line.removeprefix("# branch.oid ")
        elif line.startswith("# stash "):
            found.stashes = Query(folder, _STASHES, plain).fields()
    return found


def _submodules(folder: str) -> list[str]:
    if not os.path.isfile(f"{folder}/.gitmodules"):
        return []
    # A .gitmodules that git cannot read names no submodule.
    entries = Query(folder, _SUBMODULES, quick_git.environment([])).fields(ok=(0, 1, 128))
    names = {entry.partition("\n")[2].rstrip("/") for entry in entries}
    return [
        name
        for name in sorted(names)
        # The file is the repository's own, and could name a link or a place outside it.
        if os.path.realpath(f"{folder}/{name}") == f"{folder}/{name}"
        and os.path.exists(f"{folder}/{name}/.git")
    ]
