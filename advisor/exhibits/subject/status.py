"""What git knows of the working tree, beyond its difference from a base."""

from dataclasses import dataclass, field

from advisor.exhibits.diffs.change import SUBMODULE_MODE
from advisor.exhibits.workspace import Workspace
from advisor.system import git

# Git would look into a submodule with that one's own filters switched on.
_STATUS = (
    *("status", "--porcelain", "-z", "--no-renames"),
    *("--untracked-files=all", "--ignore-submodules=dirty"),
)


@dataclass(frozen=True)
class Status:
    staged: set[str] = field(default_factory=set)
    # Those whose file differs from the index.
    edited: set[str] = field(default_factory=set)
    untracked: list[str] = field(default_factory=list)
    # Other repositories with work that can only be reviewed from inside them.
    nested: list[str] = field(default_factory=list)


def read(workspace: Workspace, repository: git.Repository) -> Status:
    status = Status()
    for row in repository.names(*_STATUS):
        in_index, in_file, name = row[0], row[1], row[3:]
        if in_index == "?" and name.endswith("/"):
            status.nested.append(name.removesuffix("/"))
        elif in_index == "?":
            status.untracked.append(name)
        else:
            if in_index != " ":
                status.staged.add(name)
            if in_file != " ":
                status.edited.add(name)
    status.nested.extend(_submodules_with_work(workspace, repository))
    return status


def _submodules_with_work(workspace: Workspace, repository: git.Repository) -> list[str]:
    if not (workspace.root / ".gitmodules").exists():
        return []
    index = repository.names("ls-files", "-z", "--stage")
    modules = [row.partition("\t")[2] for row in index if row.startswith(SUBMODULE_MODE)]
    checked_out = [name for name in modules if (workspace.root / name / ".git").exists()]
    return [
        name for name in checked_out if not git.Repository(str(workspace.root / name)).is_clean()
    ]
