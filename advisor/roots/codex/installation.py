"""Put the plugin into Codex."""

from pathlib import Path

from advisor.core.records import Json
from advisor.hosts import codex, traces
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
from advisor.system import keys

INSTRUCTIONS_FILE = "AGENTS.md"
COMMITTED_SERVER_FILE = ".codex-plugin/mcp.json"
PLAN_EVENT = Event("Stop")
HOOK_NOTE = "Codex skips a new or changed hook in silence until you trust it with /hooks."


def manifests(version: str, server: Server, server_file: str) -> dict[str, Json]:
    listed = {"name": PLUGIN, "source": {"source": "local", "path": "./"}}
    parts = {"skills": "./skills/", "mcpServers": f"./{server_file}"}
    return {
        ".agents/plugins/marketplace.json": {"name": MARKETPLACE, "plugins": [listed]},
        ".codex-plugin/plugin.json": description(version) | parts,
        server_file: {"mcpServers": {PLUGIN: _server_entry(server)}},
    }


def _server_entry(server: Server) -> Json:
    if server.program.is_absolute():
        start = {"command": str(server.program)}
    else:
        # Codex expands no variable here, so the server has to start in the plugin's folder.
        start = {"command": f"./{server.program}", "cwd": "."}
    return {
        **start,
        "args": server.arguments,
        "env": server.environment | {keys.FILTERED_VARIABLE: "1"},
        "env_vars": server.variables,
        "tool_timeout_sec": server.timeout_seconds,
    }


def registration() -> Registration | None:
    """From Codex's settings, which still name a folder when it is gone."""
    config = codex.user_config()
    marketplace = traces.table(config, "marketplaces", MARKETPLACE)
    source = traces.string(marketplace.get("source"))
    if not source or PLUGIN_ID not in traces.table(config, "plugins"):
        return None
    enabled = traces.table(config, "plugins", PLUGIN_ID).get("enabled") is not False
    if marketplace.get("source_type") != "git":
        return Registration(Path(source), enabled)
    # Codex keeps one version at a time.
    versions = codex.home() / "plugins/cache" / MARKETPLACE / PLUGIN
    folder = next(versions.glob("[0-9]*"), None)
    return Registration(folder, enabled, url=source) if folder else None


def register(folder: Path) -> None:
    codex.home().mkdir(mode=0o700, parents=True, exist_ok=True)
    plugin_command("codex", "marketplace", "add", str(folder))
    plugin_command("codex", "add", PLUGIN_ID, "--json")


def fetch_update() -> None:
    plugin_command("codex", "marketplace", "upgrade", MARKETPLACE)


def unregister() -> None:
    if codex.home().exists():
        plugin_command("codex", "remove", PLUGIN_ID)
        plugin_command("codex", "marketplace", "remove", MARKETPLACE, harmless="not configured")
