"""What `install` needs of each root: its manifests, and its own commands for plugins."""

from dataclasses import dataclass
from pathlib import Path
from typing import Protocol

from advisor import hosts
from advisor.core.errors import AdvisorError
from advisor.core.records import Json
from advisor.system import manifest, process, programs

_ABOUT = manifest.load()
PLUGIN = _ABOUT.name
MARKETPLACE = _ABOUT.marketplace
PLUGIN_ID = f"{PLUGIN}@{MARKETPLACE}"


@dataclass(frozen=True)
class Server:
    """How a host is to start the MCP server."""

    # An absolute path, or one that is relative to the plugin's folder.
    program: Path
    arguments: list[str]
    environment: dict[str, str]
    # The user's variables that the server needs. Their values are never written down.
    variables: list[str]
    timeout_seconds: int


@dataclass(frozen=True)
class Event:
    """When a hook runs. `tool` narrows an event that is about tools."""

    name: str
    tool: str | None = None


@dataclass(frozen=True)
class Registration:
    """The plugin as a host has it. `url` is the git repository that it came from, if any."""

    folder: Path
    enabled: bool
    url: str | None = None


class Installation(Protocol):
    # The file in which a project instructs this host's agent.
    INSTRUCTIONS_FILE: str
    # Where the committed manifests describe the server. A `.mcp.json` at the top of the repository
    # would be offered to everyone who opens it in Claude Code.
    COMMITTED_SERVER_FILE: str
    # When the agent has a plan that the user is about to be shown.
    PLAN_EVENT: Event
    # What the user must still do before a hook runs.
    HOOK_NOTE: str

    def manifests(self, version: str, server: Server, server_file: str) -> dict[str, Json]:
        """The host's own files, by their path in the plugin."""

    def registration(self) -> Registration | None: ...

    def register(self, folder: Path) -> None:
        """Install the plugin from this folder, or bring it up to date from there."""

    def fetch_update(self) -> None:
        """Bring a plugin that came from a git repository up to date."""

    def unregister(self) -> None:
        """Remove the plugin and its marketplace, as far as they are there."""


def description(version: str) -> Json:
    """What the plugin.json of both hosts says."""
    return {
        "name": PLUGIN,
        "version": version,
        "description": _ABOUT.description,
        "author": {"name": _ABOUT.author},
        "license": _ABOUT.license,
    }


def plugin_command(name: str, *arguments: str, harmless: str | None = None) -> bytes:
    """Run `HOST plugin ...`. A failure whose message holds `harmless` is passed over."""
    host = hosts.get(name)
    shown = " ".join([name, "plugin", *arguments])
    program = host.program()
    done = process.run(
        [program, "plugin", *arguments],
        env=programs.environment_for(program),
        watch=process.within(120, shown),
    )
    if done.status == 0 or (harmless and harmless in done.stderr):
        return bytes(done.stdout)
    said = done.stderr.strip() or done.stdout.decode(errors="replace")
    hint = f"Try that command by hand. If {host.TITLE} does not know it, update {host.TITLE}."
    raise AdvisorError("host_failed", f"`{shown}` failed: {said}", hint)
