"""What a verdict is about: the envelope's `scope`."""

from collections.abc import Sequence
from dataclasses import dataclass

from advisor.core import text
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.scopes import INDEX, Scope

FILES = "files"
PATCH = "patch"
_SHORT_ID = 10


@dataclass(frozen=True)
class Extent:
    # `worktree`, `staged`, `since REF`, the revisions as they were given, `patch` or `files`.
    name: str
    # All of this in one sentence.
    description: str
    # Ids, or `index` or `worktree` for the tip. None for a patch, and for files.
    base: str | None
    tip: str | None
    commits: int
    paths: tuple[str, ...]
    # What was sent, and how many files were only listed.
    files: int
    lines: int
    added: int
    removed: int
    left_out: int


def measure(
    name: str, scope: Scope | None, paths: Sequence[str], exhibits: Sequence[Exhibit]
) -> Extent:
    sent = [one for one in exhibits if not one.omitted]
    marks = [line.mark for one in sent for line in one.lines()]
    added, removed = marks.count("+"), marks.count("-")
    files = len({one.path for one in sent})
    left_out = len({one.path for one in exhibits if one.omitted})
    size = text.count(len(marks), "line") if name == FILES else f"+{added:,} -{removed:,} lines"
    description = f"{_what(name, scope, paths)}: {text.count(files, 'file')}, {size}"
    return Extent(
        name=name,
        description=description + (f"; {left_out:,} left out" if left_out else ""),
        base=scope.base if scope else None,
        tip=(scope.tip or "worktree") if scope else None,
        commits=len(scope.commits) if scope else 0,
        paths=tuple(paths),
        files=files,
        lines=len(marks) if name == FILES else added + removed,
        added=added,
        removed=removed,
        left_out=left_out,
    )


def _what(name: str, scope: Scope | None, paths: Sequence[str]) -> str:
    named = ", ".join(paths[:5]) + (f" and {len(paths) - 5} more" if len(paths) > 5 else "")
    if name == FILES:
        return named
    below = f", below {named}" if paths else ""
    if not scope:
        return f"the patch on stdin{below}"
    tips = {None: "the working tree", INDEX: "the index"}
    tip = tips.get(scope.tip) or str(scope.tip)[:_SHORT_ID]
    commits = f", {text.count(len(scope.commits), 'commit')}" if scope.commits else ""
    return f"{name} ({scope.base[:_SHORT_ID]} to {tip}{commits}){below}"
