"""What commands print, and how they end."""

import json
import os
import sys
from collections.abc import Iterable, Sequence
from typing import NoReturn

from advisor.core import plain, text
from advisor.engine.envelope import Envelope, Failure
from advisor.jobs import results
from advisor.system import launcher, streams


def progress(who: str, what: str) -> None:
    streams.write_stderr(text.one_line(f"advisor: {text.labelled(who, what)}") + "\n")


def complain(failure: Failure, who: str = "") -> None:
    program = os.path.basename(sys.argv[0]).replace("__main__.py", "advisor")
    streams.write_stderr(f"{who or program}: {failure.message} [{failure.code}]\n{failure.hint}\n")


def json_line(value: object) -> str:
    return json.dumps(plain.dump(value)) + "\n"


def columns(rows: Iterable[Sequence[str]]) -> str:
    """A table whose cells are never cut or folded, so that ids and paths can be copied."""
    cells = [[text.one_line(cell) for cell in row] for row in rows]
    widths = [max(len(cell) for cell in column) for column in zip(*cells, strict=True)]
    lines = [
        "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True))
        for row in cells
    ]
    return "".join(line.rstrip() + "\n" for line in lines)


def finish(printed: str, status: int = 0) -> NoReturn:
    if not _print(printed):
        status = status or 1
    sys.exit(status)


def deliver(envelope: Envelope, printed: str, status: int = 0) -> NoReturn:
    """Hand a result over. `status` is that of a completed one."""
    for warning in envelope.warnings:
        progress("warning", warning)
    status = envelope.exit_status or status
    if _print(printed):
        results.taken(envelope)
        sys.exit(status)
    if envelope.status != "unavailable":
        progress("", f"the answer is kept: {launcher.command()} result {envelope.consultation_id}")
    sys.exit(status or 1)


def _print(printed: str) -> bool:
    try:
        if printed:
            streams.write_stdout(printed)
    except OSError as error:
        progress("", f"cannot write to stdout: {error.strerror}")
        return False
    return True
