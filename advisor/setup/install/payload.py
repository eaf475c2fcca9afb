"""The small folder that `install` registers. Hosts copy all of it, so none of it is the user's."""

import hashlib
import json
import shlex
import shutil
from pathlib import Path

from advisor import __version__
from advisor.setup.install import hooks, server
from advisor.setup.install.hooks import Hooks
from advisor.setup.install.roots import INSTALLATIONS
from advisor.system import manifest, paths
from advisor.system.config import Settings

SERVER_FILE = ".mcp.json"
_LAUNCHERS = ("run-advisor.sh", "inspect-parent-runtime.sh", "inspect-agent-runtime.sh")

# The text of each file, by its path in the plugin.
Files = dict[str, str]


def folder(host: str) -> Path:
    return paths.home() / "plugin" / host


def files(host: str, wanted: Hooks, settings: Settings) -> Files:
    installation = INSTALLATIONS[host]
    content = skill() | _references() | _launchers()
    content["README.md"] = f"{manifest.load().description}\n\nSee references/operations.md.\n"
    if wanted != hooks.NONE:
        content[hooks.FILE] = hooks.text(wanted, installation.PLAN_EVENT)
    start = server.staged(settings)
    # Hosts cache a plugin by its version, so the version follows the content.
    digest = hashlib.sha256(repr((content, start)).encode()).hexdigest()
    manifests = installation.manifests(f"{__version__}+{digest[:8]}", start, SERVER_FILE)
    return content | {name: json.dumps(value, indent=2) for name, value in manifests.items()}


def skill() -> Files:
    """Codex finds a skill only in a folder of its own, and drops symlinks."""
    return {f"skills/{manifest.load().skill}/SKILL.md": _shipped("SKILL.md")}


def stage(target: Path, content: Files) -> None:
    draft = target.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    for name, text in content.items():
        file = draft / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text, "utf-8")
        if text.startswith("#!"):
            file.chmod(0o755)
    shutil.rmtree(target, ignore_errors=True)
    draft.rename(target)


def holds(plugin: Path, content: Files) -> bool:
    return all(
        (plugin / name).is_file() and (plugin / name).read_text("utf-8") == text
        for name, text in content.items()
    )


def _references() -> Files:
    pages = sorted(paths.shipped("references").glob("*.md"))
    return {f"references/{page.name}": page.read_text("utf-8") for page in pages}


def _launchers() -> Files:
    launchers = {f"scripts/{name}": _shipped(f"scripts/{name}") for name in _LAUNCHERS}
    return launchers | {"scripts/environment.sh": _environment()}


def _environment() -> str:
    """Stands in for the clone's file of this name, which would look for a source tree."""
    python, isolating_flags, *_ = paths.python("advisor")
    return (
        f"export ADVISOR_HOME={shlex.quote(str(paths.home()))}\n"
        f"python={shlex.quote(python)}\n"
        f"isolated={isolating_flags}\n"
        'prepare() { [ -x "$python" ]; }\n'
        'run_uninstalled() { prepare && exec "$python" "$isolated" -B -m "$@"; }\n'
    )


def _shipped(name: str) -> str:
    return paths.shipped(name).read_text("utf-8")
