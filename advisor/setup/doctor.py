"""Find out why a consultation would not work, without spending anything unless asked."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial

from advisor import hosts
from advisor.core.errors import AdvisorError
from advisor.core.records import BACKENDS, HOSTS, Check
from advisor.core.text import count
from advisor.engine import failures, job
from advisor.exhibits.workspace import root_of
from advisor.jobs import running
from advisor.kinds import continuity
from advisor.setup import catalogs, install, models, selftest
from advisor.setup.install import checks as plugin
from advisor.store import answers, consultations, database
from advisor.system import config, paths, process, programs
from advisor.system.config import Settings

Checks = Callable[[], Iterable[Check]]


def examine(live: bool) -> Iterator[Check]:
    try:
        settings = config.load()
    except AdvisorError as error:
        yield Check("settings", "fail", error.message, error.hint)
        return
    yield Check("settings", "ok", f"{settings.path} ({settings.revision[:19]})")
    for warning in models.show(settings).warnings:
        yield Check("settings.shipped", "warn", warning)
    yield from guarded("", "store", partial(_store, settings))
    advisors = catalogs.in_use(settings)
    for backend in BACKENDS:
        if backend in HOSTS:
            yield from _host(backend, settings, advises=backend in advisors)
        elif backend in advisors:
            yield from guarded(backend, "seats", partial(catalogs.checks, backend, settings))
        if live and backend in advisors:
            yield from guarded(backend, "live", partial(_live, backend, settings))


def guarded(backend: str, name: str, checks: Checks) -> Iterator[Check]:
    """Prefix the checks with their backend. One that raises fails, and the others go on."""
    prefix = f"{backend}." if backend else ""
    try:
        for check in checks():
            # A failure may quote a host, which may quote its settings.
            said = failures.screened(check.message) if check.status == "fail" else check.message
            yield replace(check, name=prefix + check.name, message=said)
    except Exception as error:
        problem = failures.describe(error)
        yield Check(prefix + name, "fail", problem.message, problem.hint)


def _host(host: str, settings: Settings, *, advises: bool) -> Iterator[Check]:
    is_present = host in install.present()
    if not is_present and not advises:
        yield Check(f"{host}.program", "skip", "not found, and no seat uses it")
        return
    for check in guarded(host, "program", partial(catalogs.checks, host, settings)):
        # A host that is only ever the root signs itself in.
        is_excused = check.status == "fail" and not advises
        yield replace(check, status="skip") if is_excused else check
    if is_present:
        yield from guarded(host, "version", partial(_version, host))
        yield from guarded(host, "recipe", partial(_recipe, host, settings))
        yield from guarded(host, "plugin", partial(plugin.checks, host, settings))


def _store(settings: Settings) -> Iterator[Check]:
    if not paths.home_is_writable():
        raise job.read_only_home()
    total = texts = usable = 0
    if database.path().exists():
        workspace = root_of(paths.current_folder())
        with database.transaction() as db:
            tiers = consultations.totals(db, consultations.Scope())
            total = sum(tier.consultations for tier in tiers.values())
            texts = answers.count(db)
            usable = len(continuity.digestible(db, workspace))
    yield Check("store", "ok", f"{count(total, 'consultation')}, {count(texts, 'stored answer')}")
    state = f"on: a digest of {usable} here" if settings.continuity else "off"
    yield Check("continuity", "ok", state)


def _version(host: str) -> Iterator[Check]:
    program = hosts.get(host).program()
    env = programs.environment_for(program)
    done = process.run([program, "--version"], env=env, watch=process.within(30, host))
    if done.status:
        yield Check("version", "fail", "it does not start", f"Reinstall {host}.")
    else:
        yield Check("version", "ok", failures.screened(done.stdout.decode(errors="replace")))


def _recipe(host: str, settings: Settings) -> Iterator[Check]:
    with selftest.staged(host, settings) as stage:
        outcome = selftest.rehearse(stage)
    failed = next((check for check in outcome.checks if check.status != "ok"), None)
    if failed:
        yield Check("recipe", "fail", f"{failed.name}: {failed.message}", failed.fix)
    else:
        said = f"it accepts the tool-free launch (tried on the stand-in, with {stage.login_words})"
        yield Check("recipe", "ok", said)


def _live(backend: str, settings: Settings) -> Iterator[Check]:
    seat = catalogs.seats_on(backend, settings)[0]
    if error := running.run(models.probe(seat)).error:
        raise error.as_error()
    yield Check("live", "ok", f"{seat.model} answered, and its runtime was proven")
