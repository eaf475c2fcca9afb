"""`advisor-models`, which is also `advisor models`."""

from functools import partial

import click

from advisor import __version__
from advisor.backends.checkup import Model
from advisor.core.errors import AdvisorError
from advisor.core.records import BACKENDS, EFFORTS, HOSTS, TIERS
from advisor.core.text import one_line
from advisor.doors import ending, options, output
from advisor.doors.cli import consulting, health, showing
from advisor.doors.cli.main import run
from advisor.setup import catalogs
from advisor.setup import models as seats
from advisor.setup.doctor import guarded
from advisor.system import config, config_edit, programs


def _usual_backend() -> str:
    standard, specialist = (config.load().named(tier).backend for tier in TIERS)
    if standard == specialist and standard not in HOSTS:
        return standard
    return "claude" if programs.only_claude_is_installed() else "codex"


effort_choice = click.Choice(EFFORTS, case_sensitive=False)
backend = click.option(
    "--backend",
    type=click.Choice(BACKENDS),
    default=_usual_backend,
    show_default="codex; claude if only that is installed; api if both tiers are on it",
)
base_url = click.option(
    "--base-url", metavar="URL", help="The api backend's server, as in http://localhost:11434/v1."
)
key_env = click.option(
    "--key-env", metavar="NAME", help="The variable that holds that server's key, if it needs one."
)
served_as = click.option(
    "--served-as", metavar="NAME", help="What that server calls the model in its replies."
)


class _InOrder(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder, context_settings=ending.HELP)
@click.version_option(__version__, prog_name="advisor-models")
def models() -> None:
    """See and change which models advise.

    \b
    Example:
      advisor-models show
    """


@models.command()
@options.as_json
def show(as_json: bool) -> None:
    """Show each tier and preset, and the file that it comes from.

    \b
    Example:
      advisor-models show --json
    """
    _show(as_json)


@models.command()
@options.as_json
def doctor(as_json: bool) -> None:
    """Check that each seat's host or server is there and knows the model. Spends nothing.

    \b
    Example:
      advisor-models doctor
    """
    settings = config.load()
    if not as_json:
        _show(False)
        click.echo()
    checks = (
        check
        for name in catalogs.in_use(settings)
        for check in guarded(name, "program", partial(catalogs.checks, name, settings))
    )
    health.report(checks, as_json, seats.show(settings))


@models.command("list")
@backend
@base_url
@key_env
@options.as_json
def list_models(backend: str, base_url: str | None, key_env: str | None, as_json: bool) -> None:
    """List the models in the catalog that a host ships with, or on your seats' servers.

    \b
    Example:
      advisor-models list
    """
    settings = config.load()
    if base_url or key_env:
        server = {"backend": "api", "model": "any", "base_url": base_url, "key_env": key_env}
        _list_served(catalogs.of_servers([seats.trial_seat(server, settings)]), as_json)
    elif backend in HOSTS:
        _list(catalogs.of_host(backend, refresh=False), as_json)
    elif seated := catalogs.seats_on(backend, settings):
        _list_served(catalogs.of_servers(seated), as_json)
    else:
        hint = "Make one with `advisor-models set`, or name a server with --base-url."
        raise AdvisorError("usage", f"No seat is on the {backend} backend.", hint)


@models.command()
@click.option("--backend", type=click.Choice(HOSTS), default=HOSTS[0], show_default=True)
@options.as_json
def refresh(backend: str, as_json: bool) -> None:
    """Have the host update its catalog for your account, and list that.

    \b
    Example:
      advisor-models refresh
    """
    _list(catalogs.of_host(backend, refresh=True), as_json)


@models.command("set")
@click.argument("name")
@click.option("--model")
@click.option("--effort", type=effort_choice)
@click.option("--backend", type=click.Choice(BACKENDS))
@click.option("--provider", help='A Codex provider id, or "" for the default one.')
@base_url
@key_env
@served_as
@click.option(
    "--context-tokens", type=click.IntRange(0), help="How much the model holds, or 0 for unknown."
)
@options.as_json
def set_seat(name: str, as_json: bool, **changes: str | int | None) -> None:
    """Change a tier, or make or change a preset. Comments in the file are kept.

    A new --base-url drops the seat's key variable, unless --key-env is given too.

    \b
    Example:
      advisor-models set claude --backend claude --model opus --effort high
    """
    seats.set_seat(name, changes)
    _show(as_json)


@models.command()
@click.argument("name", required=False)
@options.as_json
def reset(name: str | None, as_json: bool) -> None:
    """Put both tiers, or the one named, back as shipped; or remove a preset.

    \b
    Example:
      advisor-models reset specialist
    """
    config_edit.reset(name)
    _show(as_json)


@models.command()
@options.as_json
def restore(as_json: bool) -> None:
    """Undo the last set, reset or restore.

    \b
    Example:
      advisor-models restore
    """
    config_edit.restore()
    _show(as_json)


@models.command()
@click.argument("model")
@click.option(
    "--effort", type=effort_choice, help="By default high; on the api backend, the seat's or none."
)
@backend
@click.option("--provider", help="A Codex provider id.")
@base_url
@key_env
@served_as
@click.option("--authorize-usage", is_flag=True, help="Agree to spend one small request.")
@options.as_json
def test(authorize_usage: bool, as_json: bool, **seat: str | None) -> None:
    """Ask MODEL a tiny question, and prove what served it. Changes no setting.

    \b
    Example:
      advisor-models test gpt-6.2-sol --effort high --authorize-usage
    """
    request = seats.probe(seats.trial_seat(seat, config.load()))
    if not authorize_usage:
        raise AdvisorError(
            "usage", "Nothing was sent: a test spends one request.", "Add --authorize-usage."
        )
    showing.result(consulting.attend(request), "json" if as_json else "text")


def _show(as_json: bool) -> None:
    shown = seats.show(config.load())
    if as_json:
        output.finish(output.json_line(shown))
    rows = [["seat", "backend", "model", "effort", "provider", "from"]]
    for name, seat in (shown.tiers | shown.presets).items():
        provider = seat["base_url"] or seat["provider"] or "-"
        if seat["key_env"]:
            provider += f" with {seat['key_env']}"
        source = "yours" if seat["from"] == shown.owner_file else "as shipped"
        rows.append([name, seat["backend"], seat["model"], seat["effort"], provider, source])
    click.echo(output.columns(rows), nl=False)
    if shown.path == shown.owner_file:
        click.echo(f"\nLive file: {one_line(shown.path)}\nSHA-256: {shown.sha256}")
    else:
        click.echo(f"\nYou have no settings yet. Yours go in {one_line(shown.owner_file)}")
    for warning in shown.warnings:
        click.echo(f"Warning: {one_line(warning)}", err=True)


def _list(catalog: list[Model], as_json: bool) -> None:
    if as_json:
        output.finish(output.json_line({"models": catalog}))
    rows = [["model", "efforts", "note"]]
    for model in catalog:
        notes = []
        if model.retired:
            notes.append("retired or hidden")
        if model.superseded_by:
            notes.append(f"superseded by {model.superseded_by}")
        usable = " ".join(effort for effort in model.efforts if effort in EFFORTS)
        rows.append([model.name, usable, ", ".join(notes)])
    output.finish(output.columns(rows))


def _list_served(served: list[catalogs.Served], as_json: bool) -> None:
    if as_json:
        output.finish(output.json_line({"models": served}))
    rows = [[model.name, model.base_url or "-"] for model in served]
    output.finish(output.columns([["model", "server"], *rows]))


def main() -> None:
    run(models, "advisor-models")
