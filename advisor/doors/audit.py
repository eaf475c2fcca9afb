"""`inspect-agent-runtime.sh`: prove a finished thread again, from its transcript alone."""

import sys
from pathlib import Path

import click

from advisor import backends, hosts
from advisor.core.errors import AdvisorError
from advisor.core.records import HOSTS, Seat
from advisor.doors import options, output
from advisor.engine import envelope, inspection
from advisor.hosts import traces


@click.command("inspect-agent-runtime.sh", context_settings=options.HELP)
@click.argument("thread_id")
@click.option("--expected-model", required=True, metavar="MODEL")
@click.option("--expected-effort", required=True, metavar="EFFORT")
@click.option("--expected-parent", metavar="ID", help="A thread that this one must not be.")
@options.sessions_dir
def command(
    thread_id: str,
    expected_model: str,
    expected_effort: str,
    expected_parent: str | None,
    sessions_dir: Path | None,
) -> None:
    """Inspect an advisor's transcript. Prints one line of JSON, and exits 0 only if it holds.

    \b
    Example:
      inspect-agent-runtime.sh THREAD_ID --expected-model gpt-6.1-terra --expected-effort high
    """
    if not traces.is_thread_id(thread_id):
        raise AdvisorError("usage", "That is not a thread id.", "Use runtime.thread_id.")
    known = [host for host in HOSTS if hosts.get(host).transcripts(thread_id, sessions_dir)]
    backend = backends.get((known or HOSTS)[0])
    evidence = backend.recall(thread_id, sessions_dir)
    seat = Seat("", "", expected_model, expected_effort.lower())
    inspection.inspect(evidence, inspection.Expected(seat, [expected_parent]), backend)
    runtime = inspection.runtime(evidence, backend, expected_parent)
    output.finish({"status": "verified", "runtime": runtime, "error": None}, 0)


def main() -> None:
    try:
        sys.exit(command.main(prog_name=command.name, standalone_mode=False))
    except Exception as error:
        problem = envelope.describe(options.named(error))
    status = 2 if problem["code"] == "usage" else 1
    output.finish({"status": "unverified", "runtime": None, "error": problem}, status)


if __name__ == "__main__":
    main()
