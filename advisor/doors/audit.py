"""`inspect-agent-runtime.sh`: prove a finished thread again, from its transcript alone."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import click

from advisor import backends
from advisor.core.errors import AdvisorError, no_evidence
from advisor.core.records import BACKENDS, Seat
from advisor.doors import ending, options, output
from advisor.engine import inspection
from advisor.engine.envelope import Failure, Runtime
from advisor.hosts import traces

_PROGRAM = "inspect-agent-runtime.sh"


@dataclass(frozen=True)
class Audit:
    status: Literal["verified", "unverified"]
    runtime: Runtime | None = None
    error: Failure | None = None


@click.command(_PROGRAM, context_settings=ending.HELP)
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
    name = _backend_of(thread_id, sessions_dir)
    backend = backends.get(name)
    evidence = backend.recall(thread_id, sessions_dir)
    seat = Seat(name="expected", backend=name, model=expected_model, effort=expected_effort.lower())
    inspection.inspect(evidence, inspection.Expected(seat, others=[expected_parent]), backend)
    runtime = inspection.runtime(evidence, backend, expected_parent)
    output.finish(output.json_line(Audit("verified", runtime=runtime)))


def _backend_of(thread_id: str, sessions_dir: Path | None) -> str:
    for name in BACKENDS:
        if backends.get(name).has_thread(thread_id, sessions_dir):
            return name
    raise no_evidence("no record of that thread is left")


def main() -> None:
    ending.run(command, _PROGRAM, lambda failure: Audit("unverified", error=failure))


if __name__ == "__main__":
    main()
