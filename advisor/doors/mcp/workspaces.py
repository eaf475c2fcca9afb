"""Which folder a tool call is about. The host or the owner says so, and never a caller."""

import os
from pathlib import Path

from advisor.core.errors import AdvisorError
from advisor.exhibits.workspace import Workspace, is_workspace, root_of
from advisor.roots.contract import Origin
from advisor.system import config, paths
from advisor.system.config import Settings


def for_consulting(origin: Origin, asked: str | None, settings: Settings) -> Workspace:
    """The host's workspace. Only where it has none may an argument pick an allowed one."""
    folder = _folder(origin)
    _require_known(origin, folder, settings)
    of_host = Workspace.around(folder, settings)
    host_has_one = is_workspace(of_host.root)
    allowed = settings.allow or ()
    if asked is None:
        if not host_has_one and len(allowed) == 1:
            return Workspace.around(allowed[0], settings)
        return of_host
    chosen = Workspace.around(folder / asked.replace("\0", ""), settings)
    if host_has_one and chosen.root == of_host.root:
        return of_host
    if not host_has_one and any(chosen.folder.is_relative_to(one) for one in allowed):
        return chosen
    raise AdvisorError(
        "project_denied",
        "`workspace` counts only if the host gave none and projects.allow holds it.",
        f"Leave it out: the workspace is {of_host.root}.",
    )


def for_history(origin: Origin) -> Path:
    """Settings are read only if need be: a mistake in them must not hide an answer."""
    folder = _folder(origin)
    if is_workspace(folder):
        return root_of(folder)
    return for_consulting(origin, None, config.load()).root


def _require_known(origin: Origin, folder: Path, settings: Settings) -> None:
    """A marketplace's server waits in `/`, and Codex may not say where its thread works."""
    unknown = origin.parent.host == "codex" and origin.workspace is None and folder == Path("/")
    if unknown and settings.deny:
        raise AdvisorError(
            "project_denied",
            "Codex did not say where it works, and that may be in projects.deny.",
            "Start Codex without --ephemeral, or run `advisor install --agent codex`.",
        )


def _folder(origin: Origin) -> Path:
    """Hosts start the server in the workspace, and may also name it."""
    started = paths.current_folder()
    if origin.workspace is None:
        return started
    named = Path(os.path.realpath(origin.workspace))
    return started if started.is_relative_to(named) else named
