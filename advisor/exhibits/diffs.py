"""Exhibits from a git diff."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.exhibits import exhibit, files, patch
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.workspace import OUTSIDE, Workspace
from advisor.system import git, threads

DIFF_LIMIT = 16 << 20
_FORMAT = (
    *("-p", "-U3", "-M", "-l1000", "--no-ext-diff", "--no-textconv", "--no-color"),
    *("--ignore-submodules=dirty", "--diff-algorithm=myers", "--indent-heuristic"),
)


def gather(workspace: Workspace, scope: str, room: files.Room) -> Iterator[Exhibit]:
    """`worktree`, `staged`, a commit, `A..B` or `A...B`."""
    workspace.require()
    if not workspace.in_git:
        raise _refusal(scope, f"{workspace.root} is not a git work tree")
    repository = git.Repository(str(workspace.root))
    listing = ("ls-files", "-z", "--others", "--exclude-standard")
    untracked = threads.Task(lambda: repository.names(*listing) if scope == "worktree" else [])
    untracked.start()
    try:
        command = _command(repository, scope)
        done = repository.run(*command, "--", limit=DIFF_LIMIT)
    finally:
        new_files = untracked.result()
    if done.overflowed:
        raise text.too_large("The diff", DIFF_LIMIT, "Review it by commit, or name its folders.")
    changes = _unhide(workspace, repository, command, list(patch.changes(bytes(done.stdout))))
    yield from (_exhibit(workspace, change, room) for change in changes)
    if b"* Unmerged path " in done.stdout:
        unmerged = repository.names("ls-files", "-z", "--unmerged")
        names = dict.fromkeys(entry.partition("\t")[2] for entry in unmerged)
        yield from (exhibit.omit(name, exhibit.UNMERGED) for name in names)
    yield from (files.met(workspace, (name.rstrip("/"), None), room, "+") for name in new_files)


def _command(repository: git.Repository, scope: str) -> list[str]:
    def commit(name: str) -> str | None:
        spec = f"{name or 'HEAD'}^{{commit}}"
        done = repository.run(
            "rev-parse", "-q", "--verify", "--end-of-options", spec, ok=(0, 1, 128)
        )
        return None if done.status else done.stdout.decode().strip()

    def known(name: str) -> str:
        if name.startswith(("-", "^")):
            raise _refusal(scope, "it looks like an option")
        if not (found := commit(name)):
            raise _refusal(scope, f"git knows no commit {exhibit.quoted(name or 'HEAD')}")
        return found

    def nothing() -> str:
        return repository.run("hash-object", "-t", "tree", "--stdin").stdout.decode().strip()

    if scope in ("worktree", "staged"):
        staged = ["--cached"] if scope == "staged" else []
        return ["diff-index", *_FORMAT, *staged, commit("HEAD") or nothing()]
    if not scope or not scope.isprintable() or len(scope) > 1000:
        raise _refusal(scope[:80], "it is not a revision")
    if match := re.fullmatch(r"(.*?)(\.\.\.?)(.*)", scope):
        base, tip = known(match[1]), known(match[3])
        if match[2] == "...":
            base = repository.run("merge-base", base, tip, ok=(0, 1)).stdout.decode().strip()
            if not base:
                raise _refusal(scope, "the two have no common ancestor here")
    else:
        tip = known(scope)
        # The object itself is read: in a shallow clone `tip^` fails although there is a parent.
        header = bytes(repository.run("cat-file", "commit", tip).stdout).partition(b"\n\n")[0]
        parent = re.search(rb"^parent (\w+)", header, re.MULTILINE)
        base = known(parent[1].decode()) if parent else nothing()
    return ["diff-tree", "-r", *_FORMAT, base, tip]


def _unhide(
    workspace: Workspace, repository: git.Repository, command: list[str], found: list[patch.Change]
) -> list[patch.Change]:
    """An attribute can make git call any text binary, and so hide a change from its review."""
    doubtful = [c for c in found if c.binary and not _is_binary(workspace, c.path)]
    forced: dict[str, patch.Change] = {}
    for start in range(0, len(doubtful), 100):
        names = [
            n for change in doubtful[start : start + 100] for n in (change.path, change.old_path)
        ]
        arguments = ("--literal-pathspecs", *command, "--text", "--", *names)
        done = repository.run(*arguments, limit=DIFF_LIMIT)
        forced |= {change.path: change for change in patch.changes(bytes(done.stdout))}
        if done.overflowed:
            # Unread, they must not pass for binaries, which a clean verdict may leave out.
            for change in doubtful[start : start + 100]:
                forced[change.path] = change._replace(binary=False, unread=True)
    return [forced.get(change.path, change) if change.binary else change for change in found]


def _is_binary(workspace: Workspace, name: str) -> bool:
    try:
        files.read(workspace.root / name, 0)
    except files.Omitted as omitted:
        return bool(omitted.args[0] == files.BINARY)
    return False


def _exhibit(workspace: Workspace, change: patch.Change, room: files.Room) -> Exhibit:
    reason = workspace.objection(change.path) or workspace.objection(change.old_path)
    if change.mode == "160000":
        reason = files.SUBMODULE
    elif change.mode == "120000" and _leads_outside(workspace, change):
        reason = OUTSIDE
    elif change.binary or b"\0" in change.hunks:
        reason = reason or files.BINARY
    elif change.unread or len(change.hunks) > room.left:
        reason = reason or exhibit.TOO_LARGE
    return exhibit.omit(change.path, reason) if reason else room.fit(patch.to_exhibit(change))


def _leads_outside(workspace: Workspace, change: patch.Change) -> bool:
    """A symlink's content is the path that it points to."""
    folder = (workspace.root / change.path).parent
    targets = re.findall(rb"^[-+](.*)", change.hunks, re.MULTILINE)
    with suppress(ValueError):
        return any(workspace.resolve(folder / os.fsdecode(t)) is None for t in targets)
    return True


def _refusal(scope: str, reason: str) -> AdvisorError:
    return AdvisorError(
        "exhibit_refused",
        f"The diff {exhibit.quoted(scope)} cannot be made: {reason}.",
        "Use worktree, staged, a commit, A..B or A...B. A shallow clone may need a deeper fetch.",
    )
