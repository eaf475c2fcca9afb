"""`advisor ask`."""

import click

from advisor.kinds import options
from advisor.kinds.ask import caller_schema
from advisor.kinds.ask.run import Arguments
from advisor.kinds.inputs import Inputs
from advisor.kinds.options import Invocation


@click.command("ask")
@click.argument("question")
@click.option("--wait-for-stdin", is_flag=True, help="Wait for a pipe that is slow to begin.")
@click.option("--schema", "schema_file", type=options.PATH, help="Answer in this JSON Schema.")
@options.record
@options.no_continuity
@options.attach
@options.diff
def command(
    inputs: Inputs,
    question: str,
    wait_for_stdin: bool,
    schema_file: str | None,
    record: bool,
    no_continuity: bool,
    attach: tuple[str, ...],
    diff: str | None,
) -> Invocation:
    """Ask a free question. Piped text is sent as its context.

    \b
    Example:
      advisor ask "Is an outbox enough here?" --attach examples/decision.md
    """
    schema = None
    if schema_file is not None:
        schema = caller_schema.parse(inputs.file(schema_file, "The schema"), schema_file)
    arguments = Arguments(
        question=question,
        context=inputs.context(patient=wait_for_stdin),
        schema=schema,
        record=record,
        continuity=not no_continuity,
        attach=list(attach),
        diff=diff,
    )
    return Invocation(arguments)
