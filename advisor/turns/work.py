"""The turn's work in one repository: each file as it is, and as it would be without the turn.

The second is rebuilt. Take the commit that the turn ended on, undo the commits that the turn
wrote, and put back what was dirty at its start. What was pulled or checked out stays in both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from advisor.exhibits import exhibit, file_types
from advisor.exhibits.files import Omitted
from advisor.turns.history import Step
from advisor.turns.scratch import Overlap, Scratch
from advisor.turns.sides import Sides
from advisor.turns.versions import Delta, Pair, Version


@dataclass
class Work:
    """`unchanged` is what was dirty before and still is. `left_out` gives each path's reason."""

    changed: Delta = field(default_factory=dict)
    unchanged: dict[str, Version | None] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    # Those of `left_out` that were not there at the start.
    created: set[str] = field(default_factory=set)
    # Oldest first, each with the paths that it touched.
    commits: dict[str, set[str]] = field(default_factory=dict)

    def include(self, other: "Work", prefix: str) -> None:
        self.changed |= {prefix + path: pair for path, pair in other.changed.items()}
        self.unchanged |= {prefix + path: file for path, file in other.unchanged.items()}
        self.left_out |= {prefix + path: reason for path, reason in other.left_out.items()}
        self.created |= {prefix + path for path in other.created}
        for commit, paths in other.commits.items():
            self.commits[commit] = {prefix + path for path in paths}

    def disown(self, paths: list[str]) -> None:
        for path in paths:
            self.left_out.pop(path, None)
            if pair := self.changed.pop(path, None):
                self.unchanged[path] = pair.before
        theirs = set(paths)
        self.commits = {
            commit: touched
            for commit, touched in self.commits.items()
            if not touched or not touched <= theirs
        }


class Comparison:
    def __init__(self, sides: Sides, scratch: Scratch) -> None:
        self._sides = sides
        self._scratch = scratch
        self._history = sides.history
        self._steps_in_head = sides.history.steps_in(sides.end.head)
        self._pending_work = sides.history.pending_work()

    def work(self) -> Work:
        work = Work(commits={step.commit.id: set(step.delta) for step in self._steps_in_head})
        carried_off = self._add_branches_left(work)
        stashed = self._history.stashed_paths()
        put_away = carried_off | stashed
        committed = {path for step in self._history.steps for path in step.delta}
        old_dirt = self._sides.start.dirty.keys() - stashed
        for path in sorted({*old_dirt, *self._sides.end.dirty, *committed}):
            try:
                if self._sides.is_untouched(path):
                    self._add_unchanged(work, path)
                    continue
                now = self._sides.now(path)
                before = self._without_the_turn(path, now, put_away=path in put_away)
            except Omitted as omitted:
                work.left_out[path] = omitted.reason
                if path not in self._sides.start.dirty and path not in self._sides.start_files:
                    work.created.add(path)
                continue
            if self._scratch.same(before, now):
                continue
            if path in work.changed:
                # A diff has room for one change to a file, and the work tree comes first.
                work.left_out[path] = exhibit.UNMERGED
            work.changed[path] = Pair(before, now)
        return work

    def _add_branches_left(self, work: Work) -> set[str]:
        """Add what the turn committed on other branches, and return the paths of those commits."""
        paths: set[str] = set()
        for tip in self._history.branches_left():
            steps = self._history.steps_in(tip)
            left = [step for step in steps if step not in self._steps_in_head]
            work.commits |= {step.commit.id: set(step.delta) for step in left}
            files = self._history.files(tip)
            for path in {path for step in left for path in step.delta}:
                paths.add(path)
                try:
                    undone = self._undo(path, files.get(path), self._history.steps, contained=steps)
                    candidates = [self._with_old_dirt(path, undone), undone]
                    before = self._scratch.nearest(candidates, files.get(path))
                except Omitted as omitted:
                    work.left_out[path] = omitted.reason
                    continue
                if path in work.changed:
                    work.left_out[path] = exhibit.UNMERGED
                if not self._scratch.same(before, files.get(path)):
                    work.changed[path] = Pair(before, files.get(path))
        return paths

    def _add_unchanged(self, work: Work, path: str) -> None:
        """Related code is read from our trees, and should be the code as it is."""
        if path not in self._sides.start_files and not file_types.is_code(path):
            return
        try:
            work.unchanged[path] = self._sides.copy(path)
        except Omitted:
            return

    def _without_the_turn(self, path: str, now: Version | None, put_away: bool) -> Version | None:
        """The reflog does not say what a reset or a stash did to a file, so the nearest guess wins.

        Every candidate is made of text that the turn did not write, so none can hide its lines.
        """
        file = self._sides.end_files.get(path)
        undone = self._undo(path, file, self._history.steps, contained=self._steps_in_head)
        candidates = [self._with_old_dirt(path, undone), self._sides.at_start(path)]
        if put_away:
            candidates.append(undone)
        best = self._scratch.nearest(candidates, now)
        for change in self._uncommitted_by_others(path):
            with_it = self._scratch.apply(change, best, "--union")
            best = self._scratch.nearest([best, with_it], now)
        return best

    def _uncommitted_by_others(self, path: str) -> Iterator[Pair]:
        """Other people's changes that may be in the file although they are in no commit of HEAD."""
        for reset in self._history.resets:
            if path in reset.dropped:
                kept, left = (
                    self._undo(path, file, reset.earlier_steps) for file in reset.dropped[path]
                )
                yield Pair(kept, left)
        for delta in self._pending_work:
            if path in delta:
                yield delta[path]

    def _undo(
        self, path: str, file: Version | None, steps: Sequence[Step], contained: Sequence[Step] = ()
    ) -> Version | None:
        """A step that seems not to be `contained` may have been squashed in, so all are tried."""
        for step in reversed(steps):
            if path not in step.delta:
                continue
            before, after = step.delta[path]
            if path in step.brought:
                before = self._scratch.apply(step.brought[path], before, "--union")
            if step in contained and before and after and not file:
                # Somebody else's commit has since moved or removed the file.
                raise Omitted(exhibit.UNMERGED)
            overlap: Overlap = "--theirs" if step in contained else "--ours"
            file = self._scratch.apply(Pair(before=after, after=before), file, overlap)
        return file

    def _with_old_dirt(self, path: str, file: Version | None) -> Version | None:
        dirt = Pair(self._sides.start_files.get(path), self._sides.at_start(path))
        return self._scratch.apply(dirt, file, "--union")
