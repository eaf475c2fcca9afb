"""The turn's work in one repository: each file as it is, and as it would be without the turn.

The second is rebuilt. Take the commit that the turn ended on, undo the commits that the turn
wrote, and put back what was dirty at its start. What was pulled or checked out stays in both.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from advisor.exhibits import exhibit, file_types
from advisor.exhibits.files import Omitted
from advisor.exhibits.privacy import Privacy
from advisor.exhibits.workspace import Workspace
from advisor.system import git
from advisor.turns import copies, state, versions
from advisor.turns.history import History, Step
from advisor.turns.notes import Note, Notes
from advisor.turns.scratch import LARGEST_FILE, Overlap, Scratch
from advisor.turns.state import Checkout
from advisor.turns.versions import Delta, Pair, Version

_ALL_FILES = 64 << 20


@dataclass
class Work:
    """`unchanged` is what was dirty before and still is. `left_out` gives each path's reason."""

    changed: Delta = field(default_factory=dict)
    unchanged: dict[str, Version | None] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)
    # Those of `left_out` that were not there at the start.
    created: set[str] = field(default_factory=set)
    commits: list[str] = field(default_factory=list)

    def include(self, other: "Work", prefix: str) -> None:
        self.changed |= {prefix + path: pair for path, pair in other.changed.items()}
        self.unchanged |= {prefix + path: file for path, file in other.unchanged.items()}
        self.left_out |= {prefix + path: reason for path, reason in other.left_out.items()}
        self.created |= {prefix + path for path in other.created}
        self.commits += other.commits

    def disown(self, paths: list[str]) -> None:
        for path in paths:
            self.left_out.pop(path, None)
            if pair := self.changed.pop(path, None):
                self.unchanged[path] = pair[0]


