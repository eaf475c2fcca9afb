"""Which commits a turn wrote, as opposed to fetched, replayed or checked out."""

import re
from dataclasses import dataclass
from functools import cached_property

from advisor.exhibits.diffs.change import SUBMODULE_MODE
from advisor.system import git
from advisor.turns import reflog
from advisor.turns.state import Checkout
from advisor.turns.versions import Delta, Pair, Version

_NO_FILE_MODE = "000000"
# What git calls a move of HEAD in the reflog.
_WRITTEN = re.compile(r"(commit|revert|am)\b")
_RESOLVED = re.compile(r"commit \(cherry-pick\):|(rebase|pull)[^:]* \(continue\):")
_BROUGHT = re.compile(r"(checkout|reset|pull|merge|rebase|cherry-pick|clone|branch)\b", re.I)


@dataclass(frozen=True)
class Commit:
    id: str
    parents: tuple[str, ...]
    authored: int
    subject: str

    @property
    def identity(self) -> tuple[int, str]:
        """What stays the same when it is rebased."""
        return self.authored, self.subject


@dataclass(frozen=True, eq=False)
class Step:
    """A commit that the turn wrote.

    If it settled a conflict, `brought` is the part of its delta that came from elsewhere.
    """

    commit: Commit
    delta: Delta
    brought: Delta


@dataclass(frozen=True)
class Reset:
    """`dropped` is the work of the commits that it left behind, which may still be in the files."""

    dropped: Delta
    earlier_steps: tuple[Step, ...]


