"""Claude Code as the root."""

import json
from pathlib import Path

from advisor.backends import failures
from advisor.core.records import Json
from advisor.hosts import traces
from advisor.setup.install.registrar import MARKETPLACE, PLUGIN_ID, plugin_command

INSTRUCTIONS_FILE = "CLAUDE.md"
GATE_NOTE = ""
SEATS = {
    "standard": {"model": "sonnet", "effort": "high"},
    "specialist": {"model": "opus", "effort": "high"},
}


def manifests(about: Json, server: Json, timeout: int) -> dict[str, Json]:
    entry = {"name": about["name"], "source": "./", "description": about["description"]}
    marketplace = {"name": MARKETPLACE, "owner": about["author"], "plugins": [entry]}
    # Without `alwaysLoad`, finding the tools would cost the root a third call.
    settings = server | {"timeout": timeout * 1000, "alwaysLoad": True}
    return {
        ".claude-plugin/marketplace.json": marketplace | {"description": about["description"]},
        ".claude-plugin/plugin.json": about,
        ".mcp.json": {"mcpServers": {about["name"]: settings}},
    }


def source() -> Path | None:
    plugin = _installed()
    folder = plugin.get("readFromFolder") or plugin.get("installPath")
    return Path(folder) if folder else None


def is_enabled() -> bool:
    return bool(_installed().get("enabled"))


def register(folder: Path) -> None:
    plugin_command("claude", "validate", "--strict", str(folder))
    plugin_command("claude", "marketplace", "add", str(folder))
    plugin_command("claude", "install", PLUGIN_ID)
    plugin_command("claude", "update", PLUGIN_ID)


def unregister() -> None:
    plugin_command("claude", "uninstall", PLUGIN_ID, absent="not found")
    plugin_command("claude", "marketplace", "remove", MARKETPLACE, absent="not found")


def _installed() -> Json:
    try:
        plugins = traces.items(json.loads(plugin_command("claude", "list", "--json")))
    except ValueError:
        raise failures.host_failed("Claude Code", "its list of plugins is not JSON.") from None
    return next((p for p in map(traces.table, plugins) if p.get("id") == PLUGIN_ID), {})
