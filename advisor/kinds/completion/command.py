"""`advisor done`."""

import click

from advisor.kinds import options
from advisor.kinds.completion.run import Arguments
from advisor.kinds.inputs import Inputs
from advisor.kinds.options import Invocation


@click.command("done")
@click.argument("claim", required=False)
@options.base
@options.diff
@options.attach
def command(
    inputs: Inputs, claim: str | None, base: str | None, diff: str | None, attach: tuple[str, ...]
) -> Invocation:
    """Judge a CLAIM that work is done.

    It goes by the change, and by the record of the agent's thread.

    Without CLAIM, it is read from stdin.

    \b
    Example:
      advisor done "Checkout is retried, and that is tested."
    """
    if claim is None or claim == "-":
        claim = inputs.document(None, "The claim")
    return Invocation(Arguments(claim=claim, base=base, diff=diff, attach=list(attach)))
