"""`advisor-models`, which is also `advisor models`."""

from functools import partial

import click

from advisor import __version__
from advisor.core.errors import AdvisorError
from advisor.core.records import BACKENDS, EFFORTS, Json
from advisor.core.text import one_line
from advisor.doors import ending, options, output
from advisor.doors.cli import consulting, health, showing
from advisor.doors.cli.main import run
from advisor.setup import models as workflow
from advisor.setup.doctor import guarded
from advisor.system import config, config_edit, programs

effort_choice = click.Choice(EFFORTS, case_sensitive=False)
backend = click.option(
    "--backend",
    type=click.Choice(BACKENDS),
    default=lambda: "claude" if programs.only_claude_is_installed() else "codex",
    show_default="codex, or claude if only that is installed",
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
    """Check that each seat's host is found, signs in and knows the model. Spends nothing.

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
        for host in workflow.hosts_in_use(settings)
        for check in guarded(host, "program", partial(workflow.checks, host, settings))
    )
    health.report(checks, as_json, workflow.show(settings))


@models.command("list")
@backend
@options.as_json
def list_models(backend: str, as_json: bool) -> None:
    """List the models in the catalog that the host ships with.

    \b
    Example:
      advisor-models list
    """
    _list(workflow.catalog(backend, refresh=False), as_json)


@models.command()
@backend
@options.as_json
def refresh(backend: str, as_json: bool) -> None:
    """Have the host update its catalog for your account, and list that.

    \b
    Example:
      advisor-models refresh
    """
    _list(workflow.catalog(backend, refresh=True), as_json)


@models.command("set")
@click.argument("name")
@click.option("--model")
@click.option("--effort", type=effort_choice)
@click.option("--backend", type=click.Choice(BACKENDS))
@click.option("--provider", help='A Codex provider id, or "" for the default one.')
@options.as_json
def set_seat(name: str, as_json: bool, **changes: str | None) -> None:
    """Change a tier, or make or change a preset. Comments in the file are kept.

    \b
    Example:
      advisor-models set claude --backend claude --model opus --effort high
    """
    workflow.set_seat(name, changes)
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
@click.option("--effort", type=effort_choice, default="high", show_default=True)
@backend
@click.option("--provider", help="A Codex provider id.")
@click.option("--authorize-usage", is_flag=True, help="Agree to spend one small request.")
@options.as_json
def test(authorize_usage: bool, as_json: bool, **seat: str | None) -> None:
    """Ask MODEL a tiny question, and prove what served it. Changes no setting.

    \b
    Example:
      advisor-models test gpt-6.2-sol --effort high --authorize-usage
    """
    request = workflow.probe(config.trial_seat(seat))
    if not authorize_usage:
        raise AdvisorError(
            "usage", "Nothing was sent: a test spends one request.", "Add --authorize-usage."
        )
    showing.result(consulting.attend(request), "json" if as_json else "text")


def _show(as_json: bool) -> None:
    shown = workflow.show(config.load())
    if as_json:
        output.finish(output.json_line(shown))
    keys = ("backend", "model", "effort", "provider", "from")
    seats = shown["tiers"] | shown["presets"]
    for seat in seats.values():
        seat["from"] = "yours" if seat["from"] == shown["owner_file"] else "as shipped"
    rows = [[name, *(seat[key] or "-" for key in keys)] for name, seat in seats.items()]
    click.echo(output.columns([["seat", *keys], *rows]), nl=False)
    if shown["path"] == shown["owner_file"]:
        click.echo(f"\nLive file: {one_line(shown['path'])}\nSHA-256: {shown['sha256']}")
    else:
        click.echo(f"\nYou have no settings yet. Yours go in {one_line(shown['owner_file'])}")
    for warning in shown["warnings"]:
        click.echo(f"Warning: {one_line(warning)}", err=True)


def _list(catalog: list[Json], as_json: bool) -> None:
    if as_json:
        output.finish(output.json_line({"models": catalog}))
    rows = [["model", "efforts", "note"]]
    for model in catalog:
        notes = ["retired or hidden"] * model["retired"]
        notes += [f"superseded by {model['superseded_by']}"] * bool(model["superseded_by"])
        usable = " ".join(effort for effort in model["efforts"] if effort in EFFORTS)
        rows.append([model["name"], usable, ", ".join(notes)])
    output.finish(output.columns(rows))


def main() -> None:
    run(models, "advisor-models")
