"""Find a host's program."""

import importlib.util
import json
import os
from pathlib import Path

from advisor.core.errors import AdvisorError
from advisor.system import paths, process


def variable(name: str) -> str:
    return f"ADVISOR_{name.upper()}_BIN"


def find(name: str, package: str, inside: str, how_to_get: str) -> str:
    """The named one, then PATH, then where `install` saw it, then the makers' package."""
    if named := os.environ.get(variable(name)):
        if process.runnable(named):
            return named
        raise AdvisorError(
            "host_not_found",
            f"{variable(name)} is not the absolute path of a program.",
            "Correct it, or unset it.",
        )
    if found := process.on_path(name):
        return found
    if process.runnable(seen := _seen().get(name, "")):
        return seen
    spec = importlib.util.find_spec(package)
    if spec and spec.origin and process.runnable(own := str(Path(spec.origin).parent / inside)):
        return own
    raise AdvisorError(
        "host_not_found", f"`{name}` was not found.", f"{how_to_get}, or set {variable(name)}."
    )


def remember(name: str, program: str) -> None:
    """A root's login shell may have lost the PATH that `install` ran with."""
    paths.replace_file(_record(), json.dumps(_seen() | {name: program}).encode())


def _seen() -> dict[str, str]:
    try:
        return dict(json.loads(_record().read_bytes()))
    except (OSError, ValueError, TypeError):
        return {}


def _record() -> Path:
    return paths.home() / "programs.json"
