"""Exhibits from files, line ranges and folders."""

import os
import re
import stat
from collections.abc import Iterator
from pathlib import Path

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.workspace import DENIED, OUTSIDE, Workspace, denied
from advisor.system import git

FILE_LIMIT = 16 << 20
MISSING = "no such file"
BINARY = "binary"
SUBMODULE = "a submodule or nested repository"


class Omitted(Exception):
    """Carries the reason why a file is not sent."""


class Room:
    """The bytes that exhibits may still take. Once it has run out, no more is read."""

    def __init__(self, left: int) -> None:
        self.left = left

    def fit(self, made: Exhibit) -> Exhibit:
        if made.omitted:
            return made
        if made.weight > self.left:
            return exhibit.omit(made.path, exhibit.TOO_LARGE)
        self.left -= made.weight
        return made


def attach(workspace: Workspace, spec: str, room: Room) -> Iterator[Exhibit]:
    """`PATH` or `PATH:A-B`. What is named and may not be sent is refused."""
    workspace.require()
    given, span = _split(workspace, spec)
    try:
        name = _permitted(workspace, workspace.folder / given)
        if (workspace.root / name).is_dir() and not span:
            yield from (met(workspace, inner, room) for inner in listing(workspace, name))
            return
        content = read(workspace.root / name, FILE_LIMIT if span else room.left)
    except Omitted as omitted:
        if (reason := omitted.args[0]) == DENIED:
            raise denied(Path(given), "is excluded by [projects]", workspace.settings) from None
        if reason != exhibit.TOO_LARGE:
            raise refusal(spec, reason) from None
        if span:
            raise text.too_large(given, FILE_LIMIT, "Quote the lines instead.") from None
        yield exhibit.omit(name, reason)
        return
    if span and span[1] > (lines := exhibit.line_count(content)):
        raise refusal(spec, f"the range goes past the end, at line {lines}")
    yield room.fit(exhibit.from_text(name, content, span))


def met(workspace: Workspace, entry: tuple[str, str | None], room: Room, mark: str = "") -> Exhibit:
    """A file met in a folder or a diff. What may not be sent is left out, and listed."""
    name, reason = entry
    try:
        content = load(workspace, name, reason, room.left)
    except Omitted as omitted:
        return exhibit.omit(name, omitted.args[0])
    return room.fit(exhibit.from_text(name, content, mark=mark, note="new file" if mark else ""))


def load(workspace: Workspace, name: str, reason: str | None, limit: int) -> str:
    """The text of a listed file, or `Omitted`."""
    if reason := reason or workspace.objection(name):
        raise Omitted(reason)
    path = workspace.root / name
    if os.path.realpath(path) != str(path):
        path = workspace.root / _permitted(workspace, path)
    return read(path, limit)


def listing(workspace: Workspace, folder: str) -> list[tuple[str, str | None]]:
    """Each file below a folder, with the reason to leave it out if git gives one."""
    top = workspace.root / folder
    tree = git.work_tree(str(top))
    if not tree or not Path(tree).is_relative_to(workspace.root):
        return sorted(_walk(workspace, top))
    repository, prefix = git.Repository(tree), Path(tree).relative_to(workspace.root)
    command = ("--literal-pathspecs", "ls-files", "-z", "--exclude-standard", "--others")
    scope = ("--", str(top.relative_to(tree)))
    seen = dict.fromkeys(repository.names(*command, "--cached", *scope))
    ignored = repository.names(*command, "--ignored", "--directory", *scope)
    entries: list[tuple[str, str | None]] = [
        (str(prefix / name), None) for name in seen if os.path.lexists(f"{tree}/{name}")
    ]
    return sorted(entries) + [(str(prefix / name), exhibit.IGNORED) for name in ignored]


def read(path: Path, limit: int) -> str:
    """Opened without waiting, and judged once open: a pipe would block for ever."""
    try:
        if not stat.S_ISREG(mode := path.lstat().st_mode):
            is_folder = stat.S_ISDIR(mode)
            nested = SUBMODULE if (path / ".git").exists() else "a folder"
            raise Omitted(nested if is_folder else "not a regular file")
        with open(os.open(path, os.O_RDONLY | os.O_NONBLOCK | os.O_NOFOLLOW), "rb") as stream:
            data = stream.read(8000)
            if b"\0" not in data:
                if os.fstat(stream.fileno()).st_size > limit:
                    raise Omitted(exhibit.TOO_LARGE)
                data += stream.read()
    except (FileNotFoundError, NotADirectoryError):
        raise Omitted(MISSING) from None
    except OSError:
        raise Omitted(exhibit.UNREADABLE) from None
    if b"\0" in data:
        raise Omitted(BINARY)
    return data.decode("utf-8-sig", errors="replace")


def refusal(spec: str, reason: str) -> AdvisorError:
    return AdvisorError(
        "exhibit_refused",
        f"{exhibit.quoted(spec)} cannot be sent: {reason}.",
        "Name a text file or folder inside the workspace that git does not ignore.",
        reason,
    )


def _permitted(workspace: Workspace, path: Path) -> str:
    """Both a link's own name and the place that it leads to must pass."""
    name = workspace.resolve(path)
    if name is None:
        raise Omitted(OUTSIDE)
    folder = "/" if (workspace.root / name).is_dir() else ""
    if reason := workspace.objection(name + folder) or _link_objection(workspace, path):
        raise Omitted(reason)
    if workspace.is_ignored(name):
        raise Omitted(exhibit.IGNORED)
    return name


def _link_objection(workspace: Workspace, path: Path) -> str | None:
    if path.is_symlink() and (parent := workspace.resolve(path.parent)):
        return workspace.objection(os.path.join(parent, path.name))
    return None


def _split(workspace: Workspace, spec: str) -> tuple[str, tuple[int, int] | None]:
    if not spec or "\0" in spec or len(spec) > 4096:
        raise refusal(spec[:80], "it is not a path")
    match = re.fullmatch(r"(.+):([0-9]{1,9})(?:-([0-9]{1,9}))?", spec, re.DOTALL)
    if not match or os.path.lexists(workspace.folder / spec):
        return spec, None
    first, last = int(match[2]), int(match[3] or match[2])
    if not 0 < first <= last:
        raise refusal(spec, "a range is A-B, with 1 <= A <= B")
    return match[1], (first, last)


def _walk(workspace: Workspace, top: Path) -> Iterator[tuple[str, str | None]]:
    unreadable: list[OSError] = []
    for folder, below, names in os.walk(top, onerror=unreadable.append):
        place = Path(folder).relative_to(workspace.root)
        # A nested repository has ignore rules of its own, which a plain walk would miss.
        stops = [
            n for n in below if os.path.islink(p := f"{folder}/{n}") or os.path.exists(f"{p}/.git")
        ]
        below[:] = [name for name in below if name not in stops]
        yield from ((str(place / name), None) for name in names + stops)
    for error in unreadable:
        yield os.path.relpath(error.filename, workspace.root), exhibit.UNREADABLE
