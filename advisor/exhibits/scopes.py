"""What `--diff SCOPE` compares."""

import re
from typing import NamedTuple

from advisor.core.errors import AdvisorError
from advisor.exhibits import exhibit
from advisor.exhibits.workspace import Workspace
from advisor.system import git

INDEX = "index"


class Scope(NamedTuple):
    """`base` is a commit or the empty tree; `tip` a commit, the index, or None for the files."""

    name: str
    base: str
    tip: str | None


def resolve(workspace: Workspace, name: str) -> Scope:
    """`worktree`, `staged`, a commit, `A..B` or `A...B`."""
    workspace.require()
    if not workspace.in_git:
        message = f"There is no diff to send: {workspace.root} is not a git work tree."
        raise AdvisorError("exhibit_refused", message, "Name files or folders instead.")
    repository = git.Repository(str(workspace.root))

    def line(*arguments: str) -> str:
        done = repository.run(*arguments, ok=(0, 1, 128))
        return "" if done.status else done.stdout.decode().strip()

    def commit(revision: str) -> str:
        return line("rev-parse", "-q", "--verify", "--end-of-options", f"{revision}^{{commit}}")

    def known(revision: str) -> str:
        if revision.startswith(("-", "^")):
            raise _refusal(name, "it looks like an option")
        if not (found := commit(revision or "HEAD")):
            raise _refusal(name, f"git knows no commit {exhibit.quoted(revision or 'HEAD')}")
        return found

    def nothing() -> str:
        return line("hash-object", "-t", "tree", "--stdin")

    if name in ("worktree", "staged"):
        return Scope(name, commit("HEAD") or nothing(), INDEX if name == "staged" else None)
    if not name or not name.isprintable() or len(name) > 1000:
        raise _refusal(name[:80], "it is not a revision")
    if match := re.fullmatch(r"(.*?)(\.\.\.?)(.*)", name):
        base, tip = known(match[1]), known(match[3])
        if match[2] == "..." and not (base := line("merge-base", base, tip)):
            raise _refusal(name, "the two have no common ancestor here")
        return Scope(name, base, tip)
    tip = known(name)
    # The object itself is read: in a shallow clone `tip^` fails although there is a parent.
    header = bytes(repository.run("cat-file", "commit", tip).stdout).partition(b"\n\n")[0]
    parent = re.search(rb"^parent (\w+)", header, re.MULTILINE)
    return Scope(name, known(parent[1].decode()) if parent else nothing(), tip)


def _refusal(name: str, reason: str) -> AdvisorError:
    return AdvisorError(
        "exhibit_refused",
        f"The diff {exhibit.quoted(name)} cannot be made: {reason}.",
        "Use worktree, staged, a commit, A..B or A...B. A shallow clone may need a deeper fetch.",
    )
