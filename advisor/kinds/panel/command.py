"""`advisor panel`."""

import click

from advisor.kinds import options
from advisor.kinds.inputs import Inputs
from advisor.kinds.options import Invocation
from advisor.kinds.panel.run import LENSES, Arguments


@click.command("panel")
@click.argument("file", required=False, type=options.PATH)
@click.option("--seat", "seats", multiple=True, metavar="NAME", help="A tier or preset. Repeat it.")
@click.option("--lens", "lenses", multiple=True, type=click.Choice(list(LENSES)), help="Repeat it.")
@options.attach
@options.diff
def command(
    inputs: Inputs,
    file: str | None,
    seats: tuple[str, ...],
    lenses: tuple[str, ...],
    attach: tuple[str, ...],
    diff: str | None,
) -> Invocation:
    """Send one note or packet to several seats or lenses. Each seat takes each lens.

    It needs two members or more. --tier or --preset is one more seat.

    \b
    Example:
      advisor panel examples/decision.md --lens correctness --lens operations
    """
    arguments = Arguments(
        packet=inputs.document(file, "The packet"),
        free_form=True,
        seats=list(seats),
        lenses=list(lenses),
        attach=list(attach),
        diff=diff,
    )
    return Invocation(arguments)
