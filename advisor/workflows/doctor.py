"""Find out why a consultation would not work, without spending anything unless asked."""

import json
import os
import threading
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from advisor import backends
from advisor.core.errors import AdvisorError, as_advisor_error
from advisor.core.records import BACKENDS, Check, Json
from advisor.core.text import count
from advisor.engine import consult, envelope
from advisor.system import config, database, process, store
from advisor.system.config import Settings
from advisor.workflows import continuity, install, models, selftest
from advisor.workflows.install import payload
from advisor.workflows.request import here

Checks = Callable[[], Iterator[Check]]


def examine(live: bool) -> Iterator[Check]:
    try:
        settings = config.load()
    except AdvisorError as error:
        yield Check("settings", "fail", error.message, error.hint)
        return
    yield Check("settings", "ok", f"{settings.path} ({settings.revision[:19]})")
    yield from (Check("settings.shipped", "warn", w) for w in models.show(settings)["warnings"])
    yield from guarded("", "store", partial(_store, settings))
    for host in BACKENDS:
        advises = host in models.hosts_in_use(settings)
        if host not in install.present() and not advises:
            yield Check(f"{host}.program", "skip", "not found, and no seat uses it")
            continue
        for check in guarded(host, "program", partial(models.checks, host, settings)):
            # A host that is only ever the root signs itself in.
            excused = check.status == "fail" and not advises
            yield check._replace(status="skip") if excused else check
        if host in install.present():
            yield from guarded(host, "version", partial(_version, host))
            yield from guarded(host, "recipe", partial(_recipe, host))
            yield from guarded(host, "plugin", partial(_plugin, host, settings))
        if live and advises:
            yield from guarded(host, "live", partial(_live, host, settings))


def guarded(host: str, name: str, checks: Checks) -> Iterator[Check]:
    """Prefix the checks with their host. One that raises fails, and the others go on."""
    prefix = f"{host}." if host else ""
    try:
        yield from (check._replace(name=prefix + check.name) for check in checks())
    except Exception as error:
        problem = envelope.describe(as_advisor_error(error))
        yield Check(prefix + name, "fail", problem["message"], problem["hint"])


def _store(settings: Settings) -> Iterator[Check]:
    total = texts = usable = 0
    if database.path().exists():
        with database.transaction() as db:
            total = sum(tier["consultations"] for tier in store.totals(db, None, None).values())
            texts = store.count_texts(db)
            usable = len(store.recent_texts(db, here(settings).root, continuity.MOST))
    yield Check("store", "ok", f"{count(total, 'consultation')}, {count(texts, 'stored answer')}")
    state = f"on: a digest of {usable} here" if settings.continuity else "off"
    yield Check("continuity", "ok", state)


def _version(host: str) -> Iterator[Check]:
    done = process.run([backends.get(host).program(), "--version"], watch=process.within(30, host))
    said = envelope.safe(done.stdout.decode(errors="replace"))
    if done.status:
        yield Check("version", "fail", "it does not start", f"Reinstall {host}.")
    else:
        yield Check("version", "ok", said)


def _recipe(host: str) -> Iterator[Check]:
    with selftest.stage(host) as scene:
        failed = [check for check in selftest.rehearse(scene, host)[1] if check.status != "ok"]
    if failed:
        yield Check("recipe", "fail", f"{failed[0].name}: {failed[0].message}", failed[0].fix)
    else:
        yield Check("recipe", "ok", "it accepts the tool-free launch (tried on the stand-in)")


def _plugin(host: str, settings: Settings) -> Iterator[Check]:
    registrar, fix = install.registrar(host), f"Run `advisor install --agent {host}`."
    if not (source := registrar.source()):
        yield Check("plugin", "warn", "not installed", fix)
        return
    if not source.is_dir():
        yield Check("plugin", "fail", f"its folder, {source}, is gone", fix)
        return
    if not registrar.is_enabled():
        yield Check("plugin", "fail", "installed, but disabled", "Enable it in the host.")
    elif payload.is_outdated(source, registrar.manifests):
        yield Check("plugin", "warn", "installed, but out of date", "Run `advisor update`.")
    else:
        yield Check("plugin", "ok", f"installed from {source}")
    gate = payload.has_gate(source)
    yield Check("gate", "ok", f"installed. {registrar.GATE_NOTE}".strip() if gate else "off")
    try:
        seen = {"the tools": _preflight(payload.server(source))["settings_revision"]}
    except Exception:
        yield Check("server", "fail", "the MCP server does not start and answer", fix)
        return
    yield Check("server", "ok", "it starts and answers")
    seen["the shell route"] = _shell_revision(source)
    if others := [door for door, revision in seen.items() if revision != settings.revision]:
        yield Check("settings", "fail", f"{' and '.join(others)} read other settings", fix)
    else:
        yield Check("settings", "ok", "every door reads the same settings")


def _preflight(server: Json) -> Json:
    """Start the server as a host would, with next to no environment."""
    import anyio
    from mcp import ClientSession, StdioServerParameters, stdio_client

    async def call() -> Json:
        start = StdioServerParameters(**{key: server[key] for key in ("command", "args", "env")})
        with anyio.fail_after(30), open(os.devnull, "w") as log:
            async with stdio_client(start, log) as streams, ClientSession(*streams) as session:
                await session.initialize()
                return dict((await session.call_tool("preflight")).structured_content or {})

    return anyio.run(call)


def _shell_revision(source: Path) -> str | None:
    script = (
        '. ./scripts/environment.sh && exec "$python" "$isolated" -m advisor models show --json'
    )
    watch = process.within(30, "The shell route")
    done = process.run(["/bin/sh", "-c", script], cwd=source, watch=watch)
    return None if done.status else f"sha256:{json.loads(done.stdout)['sha256']}"


def _live(host: str, settings: Settings) -> Iterator[Check]:
    seat = next(seat for seat in settings.seats.values() if seat.backend == host)
    report = consult.consult(
        models.probe(settings, seat), lambda _who, _what: None, threading.Event()
    )
    if error := envelope.error_of(report):
        raise error
    yield Check("live", "ok", f"{seat.model} answered, and its runtime was proven")
