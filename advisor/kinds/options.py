"""What the kinds' commands have in common."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

import click

from advisor.engine.envelope import Envelope

F = TypeVar("F", bound=Callable[..., Any])


class Invocation(NamedTuple):
    """What a kind's command makes of its words."""

    arguments: object
    # Acts on the result, even a refusal, and gives the exit status of a completed one.
    conclude: Callable[[Envelope], int] | None = None


def single(name: str, metavar: str, about: str, common: Sequence[str] = ()) -> Callable[[F], F]:
    """An option that refuses a second value, where click would let the last one win."""

    def once(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> Any:
        if len(set(values)) > 1:
            raise click.BadParameter("it can be given only once.")
        return values[0] if values else None

    def complete(_context: click.Context, _option: click.Parameter, typed: str) -> list[str]:
        return [value for value in common if value.startswith(typed)]

    return click.option(
        name, metavar=metavar, help=about, multiple=True, callback=once, shell_complete=complete
    )


# A path that the shell completes, and that click does not check: our errors say more.
PATH = click.Path(readable=False)

attach = click.option(
    "--attach",
    metavar="PATH[:A-B]",
    type=PATH,
    multiple=True,
    help="Send a file, a line range or a folder.",
)
diff = single(
    "--diff",
    "SCOPE",
    "Send a diff: worktree, staged, a commit, A..B or A...B.",
    common=("worktree", "staged"),
)
no_continuity = click.option(
    "--no-continuity", is_flag=True, help="Leave out the digest of earlier consultations."
)
base = single("--base", "REF", "Take the change since the merge base with REF, committed or not.")
record = click.option(
    "--record", is_flag=True, help="Send the record of the agent's thread: requests and commands."
)
