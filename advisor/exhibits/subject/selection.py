"""Which part of a change the caller wants: paths to keep, and globs to leave out."""

import fnmatch
import os
import re
from collections.abc import Iterable, Sequence

from advisor.exhibits import exhibit, files
from advisor.exhibits.workspace import Workspace


class Selection:
    def __init__(
        self, workspace: Workspace, paths: Sequence[str] = (), exclude: Sequence[str] = ()
    ) -> None:
        self._workspace = workspace
        self._specs = {_below_root(workspace, spec): spec for spec in paths}
        patterns = [pattern for glob in exclude for pattern in _patterns(workspace, glob)]
        self._excluded = re.compile("|".join(map(fnmatch.translate, patterns)) or "(?!)")

    def keeps(self, *names: str | None) -> bool:
        """Whether any of a file's names lies below the paths."""
        return not self._specs or any(
            _lies_below(name, path) for name in names if name for path in self._specs
        )

    def names(self, name: str) -> bool:
        return name in self._specs

    def excludes(self, name: str) -> bool:
        return self._excluded.match(name) is not None

    def kept_back(self, name: str) -> str | None:
        return exhibit.EXCLUDED if self.excludes(name) else None

    def check_spelling(self, changed: Iterable[str]) -> None:
        """A mistyped path would take its part of the change out of the review, unnoticed."""
        names = list(changed)
        for path, spec in self._specs.items():
            exists = os.path.lexists(self._workspace.root / path)
            if not exists and not any(_lies_below(name, path) for name in names):
                raise files.refusal(spec, exhibit.MISSING, "Name a file or folder of the change.")


def _lies_below(name: str, path: str) -> bool:
    return path in (".", name) or name.startswith(f"{path}/")


def _below_root(workspace: Workspace, spec: str) -> str:
    """The last part is not resolved: it may be a link that changed, or no longer exist."""
    given, span = files.split(workspace, spec)
    if span:
        raise files.refusal(spec, "a change is narrowed by file, not by line", "Drop the range.")
    path = workspace.folder / given
    if os.path.isdir(path):
        name = workspace.resolve(path)
    else:
        parent = workspace.resolve(path.parent)
        name = parent and os.path.normpath(f"{parent}/{path.name}")
    if name is None:
        raise files.refusal(spec, exhibit.OUTSIDE)
    return name


def _patterns(workspace: Workspace, glob: str) -> list[str]:
    """As in .gitignore, a glob without a slash matches at any depth, and a folder takes its files.

    One with a slash starts at the caller's folder, or at the root.
    """
    glob = glob.removeprefix(f"{workspace.root}/").rstrip("/")
    here = os.path.relpath(workspace.folder, workspace.root)
    if "/" in glob:
        starts = [os.path.normpath(f"{here}/{glob}"), glob.removeprefix("/")]
    else:
        starts = [glob, f"*/{glob}"]
    starts += [start.replace("**/", "") for start in starts]
    return [pattern for start in set(starts) for pattern in (start, f"{start}/*")]
