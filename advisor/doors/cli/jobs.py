"""Background work and the past. None of these calls a model."""

import os
from datetime import datetime
from pathlib import Path

import click

from advisor.core.records import KINDS, Json
from advisor.core.text import count
from advisor.doors import output
from advisor.doors.cli import base, running
from advisor.exhibits.workspace import root_of
from advisor.workflows import history as past
from advisor.workflows import results


def _workspace() -> Path:
    return root_of(Path(os.getcwd()))


@click.command()
@click.argument("identifier", metavar="[ID]", required=False)
@click.option("--wait", type=click.FloatRange(0), default=0, metavar="S", help="Seconds to wait.")
@base.as_json
def result(identifier: str | None, wait: float, as_json: bool) -> None:
    """Fetch a consultation by a prefix of its id, or this workspace's latest.

    \b
    Example:
      advisor result --wait 60
    """
    report = results.fetch(identifier, _workspace())
    if wait and report["status"] == "running":
        try:
            with running.progress() as progress:
                progress("", f"waiting for {report['consultation_id']}")
                report = results.fetch(report["consultation_id"], _workspace(), wait)
        except KeyboardInterrupt:
            # Only the waiting has stopped. The job goes on.
            running.show(report, as_json, 130)
    running.show(report, as_json)


@click.command()
@click.argument("identifier", metavar="ID")
@base.as_json
def cancel(identifier: str, as_json: bool) -> None:
    """End a running consultation and all of its processes.

    \b
    Example:
      advisor cancel 3f2a
    """
    report = results.cancel(identifier, _workspace())
    status = int(report["status"] == "running")
    if as_json:
        output.finish(report, status)
    said = {"cancelled": "Cancelled.", None: "It was told to stop, and has not yet."}
    click.echo(said.get(report["outcome"], "It had already ended."))
    raise SystemExit(status)


@click.command()
@click.option("--all", "everywhere", is_flag=True, help="Every workspace, not just this one.")
@click.option("--kind", type=click.Choice(KINDS), help="Only this kind.")
@click.option(
    "--limit", type=click.IntRange(1, 10**9), help=f"Rows to show.  [default: {past.SHOWN}]"
)
@click.option("--clear", is_flag=True, help="Delete all of this history, and its stored answers.")
@base.as_json
def history(
    everywhere: bool, kind: str | None, limit: int | None, clear: bool, as_json: bool
) -> None:
    """List past consultations, with totals for each tier.

    \b
    Example:
      advisor history --kind review
    """
    if clear and limit:
        raise click.UsageError("--clear deletes every row in its scope, so it takes no --limit.")
    workspace = None if everywhere else _workspace()
    found = (
        past.clear(workspace, kind) if clear else past.report(workspace, kind, limit or past.SHOWN)
    )
    if as_json:
        output.finish(found, 0)
    if clear:
        click.echo(f"Cleared {count(found['cleared'], 'consultation')}. {found['note']}")
    else:
        _show_history(found, everywhere)


def _show_history(found: Json, everywhere: bool) -> None:
    rows = [
        [
            row["consultation_id"][:8],
            datetime.fromisoformat(row["started"]).astimezone().strftime("%m-%d %H:%M"),
            "(member)" if row["part_of"] else row["kind"],
            row["tier"],
            row["error"] or row["outcome"],
            *_costs(row | row["usage"]),
            *([row["workspace"]] if everywhere else []),
        ]
        for row in found["consultations"]
    ]
    if not rows:
        click.echo("No consultations yet." if everywhere else "None in this workspace. Try --all.")
        return
    costs = ["tokens", "time", "retries"]
    headings = ["id", "started", "kind", "tier", "outcome", *costs] + ["workspace"] * everywhere
    totals = [
        [tier, f"{total['consultations']:,}", f"{total['completed']:,}", *_costs(total)]
        for tier, total in found["totals"].items()
    ]
    output.columns([headings, *rows])
    click.echo()
    output.columns([["tier", "consultations", "completed", *costs], *totals])


def _costs(row: Json) -> list[str]:
    return [
        f"{row['input'] + row['output']:,}",
        f"{row['duration_ms'] / 1000:,.1f} s",
        str(row["retries"]),
    ]
