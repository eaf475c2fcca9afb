"""`advisor review`."""

import json
import os
from functools import partial
from pathlib import Path

import click

from advisor.core.records import SEVERITIES, Severity
from advisor.engine.envelope import Envelope
from advisor.kinds import options
from advisor.kinds.inputs import Inputs
from advisor.kinds.options import Invocation
from advisor.kinds.review import sarif
from advisor.kinds.review.findings import Review
from advisor.kinds.review.run import Arguments

_SEVERE = 3
_INCONCLUSIVE = 4


@click.command("review")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=options.PATH)
@click.option("--focus", default="", help="What to look at above all.")
@click.option("--claim", default="", help="What the author says the change does.")
@click.option(
    "--sarif",
    "sarif_file",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    help="Also write SARIF.",
)
@click.option(
    "--fail-on",
    type=click.Choice(SEVERITIES, case_sensitive=False),
    help="Exit 3 on a verified finding this severe, else 4 if the review is inconclusive.",
)
@options.attach
@options.diff
def command(
    _inputs: Inputs,
    paths: tuple[str, ...],
    focus: str,
    claim: str,
    sarif_file: Path | None,
    fail_on: Severity | None,
    attach: tuple[str, ...],
    diff: str | None,
) -> Invocation:
    """Review files and folders or, without any, the uncommitted change.

    \b
    Example:
      advisor review --diff HEAD --fail-on high
    """
    if sarif_file and not os.access(f"{sarif_file.parent}/.", os.W_OK):
        raise click.UsageError(f"--sarif: cannot write to the folder {sarif_file.parent}.")
    arguments = Arguments(
        paths=list(paths), focus=focus, claim=claim, attach=list(attach), diff=diff
    )
    if not (sarif_file or fail_on):
        return Invocation(arguments)
    return Invocation(arguments, partial(_conclude, sarif_file=sarif_file, fail_on=fail_on))


def _conclude(envelope: Envelope, sarif_file: Path | None, fail_on: Severity | None) -> int:
    # Also after a refusal: an earlier run's file must not pass for this one's.
    if sarif_file:
        sarif_file.write_text(json.dumps(sarif.convert(envelope), indent=2) + "\n", "utf-8")
    if envelope.error or not fail_on:
        return 0
    review = envelope.advice_as(Review)
    if review.severe(fail_on):
        return _SEVERE
    return _INCONCLUSIVE if review.missing or review.severe(fail_on, verified=False) else 0
