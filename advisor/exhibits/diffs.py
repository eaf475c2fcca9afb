"""Exhibits from a git diff."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from advisor.core import text
from advisor.exhibits import exhibit, files, listing, patch
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.patch import Change
from advisor.exhibits.scopes import INDEX, Scope
from advisor.exhibits.workspace import Workspace
from advisor.system import git

DIFF_LIMIT = 16 << 20
_BATCH = 100
# A key file is never sent, but up to this size it is screened, so that adding one is reported.
_SCREENED = 1 << 20
_FORMAT = (
    *("-p", "-U3", "-M", "-l1000", "--no-ext-diff", "--no-textconv", "--no-color"),
    *("--ignore-submodules=dirty", "--diff-algorithm=myers", "--indent-heuristic"),
)


def gather(workspace: Workspace, scope: Scope, room: files.Room) -> Iterator[Exhibit]:
    repository = git.Repository(str(workspace.root))
    done = repository.run(*_command(scope), "--", limit=DIFF_LIMIT)
    if done.overflowed:
        raise text.too_large("The diff", DIFF_LIMIT, "Review it by commit, or name its folders.")
    changes = _unhide(workspace, repository, scope, list(patch.changes(bytes(done.stdout))))
    names = {name for change in changes for name in (change.path, change.old_path)}
    reasons = dict(listing.judged(workspace, list(names)))
    for change in changes:
        reason = reasons[change.path] or reasons[change.old_path]
        yield _exhibit(workspace, change, reason, room)
    if b"* Unmerged path " in done.stdout:
        unmerged = repository.names("ls-files", "-z", "--unmerged")
        for name in dict.fromkeys(entry.partition("\t")[2] for entry in unmerged):
            yield exhibit.omit(name, workspace.objection(name) or exhibit.UNMERGED)
    if scope.tip is None:
        yield from _beyond_the_index(workspace, repository, room)


def _command(scope: Scope) -> list[str]:
    if scope.tip not in (None, INDEX):
        return ["diff-tree", "-r", *_FORMAT, scope.base, str(scope.tip)]
    return ["diff-index", *_FORMAT, *(["--cached"] if scope.tip else []), scope.base]


def _beyond_the_index(
    workspace: Workspace, repository: git.Repository, room: files.Room
) -> Iterator[Exhibit]:
    """New files, and work in other repositories, which has to be reviewed from inside them."""
    untracked = repository.names("ls-files", "-z", "--others", "--exclude-standard")
    nested = [name[:-1] for name in untracked if name.endswith("/")]
    for entry in listing.judged(workspace, [name for name in untracked if name[-1] != "/"]):
        made = files.met(workspace, *entry, room, mark="+")
        if made.omitted == exhibit.PRIVATE:
            unsent = files.met(workspace, made.path, None, files.Room(_SCREENED))
            made = made._replace(exposed=unsent.exposed)
        yield made
    if (workspace.root / ".gitmodules").exists():
        staged = repository.names("ls-files", "-z", "--stage")
        modules = [entry.partition("\t")[2] for entry in staged if entry.startswith("160000")]
        checked_out = [name for name in modules if (workspace.root / name / ".git").exists()]
        nested += [n for n in checked_out if not git.Repository(str(workspace.root / n)).is_clean()]
    for name in nested:
        yield exhibit.omit(name, workspace.objection(name) or exhibit.NESTED_WORK)


def _unhide(
    workspace: Workspace, repository: git.Repository, scope: Scope, found: list[Change]
) -> list[Change]:
    """Git calls a change binary if the old side was, or if an attribute says so. Look closer."""
    found = [
        c._replace(unread=_sniff(workspace, repository, scope, c)) if c.binary else c for c in found
    ]
    doubtful = [change for change in found if change.binary and not change.unread]
    forced: dict[str, Change] = {}
    for start in range(0, len(doubtful), _BATCH):
        batch = doubtful[start : start + _BATCH]
        names = [name for change in batch for name in (change.path, change.old_path)]
        arguments = ("--literal-pathspecs", *_command(scope), "--text", "--", *names)
        done = repository.run(*arguments, limit=DIFF_LIMIT)
        if done.overflowed:
            # Unread, they must not pass for binaries, which a clean verdict may leave out.
            forced |= {c.path: c._replace(unread=exhibit.TOO_LARGE) for c in batch}
        else:
            forced |= {change.path: change for change in patch.changes(bytes(done.stdout))}
    return [forced.get(change.path, change) if change.binary else change for change in found]


def _sniff(
    workspace: Workspace, repository: git.Repository, scope: Scope, change: Change
) -> str | None:
    """Why the content cannot be read as text, if it cannot."""
    if scope.tip is None:
        try:
            files.read(workspace.root / change.path, 0)
        except files.Omitted as omitted:
            if omitted.reason != exhibit.MISSING:
                return None if omitted.reason == exhibit.TOO_LARGE else omitted.reason
    start = bytes(
        repository.run("cat-file", "blob", change.blob, limit=files.SNIFF, ok=(0, 128)).stdout
    )
    if b"\0" not in start:
        return None
    return exhibit.BINARY if change.note == "deleted" else files.binary_or_wide(start)


def _exhibit(workspace: Workspace, change: Change, reason: str | None, room: files.Room) -> Exhibit:
    if b"\0" in change.hunks and b"\n+" in change.hunks:
        # If only the old side was binary, the new one can still be read.
        change = change._replace(hunks=re.sub(rb"\n-[^\n]*", b"", change.hunks))
    if change.mode == "160000":
        reason = reason or exhibit.SUBMODULE
    elif change.mode == "120000" and _leads_outside(workspace, change):
        reason = reason or exhibit.OUTSIDE
    elif change.unread or change.binary or b"\0" in change.hunks:
        reason = reason or change.unread or exhibit.BINARY
    elif len(change.hunks) > room.left:
        reason = reason or exhibit.TOO_LARGE
    if not reason:
        return room.fit(patch.to_exhibit(change))
    screened = reason == exhibit.PRIVATE and len(change.hunks) <= _SCREENED
    exposed = patch.to_exhibit(change).exposed if screened else ()
    return exhibit.omit(change.path, reason)._replace(exposed=exposed)


def _leads_outside(workspace: Workspace, change: Change) -> bool:
    """A symlink's content is the path that it points to."""
    folder = (workspace.root / change.path).parent
    targets = re.findall(rb"^[-+](.*)", change.hunks, re.MULTILINE)
    with suppress(ValueError):
        return any(workspace.resolve(folder / os.fsdecode(t)) is None for t in targets)
    return True
