"""The one place where a command's error becomes output and an exit status."""

import atexit
import gc
import sys
from collections.abc import Callable
from typing import NoReturn

import click

from advisor.core.errors import AdvisorError, cancelled
from advisor.doors import output
from advisor.engine import failures
from advisor.engine.envelope import Envelope, Failure
from advisor.system import leases, signals

HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


def run(
    command: click.Command, program: str, error_as_json: Callable[[Failure], object] | None
) -> NoReturn:
    """An error goes to stderr for a person, unless `error_as_json` gives a line for a program."""
    # Otherwise Python spends a tenth of a consultation's own time on sweeping up as it exits.
    atexit.register(gc.freeze)
    try:
        leases.require_posix()
        signals.interrupt()
        sys.exit(command.main(prog_name=program, standalone_mode=False))
    except click.ClickException as error:
        if not error_as_json:
            error.show()
            sys.exit(error.exit_code)
        failure = failures.describe(AdvisorError("usage", error.format_message(), "See --help."))
    except click.Abort:
        failure = failures.describe(cancelled())
    except (Exception, KeyboardInterrupt) as error:
        failure = failures.describe(error)
    if error_as_json:
        output.finish(output.json_line(error_as_json(failure)), failure.exit_status)
    output.complain(failure)
    sys.exit(failure.exit_status)


def as_envelope(kind: str | None) -> Callable[[Failure], object]:
    return lambda failure: Envelope.refusal(failure, kind).to_json()
