"""The commands that set the plugin up, and those that a host runs."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path

import click

from advisor.core.errors import AdvisorError, as_advisor_error
from advisor.core.records import HOSTS
from advisor.core.text import one_line
from advisor.doors.cli import base
from advisor.engine import envelope
from advisor.exhibits.workspace import is_workspace, root_of

agent = click.option(
    "--agent",
    type=click.Choice([*HOSTS, "both"]),
    required=True,
    help="The host whose agent is the root.",
)
with_gate = click.option(
    "--gate/--no-gate",
    default=None,
    help="Add or remove the Stop hook. By default it stays as it is.",
)
with_instructions = click.option(
    "--instructions",
    is_flag=True,
    help="Say when to consult in this project's AGENTS.md or CLAUDE.md.",
)


@click.command()
@agent
@with_gate
@with_instructions
def install(agent: str, gate: bool | None, instructions: bool) -> None:
    """Add the skill and the MCP server to a host. It is safe to run again.

    \b
    Example:
      advisor install --agent both --gate
    """
    _install(agent, gate, instructions, update=False)


@click.command()
@agent
@with_gate
@with_instructions
def update(agent: str, gate: bool | None, instructions: bool) -> None:
    """Bring an installed plugin up to this version. Settings stay.

    \b
    Example:
      advisor update --agent both
    """
    _install(agent, gate, instructions, update=True)


@click.command()
@agent
@click.option("--gate", is_flag=True, help="Remove only the Stop hook.")
def uninstall(agent: str, gate: bool) -> None:
    """Remove the plugin, and its block from this project. Settings and history stay.

    \b
    Example:
      advisor uninstall --agent claude
    """
    from advisor.setup import install as workflow

    if gate:
        _install(agent, False, False, update=True)
    else:
        _each(agent, lambda host: workflow.uninstall(host, root_of(Path(os.getcwd()))))


@click.command("gate")
@click.option("--force", is_flag=True, help="Review the change even if it has been reviewed.")
def gate_command(force: bool) -> None:
    """The Stop hook: review the uncommitted change, and block once on serious findings.

    It reads the host's event on stdin, and always exits 0.

    \b
    Example:
      advisor gate --force
    """
    from advisor.doors import hook

    hook.main(["--force"] * force)


@click.command()
@click.option(
    "--patience",
    type=click.FloatRange(0, min_open=True),
    default=50,
    show_default=True,
    metavar="S",
    help="Seconds after which a call returns an id. Keep it below the client's timeout.",
)
def mcp(patience: float) -> None:
    """Serve the tools over stdio.

    \b
    Example:
      advisor mcp --patience 280
    """
    from advisor.doors.mcp import server

    server.serve(patience)


def _install(agent: str, gate: bool | None, instructions: bool, update: bool) -> None:
    from advisor.setup import install as workflow

    project = root_of(Path(os.getcwd())) if instructions else None
    if project and not is_workspace(project):
        raise AdvisorError("usage", f"{project} is not a project.", "Run this from inside one.")
    _each(agent, lambda host: workflow.install(host, gate, project, update))


def _each(agent: str, act: Callable[[str], Iterator[str]]) -> None:
    """A failure in one host does not stop the other."""
    failed = False
    for host in HOSTS if agent == "both" else [agent]:
        try:
            for done in act(host):
                click.echo(f"{host}: {one_line(done)}")
        except Exception as error:
            base.complain(envelope.describe(as_advisor_error(error)), host)
            failed = True
    raise SystemExit(int(failed))
