"""The terminal. All text reaches it through `plain`, so none of it is markup or an escape."""

import io
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from rich.console import Console, RenderableType
from rich.table import Table
from rich.text import Text

from advisor.core.records import HOST_LOG, Check, Progress
from advisor.core.text import labelled, one_line, printable

_STATUS_STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red", "skip": "dim"}


def show(*things: RenderableType) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")
    console = Console(markup=False, highlight=False, emoji=False)
    for thing in things:
        # Left to the terminal to wrap, a path or a command stays whole when it is copied.
        console.print(thing, soft_wrap=isinstance(thing, Text))


def plain(words: object, style: str = "") -> Text:
    return Text(printable(str(words)), style)


def table(headings: Sequence[str], rows: Iterable[Sequence[Text]]) -> Table:
    grid = Table(box=None, pad_edge=False, header_style="bold")
    for heading in headings:
        grid.add_column(plain(heading), overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def check(found: Check) -> None:
    status = plain(f"{found.status:4}", _STATUS_STYLES[found.status])
    show(Text.assemble(status, plain(f"  {found.name:24} {one_line(found.message)}")))
    if found.fix and found.status != "skip":
        show(plain(f"{'':31}{one_line(found.fix)}", "dim"))


@contextmanager
def live_progress() -> Iterator[Progress]:
    """A line for each member or part, on stderr, which is gone when the result comes."""
    from rich import progress

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with progress.Progress(*columns, console=console, transient=True) as display:
        lines: dict[str, progress.TaskID] = {}

        def update(who: str, what: str) -> None:
            words = one_line(labelled(who, what))
            if who == HOST_LOG:
                console.print(plain(words, "dim"))
                return
            if who not in lines:
                lines[who] = display.add_task(words, total=1)
            ended = what in ("completed", "unavailable")
            display.update(lines[who], description=words, completed=int(ended))

        yield update
