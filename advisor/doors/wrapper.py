"""`run-advisor`: a packet on stdin, one line of JSON on stdout."""

import sys
from typing import Any

import click

from advisor import __version__
from advisor.doors import options, output
from advisor.engine import consult, envelope
from advisor.system import config, signals
from advisor.workflows import decision


@click.command("run-advisor", context_settings=options.HELP)
@options.tier
@options.single("--role", "ROLE", f"A fixed seat: {', '.join(config.ROLES)}.")
@options.preset
@options.attach
@options.diff
@options.single("--parent-thread", "ID", "The thread that asks, if not the environment's.")
@options.sessions_dir
@options.dry_run
@options.no_continuity
@click.version_option(__version__, prog_name="run-advisor")
def command(**given: Any) -> None:
    """Send the packet on stdin to an advisor that holds no tool, and print the envelope.

    Exit status: 0 completed, 1 unavailable, 2 usage, 130 cancelled.

    \b
    Example:
      run-advisor --tier standard < examples/decision.md
    """
    request = options.request(given)
    plan = decision.plan(request, options.document(None, "The packet", request.workspace))
    stop = signals.defer()
    if given["dry_run"]:
        output.finish(consult.dry_run(plan), 0)
    report = consult.consult(plan, output.progress, stop)
    output.warn(report.get("warnings", ()))
    output.finish(report, envelope.exit_status(report))


def main() -> None:
    signals.interrupt()
    try:
        sys.exit(command.main(prog_name="run-advisor", standalone_mode=False))
    except (Exception, KeyboardInterrupt) as error:
        signals.defer()
        report = envelope.refusal(options.named(error), "decision")
    output.finish(report, envelope.exit_status(report))


if __name__ == "__main__":
    main()
