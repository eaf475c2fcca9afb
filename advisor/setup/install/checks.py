"""What `doctor` says of an installed plugin."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from advisor.core.errors import AdvisorError
from advisor.core.records import Check, Json
from advisor.exhibits.record import sharing
from advisor.roots.installation import PLUGIN, Registration
from advisor.setup.install import hooks, marketplace, payload, server
from advisor.setup.install.roots import INSTALLATIONS
from advisor.system import paths, process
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
    of_server = _servers_revision(folder)
    if of_server is None:
        yield Check("server", "fail", "the MCP server does not start and answer", _reinstall(host))
        return
    yield Check("server", "ok", "it starts and answers")
    revisions = {"the tools": of_server, "the shell route": _shells_revision(folder)}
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


def _servers_revision(folder: Path) -> str | None:
    try:
        entry = json.dumps(_server_entry(folder / payload.SERVER_FILE))
        probe = [*paths.python("advisor.setup.install.probe"), entry]
        watch = process.within(2 * _SECONDS, "The MCP server")
        done = process.run(probe, cwd=folder, watch=watch)
    except (AdvisorError, OSError, ValueError, LookupError, TypeError):
        return None
    return None if done.status else done.stdout.decode().strip()


def _shells_revision(folder: Path) -> str | None:
    show = '. ./scripts/environment.sh && exec "$python" "$isolated" -m advisor models show --json'
    watch = process.within(_SECONDS, "The shell route")
    done = process.run(["/bin/sh", "-c", show], cwd=folder, watch=watch)
    return None if done.status else f"sha256:{json.loads(done.stdout)['sha256']}"


def _server_entry(file: Path) -> Json:
    return dict(json.loads(file.read_bytes())["mcpServers"][PLUGIN])


def _reinstall(host: str) -> str:
    return f"Run `advisor install --agent {host}`."
