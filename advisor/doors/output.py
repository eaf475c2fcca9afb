"""Plain output, for programs and logs."""

import json
import os
import sys
from contextlib import suppress
from typing import NoReturn

from advisor.core import text


def progress(who: str, what: str) -> None:
    """A reader of stderr that has gone away must not cost the caller an answer."""
    line = text.one_line(f"advisor: {who}: {what}" if who else f"advisor: {what}")
    with suppress(OSError):
        os.write(2, f"{line}\n".encode())


def finish(result: object, status: int) -> NoReturn:
    """Print one line of JSON and exit, without the 20 ms that unloading the libraries takes."""
    with suppress(BrokenPipeError):
        sys.stdout.write(json.dumps(result) + "\n")
        sys.stdout.flush()
    os._exit(status)
