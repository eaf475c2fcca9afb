"""Plain text, for a pipe: nothing is wrapped or padded."""

import json
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import assert_never

from advisor.core.text import one_line, printable
from advisor.kinds.blocks import Block, Bullets, Code, Data, Heading, Note, Paragraph, SideBySide

INDENT = 2


@dataclass(frozen=True, kw_only=True)
class Placed:
    block: Block
    indent: int
    after_gap: bool


def draw(blocks: Iterable[Block]) -> str:
    drawn = []
    for placed in laid_out(blocks):
        if placed.after_gap:
            drawn.append("")
        drawn += [(" " * placed.indent + line).rstrip() for line in lines(placed.block)]
    return "".join(f"{line}\n" for line in drawn)


def laid_out(blocks: Iterable[Block]) -> Iterator[Placed]:
    """What follows a heading is indented. A heading, and the first of some notes, follow a gap."""
    below_heading = False
    previous = None
    for block in blocks:
        if isinstance(block, Heading):
            yield Placed(block=block, indent=0, after_gap=previous is not None)
            below_heading = True
        elif isinstance(block, Note):
            is_first_note = previous is not None and not isinstance(previous, Note)
            yield Placed(block=block, indent=0, after_gap=is_first_note)
            below_heading = False
        else:
            yield Placed(block=block, indent=INDENT if below_heading else 0, after_gap=False)
        previous = block


def lines(block: Block) -> list[str]:
    match block:
        case Heading() | Note():
            return [one_line(block.text)]
        case Paragraph():
            return printable(block.text).split("\n")
        case Bullets():
            items = [printable(item).replace("\n", "\n  ") for item in block.items]
            return [line for item in items for line in f"- {item}".split("\n")]
        case Code():
            rows = zip(gutters(block), block.lines, strict=True)
            return [gutter + printable(line.text) for gutter, line in rows]
        case Data():
            return json.dumps(block.value, indent=2).split("\n")
        case SideBySide():
            return draw(chain.from_iterable(block.columns)).splitlines()
        case _:
            assert_never(block)


def gutters(code: Code) -> list[str]:
    """What stands before each line: a pointer, its number, and its mark in a diff."""
    width = max((len(str(line.number)) for line in code.lines), default=0)
    has_marks = any(line.mark for line in code.lines)
    found = []
    for line in code.lines:
        is_pointed = line.number == code.pointed and line.mark != "-"
        pointer = ">" if is_pointed else " "
        mark = line.mark.ljust(1) if has_marks else ""
        found.append(f"{pointer} {line.number:>{width}}{mark} " if line.number else "  ")
    return found
