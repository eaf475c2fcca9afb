"""Fetch or stop a consultation. Neither calls a model."""

from pathlib import Path

import click

from advisor.doors import options, output
from advisor.doors.cli import showing
from advisor.doors.cli.drawing import terminal
from advisor.exhibits.workspace import root_of
from advisor.jobs import results
from advisor.system import paths

_INTERRUPTED = 130


@click.command()
@click.argument("identifier", metavar="[ID]", required=False)
@click.option("--wait", type=click.FloatRange(0), default=0, metavar="S", help="Seconds to wait.")
@click.option(
    "--format",
    "format_name",
    metavar="FORMAT",
    help="text, json, markdown (a page to share), or another that its command has.",
)
@options.as_json
def result(identifier: str | None, wait: float, format_name: str | None, as_json: bool) -> None:
    """Fetch a consultation by a prefix of its id, or this workspace's latest.

    \b
    Example:
      advisor result --wait 60
    """
    format_name = showing.chosen_format(format_name, as_json)
    envelope = results.fetch(identifier, _workspace())
    if wait and envelope.status == "running":
        try:
            with terminal.progress() as progress:
                progress("", f"waiting for {envelope.consultation_id}")
                envelope = results.fetch(envelope.consultation_id, _workspace(), wait)
        except KeyboardInterrupt:
            # Only the waiting has stopped. The job goes on.
            showing.result(envelope, format_name, _INTERRUPTED)
    showing.result(envelope, format_name)


@click.command()
@click.argument("identifier", metavar="ID")
@options.as_json
def cancel(identifier: str, as_json: bool) -> None:
    """End a running consultation and all of its processes.

    \b
    Example:
      advisor cancel 3f2a
    """
    envelope = results.cancel(identifier, _workspace())
    if envelope.status == "running":
        said, status = "It was told to stop, and has not yet.", 1
    elif envelope.outcome == "cancelled":
        said, status = "Cancelled.", 0
    else:
        said, status = "It had already ended.", 0
    output.finish(f"{envelope.to_line() if as_json else said}\n", status)


def _workspace() -> Path:
    return root_of(paths.current_folder())
