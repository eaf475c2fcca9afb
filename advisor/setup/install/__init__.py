"""Put the plugin into a host, through the host's own commands, and take it out again."""

import importlib
import os
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import cast

from advisor import backends, hosts
from advisor.core.errors import AdvisorError
from advisor.core.records import HOSTS, TIERS
from advisor.setup.install import instructions, payload
from advisor.setup.install.registrar import Registrar
from advisor.system import config, config_edit, leases, paths, programs


def registrar(host: str) -> Registrar:
    return cast(Registrar, importlib.import_module(f"{__name__}.{host}"))


def present() -> list[str]:
    return [host for host in HOSTS if _program(host)]


def install(host: str, gate: bool | None, project: Path | None, update: bool) -> Iterator[str]:
    """Yields what was done. With `gate` None the hook stays as it was."""
    into, folder = registrar(host), payload.folder(host)
    hosts.get(host).program()
    with leases.exclusive(paths.private_folder(paths.private_folder(paths.home()) / "plugin")):
        source = into.source()
        if update and not source:
            message = f"The plugin is not installed in {hosts.get(host).TITLE}."
            raise AdvisorError("not_found", message, f"Run `advisor install --agent {host}`.")
        if update and not into.is_enabled():
            # The host's own commands would switch it back on.
            yield "the plugin is disabled, so it was left alone; `install` would enable it"
            return
        had_gate = bool(source and payload.has_gate(source))
        gate = had_gate if gate is None else gate
        if source and source.resolve() != folder.resolve():
            into.unregister()
        payload.stage(folder, into.manifests, gate)
        into.register(folder)
        for name in present():
            programs.remember(name, hosts.get(name).program())
    yield f"{'updated' if source else 'installed'} the plugin; start a new session to use it"
    if gate:
        yield f"the completion gate is on. {into.GATE_NOTE}".strip()
    elif had_gate:
        yield "the completion gate is off"
    if project:
        yield instructions.add(project / into.INSTRUCTIONS_FILE)
    yield from _seat_if_alone(host, into)


def uninstall(host: str, project: Path) -> Iterator[str]:
    """The owner's settings and history stay."""
    into = registrar(host)
    was_there = into.source()
    into.unregister()
    shutil.rmtree(payload.folder(host), ignore_errors=True)
    yield "removed the plugin" if was_there else "the plugin was not installed"
    yield from instructions.remove(project / into.INSTRUCTIONS_FILE)


def _seat_if_alone(host: str, into: Registrar) -> Iterator[str]:
    """The shipped tiers are of no use on a machine that lacks their host."""
    if os.path.lexists(config.owner_file()):
        return
    shipped = config.load()
    if (usual := shipped.seats[TIERS[0]].backend) == host:
        return
    if program := _program(usual):
        # A clone fetches Codex for itself. That is not the owner having it.
        fetched = Path(program).is_relative_to(sys.prefix)
        if not fetched or backends.checkup_of(usual).sign_in(shipped).status == "ok":
            return
    config_edit.set_seats({tier: {"backend": host, **seat} for tier, seat in into.SEATS.items()})
    title = hosts.get(usual).TITLE
    yield f"there is no {title} here, so {config.owner_file()} now seats both tiers on {host}"


def _program(host: str) -> str | None:
    try:
        return hosts.get(host).program()
    except AdvisorError:
        return None
