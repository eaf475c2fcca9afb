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
from advisor.system import config, launcher, streams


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
@click.option(
    "--agent", type=click.Choice([*HOSTS, "both"]), show_default="the host that your tiers use"
)
@options.as_json
def selftest(agent: str | None, as_json: bool) -> None:
    """Run a real host against a loopback stand-in. It needs no account, and spends nothing.

    The host gets a made-up login of the kind that yours is.

    \b
    Example:
      advisor selftest --agent claude
    """
    settings = config.load()
    if agent is None:
        chosen = rehearsing.hosts_to_test(settings)
    else:
        chosen = list(HOSTS) if agent == "both" else [agent]
    checks = []
    receipts = {}
    for host in chosen:
        outcome = rehearsing.run(host, settings)
        checks += [replace(check, name=f"{host}.{check.name}") for check in outcome.checks]
        receipts[host] = outcome.receipt
        if outcome.receipt and not as_json:
            title = f"A canned receipt from the stand-in, through {host}. It is not advice."
            click.secho(title, bold=True)
            click.echo(f"{outcome.receipt}\n")
    report(checks, as_json, {"canned_receipts": receipts})


def report(checks: Iterable[Check], as_json: bool, beside: object = None) -> NoReturn:
    """A person sees each check as it comes. In JSON, the keys of `beside` stand beside them."""
    seen = []
    for check in checks:
        if check.fix:
            check = replace(check, fix=launcher.spell_out(check.fix))
        seen.append(check)
        if not as_json:
            streams.write_stdout(terminal.check_lines(check))
    healthy = all(check.status != "fail" for check in seen)
    printed = ""
    if as_json:
        printed = output.json_line({"ok": healthy, "checks": seen, **plain.dump(beside or {})})
    output.finish(printed, 0 if healthy else 1)
