"""`advisor follow-up`."""

import click

from advisor.kinds import options
from advisor.kinds.follow_up.run import Arguments
from advisor.kinds.inputs import Inputs
from advisor.kinds.options import Invocation


@click.command("follow-up")
@click.argument("identifier", metavar="ID")
@click.argument("message")
@options.attach
@options.diff
def command(
    _inputs: Inputs, identifier: str, message: str, attach: tuple[str, ...], diff: str | None
) -> Invocation:
    """Go on in a consultation's thread and seat. A unique prefix of its id will do.

    \b
    Example:
      advisor follow-up 3f2a "The broker has no transactions. Does that change it?"
    """
    return Invocation(Arguments(id=identifier, message=message, attach=list(attach), diff=diff))
