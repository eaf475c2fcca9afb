"""Put the plugin into a host, through the host's own commands, and take it out again.

Each function yields what it has done, a line at a time.
"""

import shutil
from collections.abc import Iterator
from pathlib import Path

from advisor import hosts
from advisor.core.errors import AdvisorError
from advisor.core.records import HOSTS, TIERS
from advisor.exhibits.record import sharing
from advisor.roots.installation import Registration
from advisor.setup.install import hooks, instructions, marketplace, payload
from advisor.setup.install.hooks import Choice, Hooks
from advisor.setup.install.roots import INSTALLATIONS
from advisor.system import config, launcher, leases, paths, programs


def present() -> list[str]:
    """The hosts on this machine."""
    return [host for host in HOSTS if _is_present(host)]


def lacks_host() -> bool:
    """Whether the tiers need a host, on a machine that has none."""
    seats = config.load().seats
    return not present() and any(seats[tier].backend in HOSTS for tier in TIERS)


def remember_hosts() -> None:
    """A root's login shell may have lost the PATH on which the hosts are now."""
    paths.private_folder(paths.home())
    # Not a copy that came with our own environment: remembered, it would pass for the owner's.
    for program in (programs.CODEX, programs.CLAUDE):
        if found := program.owners_copy():
            programs.remember(program.name, found)


def install(host: str, choice: Choice) -> Iterator[str]:
    """Register this program's plugin, in place of any other copy of it."""
    installation = INSTALLATIONS[host]
    folder = payload.folder(host)
    settings = config.load()
    hosts.get(host).program()  # Raises if the host is missing, before anything is written.
    paths.private_folder(paths.home())
    with leases.exclusive(paths.private_folder(folder.parent)):
        former = installation.registration()
        before = _hooks_of(host, former)
        after = choice.applied_to(before)
        payload.stage(folder, payload.files(host, after, settings))
        launcher.pin(host)
        if former and former.url:
            marketplace.remember_origin(former.url)
        # Both routes give the marketplace one name, for which a host takes only one source.
        if not former or former.folder.resolve() != folder.resolve():
            installation.unregister()
        installation.register(folder)
        remember_hosts()
    yield f"{'updated' if former else 'installed'} the plugin; start a new session to use it"
    if former and marketplace.is_source_of(former):
        yield f"it replaces the marketplace's; update it with `advisor update --agent {host}`"
    yield from _hook_news(host, before, after)
    if withheld := sharing.warning(settings, host):
        yield withheld


def update(host: str, choice: Choice) -> Iterator[str]:
    """Bring the plugin up to date by the route that it came, unless a hook needs `install`."""
    plugin = _installed(host)
    if not plugin.enabled:
        # The host's own commands would switch it back on.
        yield "the plugin is disabled, so it was left alone; `install` would enable it"
    elif plugin.url and choice.applied_to(hooks.NONE) == hooks.NONE:
        INSTALLATIONS[host].fetch_update()
        yield "the plugin is now its marketplace's latest release; start a new session to use it"
    elif url := marketplace.origin():
        marketplace.run_newest(url, ["install", "--agent", host, *choice.flags()])
    else:
        yield from install(host, choice)


def remove_hooks(host: str, choice: Choice) -> Iterator[str]:
    plugin = _installed(host)
    before = hooks.found_in(plugin.folder)
    if choice.applied_to(before) == before:
        yield "that hook was not installed"
    elif not plugin.enabled:
        yield "the plugin is disabled, so its hooks do not run; it was left alone"
    else:
        yield from install(host, choice)


def uninstall(host: str, project: Path) -> Iterator[str]:
    """The owner's settings and history stay."""
    installation = INSTALLATIONS[host]
    former = installation.registration()
    installation.unregister()
    shutil.rmtree(payload.folder(host), ignore_errors=True)
    yield "removed the plugin" if former else "the plugin was not installed"
    file = project / installation.INSTRUCTIONS_FILE
    if instructions.remove(file):
        yield f"removed the block from {file}"


def add_instructions(host: str, project: Path) -> Iterator[str]:
    file = project / INSTALLATIONS[host].INSTRUCTIONS_FILE
    instructions.add(file)
    yield f"{file} says when to consult"


def _installed(host: str) -> Registration:
    if plugin := INSTALLATIONS[host].registration():
        return plugin
    message = f"The plugin is not installed in {hosts.get(host).TITLE}."
    raise AdvisorError("not_found", message, f"Run `advisor install --agent {host}`.")


def _hooks_of(host: str, plugin: Registration | None) -> Hooks:
    if plugin is None:
        return hooks.NONE
    if marketplace.is_source_of(plugin):
        # It has no hooks, but Codex lets it displace a plugin of ours that had.
        return hooks.found_in(payload.folder(host))
    return hooks.found_in(plugin.folder)


def _hook_news(host: str, before: Hooks, after: Hooks) -> Iterator[str]:
    if before.gate or after.gate:
        yield f"the completion gate is {'on' if after.gate else 'off'}"
    if before.plan_review or after.plan_review:
        yield f"plan review is {'on' if after.plan_review else 'off'}"
    note = INSTALLATIONS[host].HOOK_NOTE
    if note and after != hooks.NONE:
        yield note


def _is_present(host: str) -> bool:
    try:
        hosts.get(host).program()
    except AdvisorError:
        return False
    return True
