"""The files below a folder of the working tree, each with the reason to leave it out, if any."""

import os
from collections.abc import Iterator
from pathlib import Path

from advisor.exhibits import exhibit, file_types
from advisor.exhibits.privacy import Privacy
from advisor.exhibits.workspace import Workspace

Entries = list[tuple[str, str | None]]

# `ls-files -t` puts this before what a sparse checkout leaves out.
_SKIPPED_TAG = "S"


def below(workspace: Workspace, privacy: Privacy, folder: str) -> Entries:
    tree = workspace.tree(str(workspace.root / folder))
    inside = f"{folder}/file"
    if file_types.library_folder(inside) and privacy.reasons([inside])[inside]:
        tree = None
    if tree is None:
        return _walked(workspace, privacy, folder)
    return _known_to_git(workspace, privacy, tree, folder)


def _known_to_git(workspace: Workspace, privacy: Privacy, tree: str, folder: str) -> Entries:
    prefix = Path(tree).relative_to(workspace.root)

    def listed(*options: str) -> list[str]:
        command = ("--literal-pathspecs", "ls-files", "-z", "--exclude-standard", "--others")
        where = os.path.relpath(workspace.root / folder, tree)
        return privacy.repository(tree).names(*command, *options, "--", where)

    tags = {}
    for entry in listed("-t", "--cached"):
        tag, _, name = entry.partition(" ")
        tags[str(prefix / name)] = tag
    entries: Entries = []
    for name, reason in privacy.reasons(sorted(tags)).items():
        if os.path.lexists(workspace.root / name):
            entries.append((name, reason))
        elif tags[name] == _SKIPPED_TAG:
            entries.append((name, reason or exhibit.ABSENT))
    ignored = listed("--ignored", "--directory")
    return entries + [(str(prefix / name), exhibit.IGNORED) for name in ignored]


def _walked(workspace: Workspace, privacy: Privacy, folder: str) -> Entries:
    errors: list[OSError] = []
    names = sorted(_walk(workspace, folder, errors))
    entries = list(privacy.reasons_if_named(names).items())
    for error in errors:
        name = os.path.relpath(error.filename, workspace.root)
        entries.append((name, workspace.objection(name) or exhibit.UNREADABLE))
    return entries


def _walk(workspace: Workspace, top: str, errors: list[OSError]) -> Iterator[str]:
    for folder, inner, names in os.walk(workspace.root / top, onerror=errors.append):
        place = Path(folder).relative_to(workspace.root)
        stops = [name for name in inner if _is_stop(f"{folder}/{name}")]
        inner[:] = [name for name in inner if name not in stops]
        yield from (str(place / name) for name in names + stops)


def _is_stop(folder: str) -> bool:
    """A nested repository has ignore rules of its own, which a plain walk would miss."""
    return os.path.islink(folder) or os.path.exists(f"{folder}/.git")
