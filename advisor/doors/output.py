"""Plain output, for programs and logs."""

import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import NoReturn

from advisor.core import text


def progress(who: str, what: str) -> None:
    """A reader of stderr that has gone away must not cost the caller an answer."""
    line = text.one_line(f"advisor: {text.labelled(who, what)}")
    with suppress(OSError):
        os.write(2, f"{line}\n".encode())


def warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        progress("warning", warning)


def columns(rows: list[list[str]]) -> None:
    """A table whose cells are never cut or folded, so that ids and paths can be copied."""
    cells = [[text.one_line(cell) for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip(), flush=True)


def finish(result: object, status: int) -> NoReturn:
    """Print one line of JSON and exit, without waiting for the libraries to unload."""
    with suppress(BrokenPipeError):
        # A caller may have left the pipe non-blocking, which would cut a long line short.
        os.set_blocking(1, True)
        sys.stdout.write(json.dumps(result) + "\n")
        sys.stdout.flush()
    os._exit(status)
