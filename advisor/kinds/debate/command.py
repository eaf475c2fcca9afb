"""`advisor debate`."""

import click

from advisor.kinds import options
from advisor.kinds.debate.run import Arguments
from advisor.kinds.inputs import Inputs
from advisor.kinds.options import Invocation


@click.command("debate")
@click.argument("file", required=False, type=options.PATH)
@options.attach
@options.diff
def command(
    inputs: Inputs, file: str | None, attach: tuple[str, ...], diff: str | None
) -> Invocation:
    """Get rulings on a position's numbered claims, against exhibits.

    Accept or rebut them with `follow-up`, for up to three rounds in all.

    \b
    Example:
      advisor debate examples/debate.md --attach examples/checkout.py
    """
    written = inputs.document(file, "The debate")
    return Invocation(Arguments(packet=written, attach=list(attach), diff=diff))
