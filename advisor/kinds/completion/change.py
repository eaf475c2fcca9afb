"""The change that a thread made: from where the reflog puts HEAD at its start, to the files."""

import os
import re
from dataclasses import dataclass, replace

from advisor.exhibits import scopes
from advisor.exhibits.scopes import Scope
from advisor.exhibits.subject.extent import THREAD
from advisor.exhibits.workspace import Workspace
from advisor.system import git

_MOST_MOVES = 10_000
_MOVE = re.compile(r"^(?P<commit>\w+) HEAD@\{(?P<second>[0-9]+)\} ?(?P<why>.*)$", re.MULTILINE)
# How the reflog of a clone begins, and that of an added work tree, for which git has no words.
_NEW_CHECKOUT = re.compile(r"clone:|$|reset: moving to HEAD$")


@dataclass(frozen=True)
class Move:
    """HEAD came to this commit."""

    commit: str
    time: float
    why: str


def since(started: float | None, workspace: Workspace) -> Scope:
    """The uncommitted change, if the thread's start or HEAD's place then is not known."""
    uncommitted = scopes.resolve(workspace, scopes.WORKTREE)
    if started is None:
        return uncommitted
    repository = git.Repository(str(workspace.root))
    moves = _moves(repository)
    before = next((move for move in moves if move.time <= started), None)
    if not before and moves and _NEW_CHECKOUT.match(moves[-1].why):
        before = moves[-1]
    if before:
        base, commits = before.commit, f"{before.commit}..HEAD"
    elif moves and moves[-1].why.startswith("commit (initial)"):
        base, commits = repository.empty_tree(), "HEAD"
    else:
        return replace(uncommitted, untracked_since=started)
    return Scope(THREAD, base, commits=repository.commits(commits), untracked_since=started)


def _moves(repository: git.Repository) -> list[Move]:
    """Newest first."""
    options = ("--date=unix", "--format=%H %gd %gs", "--no-show-signature", f"-{_MOST_MOVES}")
    moves = [
        Move(move["commit"], int(move["second"]), move["why"])
        for move in _MOVE.finditer(repository.answer("log", "-g", *options, "HEAD", "--"))
    ]
    # The reflog counts whole seconds. Its file knows more exactly when the last move was.
    log = os.path.join(repository.root, repository.answer("rev-parse", "--git-path", "logs/HEAD"))
    if moves and os.path.isfile(log) and int(written := os.path.getmtime(log)) == moves[0].time:
        moves[0] = replace(moves[0], time=written)
    return moves
