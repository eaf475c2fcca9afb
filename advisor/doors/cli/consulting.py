"""The commands that consult."""

from __future__ import annotations

import json
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from advisor.core.errors import AdvisorError
from advisor.core.records import SEVERITIES, Severity
from advisor.doors import options
from advisor.doors.cli import base, running
from advisor.doors.options import F
from advisor.engine import envelope
from advisor.kinds import decision as decision_kind

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope


def consulting(seated: bool = True) -> Callable[[F], F]:
    """The options of every command that consults."""
    background = click.option(
        "--background", is_flag=True, help="Return an id at once; fetch it with `result`."
    )
    shared = [options.attach, options.diff, background, options.dry_run, base.as_json]

    def decorate(command: F) -> F:
        for option in reversed([options.tier, options.preset, *shared] if seated else shared):
            command = option(command)
        return command

    return decorate


file = click.argument("file", required=False, type=click.Path(readable=False))


@click.command()
@file
@click.option("--blind", is_flag=True, help="Get a view before OPTIONS is shown, then another.")
@options.no_continuity
@consulting()
def consult(file: str | None, blind: bool, **given: Any) -> None:
    """Get advice on a decision packet, from FILE or stdin.

    \b
    Example:
      advisor consult examples/decision.md --tier specialist
    """
    from advisor.workflows import decision

    request = options.request(given)
    packet = options.document(file, "The packet", request.workspace)
    running.run(decision.plan(request, packet, blind), given)


@click.command()
@click.argument("question")
@click.option("--wait-for-stdin", is_flag=True, help="Wait for a pipe that is slow to begin.")
@click.option("--schema", type=click.Path(readable=False), help="Answer in this JSON Schema.")
@options.no_continuity
@consulting()
def ask(question: str, wait_for_stdin: bool, schema: str | None, **given: Any) -> None:
    """Ask a free question. Piped text is sent as its context.

    \b
    Example:
      advisor ask "Is an outbox enough here?" --attach examples/decision.md
    """
    from advisor.kinds import custom
    from advisor.workflows import ask as workflow

    request, shape = options.request(given), None
    if schema is not None:
        shape = custom.parse(options.named_file(schema, "The schema", request.workspace), schema)
    material = options.context(wait_for_stdin, request.workspace.settings)
    running.run(workflow.plan(request, question, material, shape), given)


@click.command()
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=click.Path(readable=False))
@click.option("--focus", default="", help="What to look at above all.")
@click.option("--claim", default="", help="What the author says the change does.")
@click.option("--sarif", type=click.Path(dir_okay=False, writable=True), help="Also write SARIF.")
@click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES, case_sensitive=False),
    help="Exit 3 on a verified finding this severe, else 4 if the review is inconclusive.",
)
@consulting()
def review(
    paths: tuple[str, ...],
    focus: str,
    claim: str,
    sarif: str | None,
    fail_on: Severity | None,
    **given: Any,
) -> None:
    """Review files and folders or, without any, the uncommitted change.

    \b
    Example:
      advisor review --diff HEAD --fail-on high
    """
    from advisor.kinds import review as kind
    from advisor.workflows import review as workflow

    if given["background"] and (sarif or fail_on):
        raise click.UsageError("--sarif and --fail-on need the result, so not --background.")
    if sarif and not os.access(f"{Path(sarif).parent}/.", os.W_OK):
        raise click.UsageError(f"--sarif: cannot write to the folder {Path(sarif).parent}.")

    def conclude(report: Envelope) -> int:
        if sarif:
            from advisor.doors.sarif import convert

            Path(sarif).write_text(json.dumps(convert(report), indent=2) + "\n", "utf-8")
        advice = report["advice"]
        if not (fail_on and advice):
            return 0
        if kind.severe(advice, fail_on):
            return 3
        return 4 if advice["missing"] or kind.severe(advice, fail_on, verified=False) else 0

    try:
        request = options.request(given | {"attach": (*paths, *given["attach"])})
        plan = workflow.plan(request, focus, claim)
    except AdvisorError as error:
        # An earlier run's file must not pass for this one's.
        if not given["dry_run"]:
            conclude(envelope.refusal(error, "review"))
        raise
    running.run(plan, given, conclude)


@click.command()
@file
@click.option("--seat", multiple=True, metavar="NAME", help="A tier or preset. Repeat it.")
@click.option(
    "--lens", multiple=True, type=click.Choice(list(decision_kind.lenses())), help="Repeat it."
)
@consulting()
def panel(file: str | None, seat: tuple[str, ...], lens: tuple[str, ...], **given: Any) -> None:
    """Send one packet to several seats or lenses. Each seat takes each lens.

    It needs two members or more. --tier or --preset is one more seat.

    \b
    Example:
      advisor panel examples/decision.md --lens correctness --lens operations
    """
    from advisor.workflows import panel as workflow

    request = options.request(given)
    packet = options.document(file, "The packet", request.workspace)
    running.run(workflow.plan(request, packet, seat, lens, given["tier"] or given["preset"]), given)


@click.command()
@file
@consulting()
def debate(file: str | None, **given: Any) -> None:
    """Get rulings on a position's numbered claims, against exhibits.

    Accept or rebut them with `follow-up`, for up to three rounds in all.

    \b
    Example:
      advisor debate examples/debate.md --attach examples/checkout.py
    """
    from advisor.workflows import debate as workflow

    request = options.request(given)
    claims = options.document(file, "The debate", request.workspace)
    running.run(workflow.plan(request, claims), given)


@click.command("follow-up")
@click.argument("identifier", metavar="ID")
@click.argument("message")
@consulting(seated=False)
def follow_up(identifier: str, message: str, **given: Any) -> None:
    """Go on in a consultation's thread and seat. A unique prefix of its id will do.

    \b
    Example:
      advisor follow-up 3f2a "The broker has no transactions. Does that change it?"
    """
    from advisor.workflows import follow_up as workflow

    running.run(workflow.plan(options.request(given), identifier, message), given)
