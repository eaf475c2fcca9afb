"""The workspace, and the rules on what may leave it."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from advisor.core.errors import AdvisorError
from advisor.exhibits import exhibit
from advisor.exhibits.private_names import is_private
from advisor.system import git, quick_git
from advisor.system.config import Settings

GIT_DATA = "git's own data"


@dataclass(frozen=True)
class Workspace:
    """`folder` is the caller's, and `root` its git work tree or that folder itself."""

    root: Path
    folder: Path
    settings: Settings

    @classmethod
    def around(cls, folder: Path, settings: Settings) -> "Workspace":
        folder = Path(os.path.realpath(folder))
        return cls.at(root_of(folder), folder, settings)

    @classmethod
    def at(cls, root: Path, folder: Path, settings: Settings) -> "Workspace":
        """What is denied in a repository is denied in its linked work trees too."""
        if settings.deny and (named := git.main_work_tree(str(root))):
            main = Path(named)
            inside = [path for path in settings.deny if path.is_relative_to(main)]
            copies = [root / path.relative_to(main) for path in inside]
            if _within(main, settings.deny):
                copies.append(root)
            settings = replace(settings, deny=(*settings.deny, *copies))
        return cls(root, folder, settings)

    @property
    def in_git(self) -> bool:
        return (self.root / ".git").exists()

    def admit(self) -> None:
        if problem := denial(self.folder, self.settings):
            raise denied(self.folder, problem, self.settings)

    def admit_text_from(self, path: Path) -> None:
        """The caller's own words need not come from an allowed folder, only not a denied one."""
        if problem := denial(path, replace(self.settings, allow=None)):
            raise denied(path, problem, self.settings)

    def require(self) -> None:
        """Before anything is read from it."""
        if not is_workspace(self.root):
            raise AdvisorError(
                "exhibit_refused",
                f"{self.root} is a home or root folder, which is no workspace.",
                "Run this from inside a project.",
            )

    def objection(self, name: str) -> str | None:
        """Why a path, relative to the root, may not be sent, judging by its name alone.

        Denial comes first, since it is the reason that also keeps the name back.
        """
        limited = self.settings.deny or self.settings.allow is not None
        if limited and denial(self.root / name, self.settings):
            return exhibit.DENIED
        if ".git" in name.lower().split("/"):
            return GIT_DATA
        return exhibit.PRIVATE if is_private(name) else None

    def resolve(self, path: Path) -> str | None:
        """Where a path really leads, relative to the root; None if that is outside."""
        real = Path(os.path.realpath(path))
        return str(real.relative_to(self.root)) if real.is_relative_to(self.root) else None

    def tree(self, folder: str) -> str | None:
        """The work tree inside the workspace that holds this folder."""
        # Git refuses to be asked about a path that passes through a link.
        tree = quick_git.work_tree(folder) if os.path.realpath(folder) == folder else None
        return tree if tree and Path(tree).is_relative_to(self.root) else None


def root_of(folder: Path) -> Path:
    tree = quick_git.work_tree(str(folder))
    return Path(tree) if tree and is_workspace(Path(tree)) else folder


def is_workspace(folder: Path) -> bool:
    return not Path.home().resolve().is_relative_to(folder)


def denial(path: Path, settings: Settings) -> str | None:
    if _within(path, settings.deny):
        return "is in projects.deny"
    if settings.allow is not None and not any(map(path.is_relative_to, settings.allow)):
        return "is not in projects.allow"
    return None


def denied(path: Path, problem: str, settings: Settings) -> AdvisorError:
    return AdvisorError(
        "project_denied",
        f"{path} {problem}, so nothing is sent from it.",
        f"Only the owner can change that, in {settings.path}.",
    )


def _within(path: Path, folders: Iterable[Path]) -> bool:
    return any(path.is_relative_to(folder) or _in_other_case(path, folder) for folder in folders)


def _in_other_case(path: Path, folder: Path) -> bool:
    """A disk that ignores letter case has many spellings for one folder."""
    start = Path(*path.parts[: len(folder.parts)])
    return str(start).lower() == str(folder).lower() and _same(start, folder)


@cache
def _same(one: Path, other: Path) -> bool:
    return one.exists() and other.exists() and one.samefile(other)
