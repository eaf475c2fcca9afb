"""`advisor`."""

import importlib
import sys
from itertools import pairwise
from typing import NoReturn

import click

from advisor import __version__
from advisor.doors import ending
from advisor.kinds import registry

# Each command that is no kind's, with its module in this folder.
_MODULES = {
    "result": "jobs",
    "cancel": "jobs",
    "history": "history",
    "dismiss": "dismiss",
    "install": "plugin",
    "update": "plugin",
    "uninstall": "plugin",
    "gate": "plugin",
    "mcp": "serving",
    "doctor": "health",
    "selftest": "health",
    "models": "models",
}
_KINDS = {command: kind for kind, command in registry.COMMANDS.items() if command}


class _Commands(click.Group):
    """A command's module is loaded when that command is used, or listed."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*_KINDS, *_MODULES]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in _KINDS:
            consulting = importlib.import_module("advisor.doors.cli.consulting")
            command: click.Command = consulting.command_for(_KINDS[cmd_name])
            return command
        if cmd_name not in _MODULES:
            return None
        module = importlib.import_module(f"advisor.doors.cli.{_MODULES[cmd_name]}")
        commands = [value for value in vars(module).values() if isinstance(value, click.Command)]
        return next(command for command in commands if command.name == cmd_name)


@click.group(cls=_Commands, context_settings=ending.HELP)
@click.version_option(__version__, prog_name="advisor")
def advisor() -> None:
    """A second opinion from a model that holds no tool, with proof of what ran.

    Exit status: 0 completed, 1 unavailable, 2 usage, 130 cancelled.

    \b
    Example:
      advisor consult examples/decision.md
    """


def run(command: click.Command, program: str) -> NoReturn:
    ending.run(command, program, ending.as_envelope(None) if _wants_json(sys.argv) else None)


def _wants_json(words: list[str]) -> bool:
    """Words that cannot be parsed may still have asked for it."""
    return "--json" in words or "--format=json" in words or ("--format", "json") in pairwise(words)


def main() -> None:
    run(advisor, "advisor")
