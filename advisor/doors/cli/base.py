"""The command group that turns every error into a message and an exit status."""

import importlib
import os
import sys
from typing import Any

import click

from advisor.doors import options, output
from advisor.engine import envelope
from advisor.system import signals

as_json = click.option("--json", "as_json", is_flag=True, help="Print one line of JSON.")


class Commands(click.Group):
    """`lazy` maps a command to its module, which is loaded only when it is used."""

    def __init__(self, *args: Any, lazy: dict[str, str] | None = None, **kwargs: Any) -> None:
        super().__init__(*args, context_settings=options.HELP, **kwargs)
        self._lazy = lazy or {}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, *self._lazy]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._lazy:
            return self.commands.get(cmd_name)
        module = importlib.import_module(f"advisor.doors.cli.{self._lazy[cmd_name]}")
        commands = (value for value in vars(module).values() if isinstance(value, click.Command))
        return next(command for command in commands if command.name == cmd_name)

    def __call__(self, prog_name: str | None = None) -> None:
        signals.interrupt()
        try:
            sys.exit(self.main(prog_name=prog_name, standalone_mode=False))
        except (Exception, KeyboardInterrupt) as error:
            signals.defer()
            wants_json = "--json" in sys.argv
            if isinstance(error, click.ClickException) and not wants_json:
                error.show()
                sys.exit(error.exit_code)
            report = envelope.refusal(options.named(error), None)
        if wants_json:
            output.finish(report, envelope.exit_status(report))
        complain(report["error"])
        sys.exit(envelope.exit_status(report))


def complain(error: Any, who: str = "") -> None:
    program = os.path.basename(sys.argv[0]).replace("__main__.py", "advisor")
    lines = f"{who or program}: {error['message']} [{error['code']}]\n{error['hint']}"
    click.echo(lines.encode(errors="replace"), err=True)
