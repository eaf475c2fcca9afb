"""The commands that check an installation."""

from collections.abc import Iterable
from dataclasses import replace
from typing import NoReturn

import click

from advisor.core.records import HOSTS, Check, Json
from advisor.doors import output
from advisor.doors.cli import base


@click.command()
@click.option(
    "--live", is_flag=True, help="Also ask each host's model a tiny question. This spends."
)
@base.as_json
def doctor(live: bool, as_json: bool) -> None:
    """Check the settings, the store and each host. Exits 1 if a check fails.

    \b
    Example:
      advisor doctor --json
    """
    from advisor.setup import doctor as workflow

    report(workflow.examine(live), as_json)


@click.command()
@click.option("--agent", type=click.Choice([*HOSTS, "both"]), default=HOSTS[0], show_default=True)
@base.as_json
def selftest(agent: str, as_json: bool) -> None:
    """Run a real host against a loopback stand-in. It needs no account, and spends nothing.

    \b
    Example:
      advisor selftest --agent claude
    """
    from advisor.setup import selftest as workflow

    checks, receipts = [], {}
    for host in HOSTS if agent == "both" else [agent]:
        receipts[host], found = workflow.run(host)
        checks += [replace(check, name=f"{host}.{check.name}") for check in found]
        if receipts[host] and not as_json:
            click.secho(
                f"A canned receipt from the stand-in, through {host}. It is not advice.", bold=True
            )
            click.echo(f"{receipts[host]}\n")
    report(checks, as_json, {"canned_receipts": receipts})


def report(checks: Iterable[Check], as_json: bool, more: Json | None = None) -> NoReturn:
    seen = []
    for check in checks:
        seen.append(check)
        if not as_json:
            from advisor.doors.cli import terminal

            terminal.check(check)
    healthy = all(check.status != "fail" for check in seen)
    if as_json:
        found = {"ok": healthy, "checks": [vars(check) for check in seen]}
        output.finish(found | (more or {}), int(not healthy))
    raise SystemExit(int(not healthy))
