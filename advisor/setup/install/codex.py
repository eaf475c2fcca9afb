"""Codex as the root."""

from pathlib import Path

from advisor import backends
from advisor.core.records import HOSTS, Json
from advisor.hosts import codex as host
from advisor.hosts import traces
from advisor.setup.install.registrar import MARKETPLACE, PLUGIN_ID, plugin_command
from advisor.system import programs

INSTRUCTIONS_FILE = "AGENTS.md"
GATE_NOTE = "Codex skips the hook in silence until you trust it with /hooks."
SEATS: dict[str, dict[str, str]] = {}

_PROXIES = ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY", "NO_PROXY")
_SYSTEM = (
    *("SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "TZ", "TMPDIR", "ADVISOR_DEBUG"),
    *("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME", "PYTHONUSERBASE"),
    *("AWS_PROFILE", "AWS_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"),
    *("AWS_SESSION_TOKEN", "AWS_BEARER_TOKEN_BEDROCK"),
)


def manifests(about: Json, server: Json, timeout: int) -> dict[str, Json]:
    # Codex gives a server only the variables that are named. Their values are never written down.
    names = {*_PROXIES, *map(str.lower, _PROXIES), *_SYSTEM}
    for name in HOSTS:
        names |= {programs.variable(name), *backends.checkup_of(name).variables()}
    entry = {"name": about["name"], "source": {"source": "local", "path": "./"}}
    settings = server | {"env_vars": sorted(names), "tool_timeout_sec": timeout}
    return {
        ".agents/plugins/marketplace.json": {"name": MARKETPLACE, "plugins": [entry]},
        ".codex-plugin/plugin.json": about | {"skills": "./skills/", "mcpServers": "./.mcp.json"},
        ".mcp.json": {"mcpServers": {about["name"]: settings}},
    }


def source() -> Path | None:
    """From Codex's settings, which still name the folder when it is gone."""
    config = host.user_config()
    folder = traces.table(config, "marketplaces", MARKETPLACE).get("source")
    return Path(folder) if folder and PLUGIN_ID in traces.table(config, "plugins") else None


def is_enabled() -> bool:
    return traces.table(host.user_config(), "plugins", PLUGIN_ID).get("enabled") is not False


def register(folder: Path) -> None:
    host.home().mkdir(mode=0o700, parents=True, exist_ok=True)
    plugin_command("codex", "marketplace", "add", str(folder))
    plugin_command("codex", "add", PLUGIN_ID, "--json")


def unregister() -> None:
    if host.home().exists():
        plugin_command("codex", "remove", PLUGIN_ID)
        plugin_command("codex", "marketplace", "remove", MARKETPLACE, absent="not configured")
