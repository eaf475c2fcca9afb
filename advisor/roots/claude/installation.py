"""Put the plugin into Claude Code."""

import json
from pathlib import Path

from advisor.core.errors import AdvisorError
from advisor.core.records import Json
from advisor.hosts import traces
from advisor.roots.installation import (
    MARKETPLACE,
    PLUGIN,
    PLUGIN_ID,
    Event,
    Registration,
    Server,
    description,
    plugin_command,
)

INSTRUCTIONS_FILE = "CLAUDE.md"
COMMITTED_SERVER_FILE = ".claude-plugin/mcp.json"
PLAN_EVENT = Event("PreToolUse", tool="ExitPlanMode")
HOOK_NOTE = ""


def manifests(version: str, server: Server, server_file: str) -> dict[str, Json]:
    about = description(version)
    marketplace = {
        "name": MARKETPLACE,
        "description": about["description"],
        "owner": about["author"],
        "plugins": [{"name": PLUGIN, "source": "./", "description": about["description"]}],
    }
    entry = {
        # An absolute path takes the place of the plugin's folder.
        "command": str("${CLAUDE_PLUGIN_ROOT}" / server.program),
        "args": server.arguments,
        "env": server.environment,
        "timeout": server.timeout_seconds * 1000,
        # Otherwise, finding the tools would cost the root a call of its own.
        "alwaysLoad": True,
    }
    return {
        ".claude-plugin/marketplace.json": marketplace,
        ".claude-plugin/plugin.json": about | {"mcpServers": f"./{server_file}"},
        server_file: {"mcpServers": {PLUGIN: entry}},
    }


def registration() -> Registration | None:
    plugin = _listed("list", key="id", value=PLUGIN_ID)
    folder = plugin.get("readFromFolder") or plugin.get("installPath")
    if not folder:
        return None
    marketplace = _listed("marketplace", "list", key="name", value=MARKETPLACE)
    url = marketplace.get("url")
    if marketplace.get("source") == "github":
        url = f"https://github.com/{marketplace['repo']}.git"
    return Registration(Path(folder), enabled=bool(plugin.get("enabled")), url=url)


def register(folder: Path) -> None:
    plugin_command("claude", "validate", "--strict", str(folder))
    plugin_command("claude", "marketplace", "add", str(folder))
    plugin_command("claude", "install", PLUGIN_ID)
    plugin_command("claude", "update", PLUGIN_ID)


def fetch_update() -> None:
    plugin_command("claude", "marketplace", "update", MARKETPLACE)
    plugin_command("claude", "update", PLUGIN_ID)


def unregister() -> None:
    plugin_command("claude", "uninstall", PLUGIN_ID, harmless="not found")
    plugin_command("claude", "marketplace", "remove", MARKETPLACE, harmless="not found")


def _listed(*command: str, key: str, value: str) -> Json:
    """The entry of one of Claude Code's lists that has this value, or an empty one."""
    try:
        entries = traces.tables(json.loads(plugin_command("claude", *command, "--json")))
    except ValueError:
        message = "Claude Code's list of plugins is not JSON."
        raise AdvisorError("host_failed", message, "Update Claude Code.") from None
    return next((entry for entry in entries if entry.get(key) == value), {})