class History:
    """One repository, between two looks at it."""

    def __init__(
        self, repository: git.Repository, start: Checkout, end: Checkout, started: float
    ) -> None:
        self._repository = repository
        self._start = start
        self._end = end
        self._started = int(started)
        # Both are oldest first.
        self.steps: list[Step] = []
        self.resets: list[Reset] = []
        self._follow_head()

    def steps_in(self, tip: str | None) -> list[Step]:
        """Those that are part of this commit's history, if only as rebased copies."""
        if not tip or not self.steps:
            return []
        identities = {commit.identity for commit in self._commits(*self._since_start(tip))}
        return [step for step in self.steps if step.commit.identity in identities]

    def branches_left(self) -> list[str]:
        """The tips of the branches on which the turn committed, and from which it moved on."""
        if not self.steps:
            return []
        tips = self._repository.line("for-each-ref", "--format=%(objectname)", "refs/heads")
        visited = dict.fromkeys(move.target for move in self._moves)
        in_head = self.steps_in(self._end.head)
        return [
            tip
            for tip in visited
            if tip in tips and any(step not in in_head for step in self.steps_in(tip))
        ]

    def pending_work(self) -> list[Delta]:
        """Work that is not the turn's and may be in the files: old stashes, an unfinished merge."""
        deltas = [self._stashed(stash) for stash in self._start.stashes]
        for pending in self._commits("--no-walk", "MERGE_HEAD"):
            deltas.append(self._merged_in(self._end.head, pending.id))
        for pending in self._commits("--no-walk", "CHERRY_PICK_HEAD", "REBASE_HEAD"):
            deltas.append(self._delta_of(pending))
        return deltas

    def stashed_paths(self) -> set[str]:
        """The files that the turn put away with `git stash`, and has not taken out again."""
        new = [stash for stash in self._end.stashes if stash not in self._start.stashes]
        return {path for stash in new for path in self._stashed(stash)}

    def files(self, commit: str | None) -> dict[str, Version]:
        return {path: new for path, (_, new) in self.delta(None, commit).items() if new}

    def delta(self, before: str | None, after: str | None) -> Delta:
        """None stands for the time before the first commit."""
        trees = (before or self._empty_tree, after or self._empty_tree)
        fields = self._repository.names("diff-tree", "-r", "-z", "--no-renames", *trees, "--")
        delta: Delta = {}
        for header, path in zip(fields[::2], fields[1::2], strict=True):
            old_mode, new_mode, old_blob, new_blob, _ = header.removeprefix(":").split(" ")
            delta[path] = Pair(_version(old_mode, old_blob), _version(new_mode, new_blob))
        return delta

    def _follow_head(self) -> None:
        if not self._moves:
            self.steps = self._steps_without_a_reflog()
        previous = self._start.head
        for move in self._moves:
            if step := self._step(previous, move.target, move.action):
                self.steps.append(step)
            elif move.action.startswith("reset") and move.target != previous:
                self.resets.append(Reset(self.delta(move.target, previous), tuple(self.steps)))
            previous = move.target

    @cached_property
    def _moves(self) -> list[reflog.Move]:
        """Those since the start, oldest first."""
        known = self._start.reflog_top
        if self._end.reflog_top in (known, []):
            return []
        entries = reflog.entries(self._repository)
        moves: list[reflog.Move] = []
        for position, entry in enumerate(entries):
            if known and entries[position : position + len(known)] == known:
                return moves[::-1]
            moves.append(reflog.parse(entry))
        # If the entries of the start are gone, the reflog was cleared and explains nothing.
        return [] if known else moves[::-1]

    def _step(self, previous: str | None, target: str, action: str) -> Step | None:
        if _BROUGHT.match(action) and not _RESOLVED.match(action):
            return None
        (commit,) = self._commits("--no-walk", target)
        if action.startswith("commit (amend)"):
            return Step(commit, self.delta(previous, target), brought={})
        if _RESOLVED.match(action):
            return Step(commit, self._delta_of(commit), brought=self._replayed(commit))
        if len(commit.parents) > 1:
            brought = self._merged_in(commit.parents[0], commit.parents[1])
            return Step(commit, self._delta_of(commit), brought)
        # Other programs than git have words of their own.
        if _WRITTEN.match(action) or commit.authored >= self._started:
            return Step(commit, self._delta_of(commit), brought={})
        return None

    def _steps_without_a_reflog(self) -> list[Step]:
        if self._end.head in (None, self._start.head):
            return []
        local = (*self._since_start(str(self._end.head)), "--not", "--remotes")
        return [
            Step(commit, self._delta_of(commit), brought={})
            for commit in self._commits("--reverse", "--topo-order", "--no-merges", *local)
            if commit.authored >= self._started
        ]

    def _replayed(self, copy: Commit) -> Delta:
        """The change of the commit that was picked or rebased to make this one."""
        alike = self._commits("--all", "--reflog", "--fixed-strings", f"--grep={copy.subject}")
        originals = [one for one in alike if one.identity == copy.identity and one != copy]
        return self._delta_of(originals[-1]) if originals else {}

    def _merged_in(self, ours: str | None, theirs: str) -> Delta:
        found = self._repository.run("merge-base", ours or theirs, theirs, ok=(0, 1))
        return self.delta(found.stdout.decode().strip() or None, theirs)

    def _stashed(self, stash: str) -> Delta:
        delta: Delta = {}
        for commit in self._commits("--no-walk", stash):
            delta |= self._delta_of(commit)
            # A third parent holds the files that were untracked.
            for untracked in commit.parents[2:]:
                delta |= self.delta(None, untracked)
        return delta

    def _delta_of(self, commit: Commit) -> Delta:
        return self.delta(commit.parents[0] if commit.parents else None, commit.id)

    def _since_start(self, tip: str) -> list[str]:
        return [tip, f"^{self._start.head}"] if self._start.head else [tip]

    def _commits(self, *selection: str) -> list[Commit]:
        # A count would make --no-walk walk.
        count = [] if "--no-walk" in selection else [reflog.LONGEST_WALK]
        listing = ("log", "-z", "--ignore-missing", "--format=%H%n%P%n%at%n%s", *count)
        commits = []
        for entry in self._repository.names(*listing, *selection, "--"):
            name, parents, authored, subject = entry.split("\n", 3)
            commits.append(
                Commit(
                    id=name,
                    parents=tuple(parents.split()),
                    authored=int(authored or 0),
                    subject=subject,
                )
            )
        return commits

    @cached_property
    def _empty_tree(self) -> str:
        return self._repository.empty_tree()


def _version(mode: str, blob: str) -> Version | None:
    """A submodule is a checkout of its own, and no file of this one."""
    return None if mode in (_NO_FILE_MODE, SUBMODULE_MODE) else Version(mode, blob)
