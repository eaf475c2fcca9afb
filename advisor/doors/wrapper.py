"""`run-advisor`: a packet on stdin, one line of JSON on stdout."""

import sys
from pathlib import Path

import click

from advisor import __version__
from advisor.core.records import Json
from advisor.doors import ending, options, output
from advisor.jobs import running
from advisor.jobs.request import Request
from advisor.kinds import options as kind_options
from advisor.kinds.inputs import Inputs
from advisor.roots import parents
from advisor.system import config, signals


@click.command("run-advisor", context_settings=ending.HELP)
@options.tier
@kind_options.single("--role", "ROLE", f"A fixed seat: {', '.join(config.ROLES)}.")
@options.preset
@click.option("--done", is_flag=True, help="Stdin is a claim that the work is done. Judge it.")
@kind_options.base
@kind_options.record
@kind_options.attach
@kind_options.diff
@kind_options.single("--parent-thread", "ID", "The thread that asks, if not the environment's.")
@options.sessions_dir
@options.dry_run
@kind_options.no_continuity
@click.version_option(__version__, prog_name="run-advisor")
def command(
    tier: str | None,
    role: str | None,
    preset: str | None,
    done: bool,
    base: str | None,
    record: bool,
    attach: tuple[str, ...],
    diff: str | None,
    parent_thread: str | None,
    sessions_dir: Path | None,
    dry_run: bool,
    no_continuity: bool,
) -> None:
    """Send the packet on stdin to an advisor that holds no tool, and print the envelope.

    Exit status: 0 completed, 1 unavailable, 2 usage, 130 cancelled.

    \b
    Example:
      run-advisor --tier standard < examples/decision.md
    """
    if base is not None and not done:
        raise click.UsageError("--base goes with --done. To send a diff with a packet, use --diff.")
    inputs = Inputs()
    seat = inputs.workspace.settings.select(tier, preset, role)
    parent = parents.declared(parent_thread, sessions_dir)
    arguments: Json = {"attach": attach, "diff": diff}
    if done:
        arguments |= {"claim": inputs.document(None, "The claim"), "base": base}
    else:
        packet = inputs.document(None, "The packet")
        arguments |= {"packet": packet, "record": record, "continuity": not no_continuity}
    request = Request(
        kind="completion" if done else "decision",
        arguments=arguments,
        folder=str(inputs.workspace.folder),
        seat=seat,
        parent=parent,
    )
    if dry_run:
        output.finish(output.json_line(running.preview(request).to_json()))
    envelope = running.run(request, output.progress, stop=signals.defer())
    output.deliver(envelope, envelope.to_line() + "\n")


def main() -> None:
    kind = "completion" if "--done" in sys.argv else "decision"
    ending.run(command, "run-advisor", ending.as_envelope(kind))


if __name__ == "__main__":
    main()
