"""The files below a folder, each with the reason to leave it out, if there is one."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from advisor.exhibits import exhibit
from advisor.exhibits.workspace import Workspace
from advisor.system import git

Entries = list[tuple[str, str | None]]


def below(workspace: Workspace, folder: str) -> Entries:
    top = workspace.root / folder
    if not (tree := workspace.tree(str(top))):
        unreadable: list[OSError] = []
        names = sorted(_walk(workspace, top, unreadable))
        closed = [os.path.relpath(error.filename, workspace.root) for error in unreadable]
        return judged(workspace, names) + [
            (name, workspace.objection(name) or exhibit.UNREADABLE) for name in closed
        ]
    repository, prefix = git.Repository(tree), Path(tree).relative_to(workspace.root)
    command = ("--literal-pathspecs", "ls-files", "-z", "--exclude-standard", "--others")
    scope = ("--", str(top.relative_to(tree)))
    # Each name follows a tag and a space. S marks what a sparse checkout leaves out.
    tags = {str(prefix / e[2:]): e[0] for e in repository.names(*command, "-t", "--cached", *scope)}
    present = {name for name in tags if os.path.lexists(workspace.root / name)}
    sparse = [name for name in tags if tags[name] == "S" and name not in present]
    ignored = repository.names(*command, "--ignored", "--directory", *scope)
    return [
        *judged(workspace, sorted(present)),
        *((name, why or exhibit.ABSENT) for name, why in judged(workspace, sparse)),
        *((str(prefix / name), exhibit.IGNORED) for name in ignored),
    ]


def judged(workspace: Workspace, names: Sequence[str]) -> Entries:
    withheld = workspace.withheld(names)
    return [(name, workspace.objection(name) or withheld.get(name)) for name in names]


def _walk(workspace: Workspace, top: Path, unreadable: list[OSError]) -> Iterator[str]:
    for folder, inner, names in os.walk(top, onerror=unreadable.append):
        place = Path(folder).relative_to(workspace.root)
        stops = [name for name in inner if _is_stop(f"{folder}/{name}")]
        inner[:] = [name for name in inner if name not in stops]
        yield from (str(place / name) for name in names + stops)


def _is_stop(folder: str) -> bool:
    """A nested repository has ignore rules of its own, which a plain walk would miss."""
    return os.path.islink(folder) or os.path.exists(f"{folder}/.git")
