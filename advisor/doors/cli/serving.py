"""`advisor mcp`."""

import gc

import click


@click.command()
@click.option(
    "--patience",
    type=click.FloatRange(0, min_open=True),
    default=50,
    show_default=True,
    metavar="S",
    help="Seconds after which a call returns an id. Keep it below the client's timeout.",
)
def mcp(patience: float) -> None:
    """Serve the tools over stdio.

    \b
    Example:
      advisor mcp --patience 280
    """
    # The SDK takes half a second to load, which `advisor --help` should not wait for. That makes
    # many objects and no garbage, and Codex gives a server only a second to start.
    gc.disable()
    from advisor.doors.mcp import server

    gc.freeze()
    gc.enable()

    server.serve(patience)
