"""Find out why a consultation would not work, without spending anything unless asked."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from advisor import hosts
from advisor.core.errors import AdvisorError
from advisor.core.records import HOSTS, Check
from advisor.core.text import count
from advisor.engine import failures
from advisor.exhibits.workspace import root_of
from advisor.jobs import running
from advisor.kinds import continuity
from advisor.setup import catalogs, install, models, selftest
from advisor.setup.install import checks as plugin
from advisor.store import answers, consultations, database
from advisor.system import config, paths, process
from advisor.system.config import Settings

Checks = Callable[[], Iterator[Check]]


def examine(live: bool) -> Iterator[Check]:
    try:
        settings = config.load()
    except AdvisorError as error:
        yield Check("settings", "fail", error.message, error.hint)
        return
    yield Check("settings", "ok", f"{settings.path} ({settings.revision[:19]})")
    yield from (Check("settings.shipped", "warn", w) for w in models.show(settings).warnings)
    yield from guarded("", "store", partial(_store, settings))
    for host in HOSTS:
        advises = host in catalogs.in_use(settings)
        if host not in install.present() and not advises:
            yield Check(f"{host}.program", "skip", "not found, and no seat uses it")
            continue
        for check in guarded(host, "program", partial(catalogs.checks, host, settings)):
            # A host that is only ever the root signs itself in.
            excused = check.status == "fail" and not advises
            yield replace(check, status="skip") if excused else check
        if host in install.present():
            yield from guarded(host, "version", partial(_version, host))
            yield from guarded(host, "recipe", partial(_recipe, host))
            yield from guarded(host, "plugin", partial(plugin.checks, host, settings))
        if live and advises:
            yield from guarded(host, "live", partial(_live, host, settings))
    if "api" in catalogs.in_use(settings):
        yield from guarded("api", "seats", partial(catalogs.checks, "api", settings))
        if live:
            yield from guarded("api", "live", partial(_live, "api", settings))


def guarded(host: str, name: str, checks: Checks) -> Iterator[Check]:
    """Prefix the checks with their host. One that raises fails, and the others go on."""
    prefix = f"{host}." if host else ""
    try:
        yield from (replace(check, name=prefix + check.name) for check in checks())
    except Exception as error:
        problem = failures.describe(error)
        yield Check(prefix + name, "fail", problem.message, problem.hint)


def _store(settings: Settings) -> Iterator[Check]:
    total = texts = usable = 0
    if database.path().exists():
        with database.transaction() as db:
            total = sum(
                tier.consultations
                for tier in consultations.totals(db, consultations.Scope()).values()
            )
            texts = answers.count(db)
            usable = len(answers.recent(db, root_of(paths.current_folder()), continuity.MOST))
    yield Check("store", "ok", f"{count(total, 'consultation')}, {count(texts, 'stored answer')}")
    state = f"on: a digest of {usable} here" if settings.continuity else "off"
    yield Check("continuity", "ok", state)


def _version(host: str) -> Iterator[Check]:
    done = process.run([hosts.get(host).program(), "--version"], watch=process.within(30, host))
    said = failures.screened(done.stdout.decode(errors="replace"))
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


def _live(host: str, settings: Settings) -> Iterator[Check]:
    seat = next(seat for seat in settings.seats.values() if seat.backend == host)
    if error := running.run(models.probe(seat)).error:
        raise error.as_error()
    yield Check("live", "ok", f"{seat.model} answered, and its runtime was proven")
