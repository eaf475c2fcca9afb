"""The commands that check an installation."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NoReturn

import click

from advisor.core import plain
from advisor.core.records import HOSTS, Check
from advisor.doors import options, output
from advisor.doors.cli.drawing import terminal
from advisor.setup import doctor as examining
from advisor.setup import selftest as rehearsing
from advisor.system import streams


@click.command()
@click.option(
    "--live", is_flag=True, help="Also ask each host's model a tiny question. This spends."
)
@options.as_json
def doctor(live: bool, as_json: bool) -> None:
    """Check the settings, the store and each host. Exits 1 if a check fails.

    \b
    Example:
      advisor doctor --json
    """
    report(examining.examine(live), as_json)


@click.command()
@click.option("--agent", type=click.Choice([*HOSTS, "both"]), default=HOSTS[0], show_default=True)
@options.as_json
def selftest(agent: str, as_json: bool) -> None:
    """Run a real host against a loopback stand-in. It needs no account, and spends nothing.

    \b
    Example:
      advisor selftest --agent claude
    """
    checks, receipts = [], {}
    for host in HOSTS if agent == "both" else [agent]:
        receipts[host], found = rehearsing.run(host)
        checks += [replace(check, name=f"{host}.{check.name}") for check in found]
        if receipts[host] and not as_json:
            title = f"A canned receipt from the stand-in, through {host}. It is not advice."
            click.secho(title, bold=True)
            click.echo(f"{receipts[host]}\n")
    report(checks, as_json, {"canned_receipts": receipts})


def report(checks: Iterable[Check], as_json: bool, beside: object = None) -> NoReturn:
    """A person sees each check as it comes. In JSON, the keys of `beside` stand beside them."""
    seen = []
    for check in checks:
        seen.append(check)
        if not as_json:
            streams.write_stdout(terminal.check_lines(check))
    healthy = all(check.status != "fail" for check in seen)
    printed = ""
    if as_json:
        printed = output.json_line({"ok": healthy, "checks": seen, **plain.dump(beside or {})})
    output.finish(printed, 0 if healthy else 1)
