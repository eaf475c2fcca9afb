"""What a verdict is about: the envelope's `scope`."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from advisor.core import text
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.scopes import INDEX, STAGED, WORKTREE, Scope

FILES = "files"
PATCH = "patch"
TURN = "turn"
THREAD = "thread"
_TITLES = {
    WORKTREE: "the uncommitted change",
    STAGED: "the staged change",
    PATCH: "the patch on stdin",
    TURN: "the turn's change",
    THREAD: "the thread's change",
}
_TIPS = {WORKTREE: "the working tree", INDEX: "the index"}
_SHORT_ID = 10
_MOST_NAMED = 5


@dataclass(frozen=True, kw_only=True)
class Extent:
    # `worktree`, `staged`, `since REF`, the revisions as they were given, `patch`, `files`, `turn`.
    name: str
    # All of the rest, in a phrase.
    description: str = ""
    # Ids, or `index` or `worktree` for the tip. None for a patch, and for files.
    base: str | None = None
    tip: str | None = None
    commits: int = 0
    paths: tuple[str, ...] = ()
    # What was sent. `lines` are those under review: the changed ones, or all of a whole file.
    files: int = 0
    lines: int = 0
    added: int = 0
    removed: int = 0

    def of(self, exhibits: Sequence[Exhibit]) -> "Extent":
        """With the size of these exhibits."""
        sent = [one for one in exhibits if not one.omitted]
        marks = Counter(mark for one in sent for mark in one.marks())
        measured = replace(
            self,
            files=len({one.path for one in sent}),
            lines=marks.total() if self.name == FILES else marks["+"] + marks["-"],
            added=marks["+"],
            removed=marks["-"],
        )
        return replace(measured, description=measured._describe())

    @property
    def what(self) -> str:
        paths = text.listed(self.paths, _MOST_NAMED)
        if self.name == FILES:
            return paths
        title = _TITLES.get(self.name, f"the change {self.name}")
        return f"{title} below {paths}" if paths else title

    def _describe(self) -> str:
        files = text.count(self.files, "file")
        if self.name == FILES:
            return f"{self.what}: {files}, {text.count(self.lines, 'line')}"
        return f"{self.what}{self._revisions}: {files}, +{self.added:,} -{self.removed:,} lines"

    @property
    def _revisions(self) -> str:
        if not self.base or not self.tip:
            return ""
        tip = _TIPS.get(self.tip, self.tip[:_SHORT_ID])
        commits = f", {text.count(self.commits, 'commit')}" if self.commits else ""
        return f" ({self.base[:_SHORT_ID]} to {tip}{commits})"


def of_change(scope: Scope, paths: Sequence[str]) -> Extent:
    return Extent(
        name=scope.name,
        base=scope.base,
        tip=scope.tip or WORKTREE,
        commits=len(scope.commits),
        paths=tuple(paths),
    )
