"""The small folder that a host installs. Hosts copy all of it, so nothing in it is the user's."""

import hashlib
import json
import shlex
import shutil
from collections.abc import Callable
from pathlib import Path

from advisor import __version__
from advisor.core.records import Json
from advisor.setup.install.registrar import MANIFEST
from advisor.system import config, paths

# Above any deadline that the owner can set later, so that changing one needs no new install.
TOOL_TIMEOUT = config.LONGEST_DEADLINE + 300
HOOK_TIMEOUT = 600
_HOOKS = "hooks/hooks.json"
_COPIED = (
    *("references/operations.md", "references/triggers.md", "scripts/run-advisor.sh"),
    *("scripts/inspect-parent-runtime.sh", "scripts/inspect-agent-runtime.sh"),
)

Manifests = Callable[[Json, Json, int], dict[str, Json]]


def folder(host: str) -> Path:
    return paths.home() / "plugin" / host


def has_gate(payload: Path) -> bool:
    return (payload / _HOOKS).exists()


def server(payload: Path) -> Json:
    """How the host is told to start the MCP server."""
    return dict(json.loads((payload / ".mcp.json").read_bytes())["mcpServers"][MANIFEST["name"]])


def stage(target: Path, manifests: Manifests, gate: bool) -> None:
    draft = target.with_suffix(".new")
    shutil.rmtree(draft, ignore_errors=True)
    for name, content in _files(manifests, gate).items():
        (draft / name).parent.mkdir(parents=True, exist_ok=True)
        (draft / name).write_text(content, "utf-8")
        if content.startswith("#!"):
            (draft / name).chmod(0o755)
    shutil.rmtree(target, ignore_errors=True)
    draft.rename(target)


def is_outdated(payload: Path, manifests: Manifests) -> bool:
    return any(
        not (payload / name).is_file() or (payload / name).read_text("utf-8") != content
        for name, content in _files(manifests, has_gate(payload)).items()
    )


def _files(manifests: Manifests, gate: bool) -> dict[str, str]:
    command, *arguments = paths.python("advisor")
    arguments += ["mcp", "--patience", str(TOOL_TIMEOUT - 60)]
    start = {"command": command, "args": arguments, "env": {"ADVISOR_HOME": str(paths.home())}}
    files = {name: paths.shipped(name).read_text("utf-8") for name in _COPIED}
    files[f"skills/{MANIFEST['skill']}/SKILL.md"] = paths.shipped("SKILL.md").read_text("utf-8")
    files["scripts/environment.sh"] = _environment()
    files["README.md"] = f"{MANIFEST['description']}\n\nSee references/operations.md.\n"
    if gate:
        files[_HOOKS] = json.dumps(_hooks(), indent=2)
    about = {key: MANIFEST[key] for key in ("name", "description", "license")}
    about["author"] = {"name": MANIFEST["author"]}
    # Hosts cache a plugin by its version, so the version follows the content.
    content = json.dumps([files, manifests(about, start, TOOL_TIMEOUT)]).encode()
    about["version"] = f"{__version__}+{hashlib.sha256(content).hexdigest()[:8]}"
    for name, manifest in manifests(about, start, TOOL_TIMEOUT).items():
        files[name] = json.dumps(manifest, indent=2)
    return files


def _environment() -> str:
    """Stands in for the clone's file of this name, which would look for a source tree."""
    python, flags = paths.python("")[:2]
    return (
        f"export ADVISOR_HOME={shlex.quote(str(paths.home()))}\n"
        f"python={shlex.quote(python)}\n"
        f"isolated={flags}\n"
        'prepare() { [ -x "$python" ]; }\n'
        'run_uninstalled() { prepare && exec "$python" "$isolated" -B -m "$@"; }\n'
    )


def _hooks() -> Json:
    # It names no file of the payload, which an update replaces in mid-thread. Nor may its status
    # ever be 2, which blocks the turn: a missing interpreter or a usage error would give that.
    gate = shlex.join([*paths.python("advisor"), "gate"])
    command = f"ADVISOR_HOME={shlex.quote(str(paths.home()))} {gate}; exit 0"
    hook = {"type": "command", "command": command, "timeout": HOOK_TIMEOUT}
    return {"hooks": {"Stop": [{"hooks": [hook]}]}}
