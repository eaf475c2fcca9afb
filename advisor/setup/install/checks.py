"""What `doctor` says of an installed plugin."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

import anyio
from mcp import ClientSession, StdioServerParameters, stdio_client

from advisor.core.records import Check, Json
from advisor.exhibits.record import sharing
from advisor.roots.installation import PLUGIN, Registration
from advisor.setup.install import hooks, marketplace, payload, server
from advisor.setup.install.roots import INSTALLATIONS
from advisor.system import process
from advisor.system.config import Settings

_SECONDS = 30


def checks(host: str, settings: Settings) -> Iterator[Check]:
    plugin = INSTALLATIONS[host].registration()
    if plugin is None:
        yield Check("plugin", "warn", "not installed", _reinstall(host))
    elif not plugin.folder.is_dir():
        yield Check("plugin", "fail", f"its folder, {plugin.folder}, is gone", _reinstall(host))
    elif not plugin.enabled:
        yield Check("plugin", "fail", "installed, but disabled", "Enable it in the host.")
    elif marketplace.is_source_of(plugin):
        yield from _from_marketplace(host, plugin, settings)
    else:
        yield from _staged(host, plugin.folder, settings)
    if plugin and (withheld := sharing.warning(settings, host)):
        yield Check("record", "warn", withheld)


def _from_marketplace(host: str, plugin: Registration, settings: Settings) -> Iterator[Check]:
    yield Check("plugin", "ok", f"installed from its marketplace, in {plugin.folder}")
    yield from _hooks(host, plugin.folder)
    if hooks.found_in(payload.folder(host)) != hooks.found_in(plugin.folder):
        message = "the marketplace's plugin has replaced the one that had your hooks"
        yield Check("hooks", "warn", message, _reinstall(host))
    server_file = plugin.folder / INSTALLATIONS[host].COMMITTED_SERVER_FILE
    # A host that takes no list of variables passes on all of them.
    if server_file.exists() and (passed_on := _server_entry(server_file).get("env_vars")):
        needed = server.owners_variables(settings) & os.environ.keys()
        if lost := sorted(needed - set(passed_on)):
            message = f"the tools are not given {', '.join(lost)}"
            yield Check("variables", "warn", message, _reinstall(host))


def _staged(host: str, folder: Path, settings: Settings) -> Iterator[Check]:
    if payload.holds(folder, payload.files(host, hooks.found_in(folder), settings)):
        yield Check("plugin", "ok", f"installed from {folder}")
    else:
        fix = f"Run `advisor update --agent {host}`."
        yield Check("plugin", "warn", "installed, but out of date", fix)
    yield from _hooks(host, folder)
    try:
        revisions = {"the tools": anyio.run(_servers_revision, folder)}
    except Exception:
        yield Check("server", "fail", "the MCP server does not start and answer", _reinstall(host))
        return
    yield Check("server", "ok", "it starts and answers")
    revisions["the shell route"] = _shells_revision(folder)
    if astray := [door for door, revision in revisions.items() if revision != settings.revision]:
        message = f"{' and '.join(astray)} read other settings"
        yield Check("settings", "fail", message, _reinstall(host))
    else:
        yield Check("settings", "ok", "every door reads the same settings")


def _hooks(host: str, folder: Path) -> Iterator[Check]:
    found = hooks.found_in(folder)
    installed = f"installed. {INSTALLATIONS[host].HOOK_NOTE}".strip()
    yield Check("gate", "ok", installed if found.gate else "off")
    yield Check("plan_review", "ok", installed if found.plan_review else "off")


async def _servers_revision(folder: Path) -> str | None:
    """Start the server as a host would, with next to no environment."""
    entry = _server_entry(folder / payload.SERVER_FILE)
    start = StdioServerParameters(command=entry["command"], args=entry["args"], env=entry["env"])
    with anyio.fail_after(_SECONDS), open(os.devnull, "w") as log:
        async with stdio_client(start, log) as streams, ClientSession(*streams) as session:
            await session.initialize()
            preflight = await session.call_tool("preflight")
    return str(preflight.structured_content["settings_revision"])


def _shells_revision(folder: Path) -> str | None:
    show = '. ./scripts/environment.sh && exec "$python" "$isolated" -m advisor models show --json'
    watch = process.within(_SECONDS, "The shell route")
    done = process.run(["/bin/sh", "-c", show], cwd=folder, watch=watch)
    return None if done.status else f"sha256:{json.loads(done.stdout)['sha256']}"


def _server_entry(file: Path) -> Json:
    return dict(json.loads(file.read_bytes())["mcpServers"][PLUGIN])


def _reinstall(host: str) -> str:
    return f"Run `advisor install --agent {host}`."
