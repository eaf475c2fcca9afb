"""The terminal. All text reaches it through `printable`, so none of it is markup or an escape."""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, zip_longest
from typing import NamedTuple

from rich import progress as spinners
from rich.cells import cell_len
from rich.console import Console, Group, RenderableType
from rich.padding import Padding
from rich.syntax import Syntax
from rich.table import Table
from rich.text import Text

from advisor.core.records import HOST_LOG, Check, Progress
from advisor.core.text import labelled, one_line, printable
from advisor.doors import output
from advisor.doors.cli.drawing import text
from advisor.kinds.blocks import Block, Bullets, Code, Data, Heading, Note, SideBySide, Tone

_TONES: dict[Tone, str] = {
    "plain": "bold cyan",
    "good": "bold green",
    "warning": "bold yellow",
    "bad": "bold red",
}
_CHECK_STYLES = {"ok": "green", "warn": "yellow", "fail": "bold red", "skip": "dim"}
_NARROWEST_COLUMN = 36


class Entry(NamedTuple):
    key: str
    title: str
    details: Sequence[str]


def is_watched() -> bool:
    """Whether stdout is a terminal."""
    return os.isatty(1)


def draw(blocks: Iterable[Block], console: Console | None = None) -> str:
    console = console or _console()
    with console.capture() as captured:
        for placed in text.laid_out(blocks):
            if placed.after_gap:
                console.print()
            # Left to the terminal to wrap, a path or a command stays whole when it is copied.
            stays_whole = isinstance(placed.block, Heading | Note | Data)
            console.print(_placed(placed, console.width), soft_wrap=stays_whole)
    return captured.get()


def is_too_narrow_for(printed: str) -> bool:
    """A pipe never is."""
    width = _console().width
    return is_watched() and any(cell_len(line) > width for line in printed.splitlines())


def entries(listed: Iterable[Entry]) -> str:
    """In place of a table that would wrap: each title beside its key, and its details below."""
    rows = []
    for entry in listed:
        title = [Text(one_line(entry.title))] if entry.title else []
        details = [Text(one_line(detail), "dim") for detail in entry.details]
        rows.append((Text(f"{entry.key}  ", "bold"), Text("\n").join([*title, *details])))
    console = _console()
    with console.capture() as captured:
        console.print(_hanging(rows))
    return captured.get()


def check_lines(check: Check) -> str:
    line = Text.assemble(
        (f"{check.status:4}", _CHECK_STYLES[check.status]),
        f"  {one_line(check.name):24} {one_line(check.message)}",
    )
    if check.fix and check.status != "skip":
        line.append(f"\n{'':31}{one_line(check.fix)}", "dim")
    console = _console()
    with console.capture() as captured:
        console.print(line, soft_wrap=True)
    return captured.get()


@contextmanager
def progress() -> Iterator[Progress]:
    """On a terminal, a line for each member or part, which is gone when the result comes."""
    if not os.isatty(2):
        yield output.progress
        return
    columns = (
        spinners.SpinnerColumn(),
        spinners.TextColumn("{task.description}", markup=False),
        spinners.TimeElapsedColumn(),
    )
    console = Console(stderr=True)
    with spinners.Progress(*columns, console=console, transient=True) as display:
        tasks: dict[str, spinners.TaskID] = {}

        def update(who: str, what: str) -> None:
            words = one_line(labelled(who, what))
            if who == HOST_LOG:
                console.print(Text(words, "dim"))
                return
            if who not in tasks:
                tasks[who] = display.add_task(words, total=1)
            has_ended = what in ("completed", "unavailable")
            display.update(tasks[who], description=words, completed=1 if has_ended else 0)

        yield update


def _console() -> Console:
    return Console(markup=False, highlight=False, emoji=False)


def _placed(placed: text.Placed, width: int) -> RenderableType:
    drawn = _block(placed.block, width)
    return Padding(drawn, (0, 0, 0, placed.indent), expand=False) if placed.indent else drawn


def _block(block: Block, width: int) -> RenderableType:
    match block:
        case Heading():
            return Text(one_line(block.text), _TONES[block.tone])
        case Note():
            return Text(one_line(block.text), "dim")
        case Bullets():
            return _hanging([(Text("- "), Text(printable(item))) for item in block.items])
        case Code():
            return _code(block)
        case SideBySide():
            return _side_by_side(block.columns, width)
        case _:
            return Text("\n".join(text.lines(block)))


def _hanging(rows: Iterable[tuple[Text, Text]]) -> Table:
    """A long second cell wraps below itself, and not below the first."""
    grid = Table.grid()
    grid.add_column(no_wrap=True)
    grid.add_column(overflow="fold")
    for row in rows:
        grid.add_row(*row)
    return grid


def _code(code: Code) -> Table:
    source = "\n".join(printable(line.text) for line in code.lines)
    syntax = Syntax(source, Syntax.guess_lexer(code.path), theme="ansi_dark")
    coloured = syntax.highlight(source).split("\n", allow_blank=True)
    gutters = [Text(gutter, "dim") for gutter in text.gutters(code)]
    return _hanging(zip(gutters, coloured, strict=False))


def _side_by_side(columns: Sequence[Sequence[Block]], width: int) -> RenderableType:
    across = width // _NARROWEST_COLUMN
    if across < 2:
        return Group(*_cells(chain.from_iterable(columns), width))
    grids: list[RenderableType] = []
    for start in range(0, len(columns), across):
        grid = Table.grid(padding=(0, 2), expand=True)
        cells = [_cells(column, width) for column in columns[start : start + across]]
        for _ in cells:
            grid.add_column(ratio=1, overflow="fold")
        for row in zip_longest(*cells, fillvalue=""):
            grid.add_row(*row)
        grids += [Text(), grid]
    return Group(*grids[1:])


def _cells(blocks: Iterable[Block], width: int) -> list[RenderableType]:
    return [
        Padding(_placed(placed, width), (1 if placed.after_gap else 0, 0, 0, 0), expand=False)
        for placed in text.laid_out(blocks)
    ]
