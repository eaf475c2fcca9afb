"""The commands that set the plugin up, and those that a host runs."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click

from advisor.core.errors import AdvisorError
from advisor.core.records import HOSTS
from advisor.core.text import one_line
from advisor.doors import hooks, output
from advisor.engine import failures
from advisor.exhibits.workspace import is_workspace, root_of
from advisor.setup import install as installer
from advisor.setup.install.hooks import Choice
from advisor.system import launcher

# Does something in the named host, and yields what it has done.
Step = Callable[[str], Iterator[str]]

agent = click.option(
    "--agent",
    type=click.Choice([*HOSTS, "both"]),
    required=True,
    help="The host whose agent is the root.",
)
with_gate = click.option(
    "--gate/--no-gate",
    default=None,
    help="Review what each turn changed. By default it stays as it is.",
)
with_plan_review = click.option(
    "--plan-review/--no-plan-review",
    default=None,
    help="Challenge each plan before you see it. By default it stays as it is.",
)
with_instructions = click.option(
    "--instructions",
    is_flag=True,
    help="Say when to consult in this project's AGENTS.md or CLAUDE.md.",
)


@click.command()
@agent
@with_gate
@with_plan_review
@with_instructions
def install(agent: str, gate: bool | None, plan_review: bool | None, instructions: bool) -> None:
    """Add the skill and the MCP server to a host. It is safe to run again.

    \b
    Example:
      advisor install --agent both --gate
    """
    choice = Choice(gate=gate, plan_review=plan_review)
    _set_up(agent, partial(installer.install, choice=choice), instructions)


@click.command()
@agent
@with_gate
@with_plan_review
@with_instructions
def update(agent: str, gate: bool | None, plan_review: bool | None, instructions: bool) -> None:
    """Bring an installed plugin up to date. Its hooks and your settings stay.

    \b
    Example:
      advisor update --agent both
    """
    choice = Choice(gate=gate, plan_review=plan_review)
    _set_up(agent, partial(installer.update, choice=choice), instructions)


@click.command()
@agent
@click.option("--gate", is_flag=True, help="Remove only the gate.")
@click.option("--plan-review", is_flag=True, help="Remove only the review of plans.")
def uninstall(agent: str, gate: bool, plan_review: bool) -> None:
    """Remove the plugin, and its block from this project. Settings and history stay.

    \b
    Example:
      advisor uninstall --agent claude
    """
    if gate or plan_review:
        choice = Choice(gate=False if gate else None, plan_review=False if plan_review else None)
        _in_each_host(agent, [partial(installer.remove_hooks, choice=choice)])
    else:
        _in_each_host(agent, [partial(installer.uninstall, project=root_of(Path.cwd()))])


@click.command("gate")
@click.option("--force", is_flag=True, help="Review the uncommitted change, even if it has been.")
@click.option("--plan", is_flag=True, help="As a hook: review the plan that the agent proposes.")
def gate_command(force: bool, plan: bool) -> None:
    """The hooks: review what a turn changed, and block once on serious findings.

    It reads the host's event on stdin, and always exits 0.

    \b
    Example:
      advisor gate --force
    """
    flags = {"--force": force, "--plan": plan}
    hooks.main([flag for flag, given in flags.items() if given])


def _set_up(agent: str, step: Step, instructions: bool) -> None:
    steps = [step]
    if instructions:
        project = root_of(Path.cwd())
        if not is_workspace(project):
            raise AdvisorError("usage", f"{project} is not a project.", "Run this from inside one.")
        steps.append(partial(installer.add_instructions, project=project))
    _in_each_host(agent, steps)


def _in_each_host(agent: str, steps: list[Step]) -> None:
    """A failure in one host does not stop the other."""
    status = 0
    for host in HOSTS if agent == "both" else [agent]:
        try:
            for step in steps:
                for news in step(host):
                    click.echo(f"{host}: {one_line(launcher.spell_out(news))}")
        except Exception as error:
            output.complain(failures.describe(error), host)
            status = 1
    output.finish("", status)