class Comparison:
    """Paths are relative to the checkout at `prefix`."""

    def __init__(
        self,
        *,
        workspace: Workspace,
        prefix: str,
        notes: Notes,
        note: Note,
        end: Checkout,
        scratch: Scratch,
    ) -> None:
        self._workspace = workspace
        self._prefix = prefix
        self._notes = notes
        self._scratch = scratch
        self._folder: Path = workspace.root / prefix
        self._repository = git.Repository(str(self._folder))
        # A submodule that the turn checked out had no dirt before.
        self._start = note.start.get(prefix) or end.without_dirt()
        self._end = end
        self._history = History(self._repository, self._start, end, note.started)
        self._start_files = self._history.files(self._start.head)
        same_commit = end.head == self._start.head
        self._end_files = self._start_files if same_commit else self._history.files(end.head)
        self._steps_at_hand = self._history.steps_in(end.head)
        self._room = _ALL_FILES

    def work(self) -> Work:
        work = Work(commits=[step.commit.id for step in self._steps_at_hand])
        carried_off = self._add_branches_left(work)
        put_away = carried_off | self._history.stashed_paths()
        committed = {path for step in self._history.steps for path in step.delta}
        for path in sorted({*self._start.dirty, *self._end.dirty, *committed}):
            try:
                if self._is_untouched(path):
                    self._add_unchanged(work, path)
                    continue
                now = self._now(path)
                before = self._without_the_turn(path, now, put_away=path in put_away)
            except Omitted as omitted:
                work.left_out[path] = omitted.reason
                if path not in self._start.dirty and path not in self._start_files:
                    work.created.add(path)
                continue
            if self._scratch.same(before, now):
                continue
            if path in work.changed:
                # A diff has room for one change to a file, and the files at hand come first.
                work.left_out[path] = exhibit.UNMERGED
            work.changed[path] = (before, now)
        return work

    def _add_branches_left(self, work: Work) -> set[str]:
        """Add what the turn committed on other branches, and return the paths of those commits."""
        paths: set[str] = set()
        for tip in self._history.branches_left():
            steps = self._history.steps_in(tip)
            left = [step for step in steps if step not in self._steps_at_hand]
            work.commits += [step.commit.id for step in left]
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
                    work.changed[path] = (before, files.get(path))
        return paths

    def _is_untouched(self, path: str) -> bool:
        stamp = self._start.dirty.get(path)
        if stamp is None:
            return False
        return stamp in (state.NESTED, state.stamp(str(self._folder / path)))

    def _add_unchanged(self, work: Work, path: str) -> None:
        """Related code is read from our trees, and should be the code as it is."""
        if path not in self._start_files and not file_types.is_code(path):
            return
        try:
            work.unchanged[path] = copies.read(self._notes, self._start.dirty[path])
        except Omitted:
            return

    def _without_the_turn(self, path: str, now: Version | None, put_away: bool) -> Version | None:
        """The reflog does not say what a reset or a stash did to a file, so the nearest guess wins.

        Every candidate is made of text that the turn did not write, so none can hide its lines.
        """
        file = self._end_files.get(path)
        undone = self._undo(path, file, self._history.steps, contained=self._steps_at_hand)
        candidates = [self._with_old_dirt(path, undone), self._at_start(path)]
        if put_away:
            candidates.append(undone)
        best = self._scratch.nearest(candidates, now)
        for change in self._changes_at_hand(path):
            with_it = self._scratch.apply(change, best, "--union")
            best = self._scratch.nearest([best, with_it], now)
        return best

    def _changes_at_hand(self, path: str) -> Iterator[Pair]:
        """Other people's changes that may be in the file although they are in no commit of HEAD."""
        for reset in self._history.resets:
            if path in reset.dropped:
                kept, left = (
                    self._undo(path, file, reset.earlier_steps) for file in reset.dropped[path]
                )
                yield kept, left
        for delta in self._work_at_hand:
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
            file = self._scratch.apply((after, before), file, overlap)
        return file

    def _with_old_dirt(self, path: str, file: Version | None) -> Version | None:
        dirt = (self._start_files.get(path), self._at_start(path))
        return self._scratch.apply(dirt, file, "--union")

    def _at_start(self, path: str) -> Version | None:
        committed = self._start_files.get(path)
        if path not in self._start.dirty:
            return committed
        if self._start.dirty[path] == state.NESTED:
            return None
        return self._as_git_has_it(
            path, copies.read(self._notes, self._start.dirty[path]), committed
        )

    def _now(self, path: str) -> Version | None:
        committed = self._end_files.get(path)
        stamp = self._end.dirty.get(path)
        if stamp is None:
            if committed is None and path in self._start.dirty and (self._folder / path).is_file():
                # It was untracked, and the turn has not deleted it but told git to ignore it.
                raise Omitted(exhibit.IGNORED)
            return committed
        if stamp == state.NESTED:
            raise Omitted(exhibit.NESTED_WORK)
        if stamp == state.ABSENT:
            return None
        if reason := self._reasons[path]:
            raise Omitted(reason)
        if committed is None:
            self._refuse_if_it_was_withheld(path, stamp)
        version = versions.on_disk(
            self._workspace, self._prefix + path, min(LARGEST_FILE, self._room)
        )
        self._room -= len(version.content) if version else 0
        return self._as_git_has_it(path, version, committed)

    def _refuse_if_it_was_withheld(self, path: str, stamp: str) -> None:
        """Neither a new name nor an edit of .gitignore lets out a file that was kept back."""
        parts = path.split("/")
        folders = ["/".join(parts[:depth]) + "/" for depth in range(1, len(parts))]
        if not self._ignored_at_start.isdisjoint([path, *folders]):
            raise Omitted(exhibit.IGNORED)
        if old_stamp := self._stamps_by_identity.get(state.identity(stamp)):
            copies.read(self._notes, old_stamp)

    def _as_git_has_it(
        self, path: str, version: Version | None, committed: Version | None
    ) -> Version | None:
        """With the line endings and the mode that it would have in a commit."""
        if version is None or not isinstance(version.content, bytes):
            return version
        content = version.content
        if b"\r\n" in content and self._drops_carriage_returns(path, committed):
            version = replace(version, content=content.replace(b"\r\n", b"\n"))
        if committed and not self._trusts_modes:
            version = replace(version, mode=committed.mode)
        return version

    def _drops_carriage_returns(self, path: str, committed: Version | None) -> bool:
        hashing = ("hash-object", "--stdin", f"--path={path}")
        with_return = self._repository.run(*hashing, stdin=b"a\r\n").stdout
        without = self._repository.run(*hashing, stdin=b"a\n").stdout
        return with_return == without and b"\r\n" not in self._scratch.content(committed)

    @cached_property
    def _trusts_modes(self) -> bool:
        setting = self._repository.run("config", "--type=bool", "core.fileMode", ok=(0, 1))
        return setting.stdout.strip() != b"false"

    @cached_property
    def _reasons(self) -> dict[str, str | None]:
        names = [self._prefix + path for path in self._end.dirty if not self._is_untouched(path)]
        reasons = Privacy(self._workspace, base=self._start.head).reasons(names)
        return {name.removeprefix(self._prefix): reason for name, reason in reasons.items()}

    @cached_property
    def _work_at_hand(self) -> list[Delta]:
        return self._history.at_hand()

    @cached_property
    def _ignored_at_start(self) -> set[str]:
        return set(self._start.ignored)

    @cached_property
    def _stamps_by_identity(self) -> dict[str, str]:
        return {state.identity(stamp): stamp for stamp in self._start.dirty.values()}
