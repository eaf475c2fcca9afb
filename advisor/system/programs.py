"""Which hosts this machine has, and what it takes to start them."""

import importlib.util
import json
import os
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from advisor.core.errors import AdvisorError
from advisor.system import paths, process


class Program(NamedTuple):
    name: str
    how_to_get: str
    home_variable: str
    # Its makers' Python package, which an extra of ours installs, and its place in there.
    package: str
    path_in_package: str

    def find(self) -> str:
        """The owner's own copy, or else the packaged one."""
        found = self.owners_copy() or self.packaged_copy()
        if found is None:
            hint = f"{self.how_to_get}, or set {variable(self.name)}."
            raise AdvisorError("host_not_found", f"`{self.name}` was not found.", hint)
        if not process.runnable(found):
            message = f"{variable(self.name)} is not the absolute path of a program."
            raise AdvisorError("host_not_found", message, "Correct it, or unset it.")
        return found

    def owners_copy(self) -> str | None:
        """The one that is named, or on PATH, or where `install` saw it."""
        named = os.environ.get(variable(self.name))
        return named or process.on_path(self.name) or _remembered(self.name)

    def packaged_copy(self) -> str | None:
        spec = importlib.util.find_spec(self.package)
        if spec is None or spec.origin is None:
            return None
        program = str(Path(spec.origin).parent / self.path_in_package)
        return program if process.runnable(program) else None

    def home(self) -> Path:
        return Path(os.environ.get(self.home_variable) or Path.home() / f".{self.name}").absolute()


CODEX = Program(
    name="codex",
    how_to_get="Install Codex (npm install -g @openai/codex)",
    home_variable="CODEX_HOME",
    package="codex_cli_bin",
    path_in_package="bin/codex",
)
CLAUDE = Program(
    name="claude",
    how_to_get="Install Claude Code (npm install -g @anthropic-ai/claude-code)",
    home_variable="CLAUDE_CONFIG_DIR",
    package="claude_agent_sdk",
    path_in_package="_bundled/claude",
)


# A host sets some of these for the commands that its agent runs.
_IN_AN_AGENTS_SHELL = (
    "CODEX_THREAD_ID",
    "CODEX_SANDBOX",
    "CODEX_SANDBOX_NETWORK_DISABLED",
    "CLAUDE_CODE_SESSION_ID",
    "SANDBOX_RUNTIME",
)


def may_be_sandboxed() -> bool:
    """Whether an agent runs this command, so that its host may be what forbids a write."""
    return any(os.environ.get(name) for name in _IN_AN_AGENTS_SHELL)


def variable(name: str) -> str:
    return f"ADVISOR_{name.upper()}_BIN"


def only_claude_is_installed() -> bool:
    """A packaged Codex that was never set up is no reason to pass over the owner's Claude Code."""
    if CODEX.owners_copy() or _codex_has_our_plugin():
        return False
    if CODEX.packaged_copy():
        return CLAUDE.owners_copy() is not None and not _codex_is_set_up()
    return bool(CLAUDE.owners_copy() or CLAUDE.packaged_copy())


def environment_for(program: str, base: Mapping[str, str] | None = None) -> dict[str, str]:
    """npm installs a host as a script for `node`, and a root's login shell may have lost both."""
    base = os.environ if base is None else base
    search_path = os.get_exec_path(base)
    beside = os.path.join(os.path.dirname(program), "node")
    if process.runnable(beside) and os.path.dirname(beside) not in search_path:
        search_path.insert(0, os.path.dirname(beside))
    elif not process.on_path("node") and (node := _remembered("node")):
        search_path.append(os.path.dirname(node))
    return {**base, "PATH": os.pathsep.join(search_path)}


def remember(name: str, program: str) -> None:
    """Note where a host is, for when the PATH that `install` ran with is lost."""
    seen = _read_record() | {name: program}
    if node := process.on_path("node"):
        seen["node"] = node
    paths.replace_file(_record_file(), json.dumps(seen).encode())


def _codex_has_our_plugin() -> bool:
    """Then there is a Codex, even where its own shell has lost the PATH that leads to it."""
    return any(CODEX.home().glob("plugins/cache/*/advisor"))


def _codex_is_set_up() -> bool:
    if os.environ.get("CODEX_API_KEY") or os.environ.get("CODEX_ACCESS_TOKEN"):
        return True
    return any(os.path.exists(CODEX.home() / name) for name in ("auth.json", "config.toml"))


def _remembered(name: str) -> str | None:
    program = str(_read_record().get(name))
    return program if process.runnable(program) else None


def _read_record() -> dict[str, str]:
    try:
        return dict(json.loads(_record_file().read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _record_file() -> Path:
    return paths.home() / "programs.json"
