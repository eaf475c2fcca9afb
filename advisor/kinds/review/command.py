"""`advisor review`."""

import os
from dataclasses import replace
from functools import partial
from pathlib import Path

import click

from advisor.core.errors import AdvisorError
from advisor.core.records import SEVERITIES, Severity
from advisor.engine import failures
from advisor.engine.envelope import Envelope
from advisor.kinds import options
from advisor.kinds.inputs import Inputs
from advisor.kinds.options import Invocation
from advisor.kinds.review import piped
from advisor.kinds.review.findings import Review
from advisor.kinds.review.formats import sarif
from advisor.kinds.review.run import STDIN, Arguments

_SEVERE = 3
_INCONCLUSIVE = 4


@click.command("review")
@click.argument("paths", nargs=-1, metavar="[PATH]...", type=options.PATH)
@options.base
@options.single(
    "--diff",
    "SCOPE",
    "Review worktree, staged, a commit, A..B, A...B, or - for a patch on stdin.",
    common=("worktree", "staged"),
)
@click.option("--exclude", metavar="GLOB", multiple=True, help="Leave these files out.")
@click.option(
    "--attach",
    metavar="PATH[:A-B]",
    type=options.PATH,
    multiple=True,
    help="Also send this, as context.",
)
@click.option("--no-context", is_flag=True, help="Do not add the code around the change.")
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
def command(
    inputs: Inputs,
    paths: tuple[str, ...],
    base: str | None,
    diff: str | None,
    exclude: tuple[str, ...],
    attach: tuple[str, ...],
    no_context: bool,
    focus: str,
    claim: str,
    sarif_file: Path | None,
    fail_on: Severity | None,
) -> Invocation:
    """Review the uncommitted change, a branch, a patch or files.

    With a change, PATH keeps the part below it. Without one, PATH is reviewed whole.

    \b
    Example:
      advisor review --diff HEAD --fail-on high
    """
    if sarif_file and not os.access(f"{sarif_file.parent}/.", os.W_OK):
        raise click.UsageError(f"--sarif: cannot write to the folder {sarif_file.parent}.")
    arguments = Arguments(
        paths=list(paths),
        base=base,
        diff=diff,
        exclude=list(exclude),
        attach=list(attach),
        no_context=no_context,
        focus=focus,
        claim=claim,
    )
    try:
        arguments = _with_stdin(arguments, inputs)
    except AdvisorError as error:
        _conclude(Envelope.refusal(failures.describe(error), "review"), sarif_file, fail_on)
        raise
    if not (sarif_file or fail_on):
        return Invocation(arguments)
    return Invocation(arguments, partial(_conclude, sarif_file=sarif_file, fail_on=fail_on))


def _with_stdin(arguments: Arguments, inputs: Inputs) -> Arguments:
    if arguments.diff == STDIN:
        return replace(arguments, diff=None, patch=piped.awaited(inputs))
    try:
        return replace(arguments, patch=piped.offered(inputs, arguments.names_a_subject))
    except piped.Silent:
        return replace(arguments, stdin_was_silent=True)


def _conclude(envelope: Envelope, sarif_file: Path | None, fail_on: Severity | None) -> int:
    # Also after a refusal: an earlier run's file must not pass for this one's.
    if sarif_file:
        sarif_file.write_text(sarif.render(envelope), "utf-8")
    if envelope.error or not fail_on:
        return 0
    review = envelope.advice_as(Review)
    if review.severe(fail_on):
        return _SEVERE
    return _INCONCLUSIVE if review.missing or review.severe(fail_on, verified=False) else 0
