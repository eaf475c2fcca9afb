"""`advisor research`."""

import click

from advisor.kinds.inputs import Inputs
from advisor.kinds.options import Invocation
from advisor.kinds.research.run import Arguments


@click.command("research")
@click.argument("question")
def command(_inputs: Inputs, question: str) -> Invocation:
    """Have a model search the web. It gets the question and nothing else.

    It is off until advisor.toml names a `seat` under [research].

    \b
    Example:
      advisor research "Does the latest httpx follow redirects by default?"
    """
    return Invocation(Arguments(question=question))
