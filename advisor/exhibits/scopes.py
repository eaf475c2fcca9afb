"""What `--diff SCOPE` and `--base REF` compare."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from advisor.core.errors import AdvisorError
from advisor.exhibits import exhibit
from advisor.exhibits.workspace import Workspace
from advisor.system import git

INDEX = "index"
WORKTREE = "worktree"
STAGED = "staged"

_RANGE = re.compile(r"(?P<left>.*?)(?P<dots>\.\.\.?)(?P<right>.*)")
_BRANCH = re.compile(r"refs/(?:heads|remotes)/")
_USUAL_DEFAULT_BRANCHES = ("main", "master", "origin/main", "origin/master", "trunk", "develop")
_LONGEST_NAME = 1000


@dataclass(frozen=True)
class Scope:
    name: str
    # A commit or a tree.
    base: str
    # A commit or a tree, INDEX, or None for the files as they are.
    tip: str | None = None
    # The commits whose messages say what the change is for, newest first.
    commits: tuple[str, ...] = ()
    # Where `base` and `tip` are snapshots of the files: the folders that hold their objects,
    # and the changed files that were kept out of them, with the reasons.
    objects: tuple[str, ...] = ()
    withheld: Mapping[str, str] = field(default_factory=dict)
    # Untracked files that were last written before this time are no part of the change.
    untracked_since: float | None = None


def select(workspace: Workspace, diff: str | None = None, base: str | None = None) -> Scope:
    """With neither, the uncommitted change."""
    if base is None:
        return resolve(workspace, WORKTREE if diff is None else diff)
    if diff is not None:
        raise AdvisorError("usage", "--base and --diff each name a change.", "Give one of them.")
    history = _History(workspace, base)
    start = history.merge_base(history.commit(base), history.commit("HEAD"))
    return Scope(f"since {base}", start, commits=history.between(start, "HEAD"))


def resolve(workspace: Workspace, name: str) -> Scope:
    """`worktree`, `staged`, a commit, `A..B` or `A...B`."""
    history = _History(workspace, name)
    if name in (WORKTREE, STAGED):
        base = history.find("HEAD") or history.empty_tree()
        return Scope(name, base, INDEX if name == STAGED else None)
    if ends := _RANGE.fullmatch(name):
        base = history.commit(ends["left"] or "HEAD")
        tip = history.commit(ends["right"] or "HEAD")
        if ends["dots"] == "...":
            base = history.merge_base(base, tip)
        return Scope(name, base, tip, history.between(base, tip))
    tip = history.commit(name)
    if history.is_other_branch(name):
        raise _ambiguous_branch(name)
    if parent := history.first_parent(tip):
        return Scope(name, parent, tip, history.between(parent, tip))
    return Scope(name, history.empty_tree(), tip, (tip,))


def default_branch(repository: git.Repository) -> str | None:
    if remote := repository.answer("symbolic-ref", "-q", "--short", "refs/remotes/origin/HEAD"):
        return remote
    branches = repository.answer("for-each-ref", "--format=%(refname:short)").split("\n")
    configured = repository.answer("config", "init.defaultBranch")
    usual = (*_USUAL_DEFAULT_BRANCHES, configured)
    return next((name for name in usual if name and name in branches), None)


class _History:
    """Answers about commits. What has none is refused, in the name of the scope that was given."""

    def __init__(self, workspace: Workspace, given: str) -> None:
        workspace.require()
        if not workspace.in_git:
            message = f"There is no diff to send: {workspace.root} is not a git work tree."
            raise AdvisorError("exhibit_refused", message, "Name files or folders instead.")
        if not given or not given.isprintable() or len(given) > _LONGEST_NAME:
            raise _refusal(given[:80], "it is not a revision")
        self._given = given
        self._git = git.Repository(str(workspace.root))

    def find(self, revision: str) -> str:
        wanted = f"{revision}^{{commit}}"
        return self._git.answer("rev-parse", "-q", "--verify", "--end-of-options", wanted)

    def commit(self, revision: str) -> str:
        if revision.startswith(("-", "^")):
            raise _refusal(self._given, "it looks like an option")
        if not (found := self.find(revision)):
            raise _refusal(self._given, f"git knows no commit {exhibit.quoted(revision)}")
        return found

    def merge_base(self, one: str, other: str) -> str:
        if not (found := self._git.answer("merge-base", one, other)):
            raise _refusal(self._given, "the two have no common ancestor here")
        return found

    def first_parent(self, commit: str) -> str | None:
        # The object itself is read: in a shallow clone `commit^` fails although there is a parent.
        header = self._git.answer("cat-file", "commit", commit).partition("\n\n")[0]
        parent = re.search(r"^parent (?P<id>\w+)", header, re.MULTILINE)
        return self.commit(parent["id"]) if parent else None

    def between(self, base: str, tip: str) -> tuple[str, ...]:
        return self._git.commits(f"{base}..{tip}")

    def empty_tree(self) -> str:
        return self._git.empty_tree()

    def is_other_branch(self, name: str) -> bool:
        named = self._git.answer("rev-parse", "--symbolic-full-name", name)
        return bool(_BRANCH.match(named)) and named != self._git.answer("symbolic-ref", "HEAD")


def _ambiguous_branch(name: str) -> AdvisorError:
    return AdvisorError(
        "usage",
        f"{name} is another branch, and `--diff {name}` does not say which change is meant.",
        f"For your work since it: `review --base {name}`, or only the commits: "
        f"`--diff {name}...HEAD`. For its own work: `--diff HEAD...{name}`. "
        f"For its last commit: `--diff {name}~0`.",
    )


def _refusal(name: str, reason: str) -> AdvisorError:
    return AdvisorError(
        "exhibit_refused",
        f"The diff {exhibit.quoted(name)} cannot be made: {reason}.",
        "Use worktree, staged, a commit, A..B or A...B. A shallow clone may need a deeper fetch.",
    )
