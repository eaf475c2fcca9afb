"""Show a result in the format that was asked for."""

import json
from collections.abc import Callable, Iterable, Sequence
from typing import NoReturn

import click

from advisor.core.errors import AdvisorError, nearest
from advisor.core.text import printable
from advisor.doors import output
from advisor.doors.cli import pages
from advisor.doors.cli.drawing import markdown, terminal, text
from advisor.engine.envelope import Envelope
from advisor.engine.preview import Preview
from advisor.jobs import results
from advisor.kinds import registry
from advisor.kinds.blocks import Block, Note
from advisor.kinds.options import F
from advisor.system import launcher

FORMATS = ("text", "json", "markdown")


def format_option(choices: Sequence[str]) -> Callable[[F], F]:
    return click.option(
        "--format", "format_name", type=click.Choice(choices), help="How to print the result."
    )


def chosen_format(format_name: str | None, as_json: bool) -> str:
    if as_json and format_name not in (None, "json"):
        raise click.UsageError(f"--json and --format {format_name} exclude each other.")
    return "json" if as_json else format_name or "text"


def result(envelope: Envelope, format_name: str, status: int = 0) -> NoReturn:
    """`status` is the exit status of a completed one."""
    if envelope.error and format_name != "json":
        output.complain(envelope.error)
    output.deliver(envelope, _printed(envelope, format_name), status)


def preview(planned: Preview, format_name: str) -> NoReturn:
    """Printed as it is, but for characters that could drive the terminal."""
    if format_name == "json":
        output.finish(output.json_line(planned.to_json()))
    lines = []
    for request in planned.requests:
        seat = request.selection
        title = f"To {seat.model} on {seat.backend}, {seat.effort} effort {request.label}"
        lines += [f"== {title.strip()}", "-- Instructions", request.instructions]
        lines += ["-- Schema", json.dumps(request.schema)]
        for prompt in request.prompts:
            lines += ["-- Message", prompt]
    notes = [*pages.exhibit_notes(planned.exhibits), *map(Note, planned.warnings)]
    notes.append(Note("Dry run: nothing was sent."))
    output.finish(printable("".join(f"{line}\n" for line in lines)) + _drawn(notes))


def _printed(envelope: Envelope, format_name: str) -> str:
    if format_name == "json":
        return envelope.to_line() + "\n"
    if envelope.error:
        return ""
    if envelope.status == "running":
        identifier = envelope.consultation_id
        fetch = f"{launcher.command()} result {identifier} --wait 60"
        return f"{identifier}\nRunning. Fetch it with: {fetch}\n"
    if format_name == "text":
        return _drawn(pages.result(envelope))
    if format_name == "markdown":
        return markdown.draw(pages.story(results.story(envelope)))
    formats = registry.get(str(envelope.kind)).formats
    if format_name not in formats:
        message = f"A result of the kind `{envelope.kind}` has no format `{format_name}`."
        raise AdvisorError("usage", message, nearest(format_name, [*FORMATS, *formats]))
    return formats[format_name](envelope)


def _drawn(blocks: Iterable[Block]) -> str:
    return terminal.draw(blocks) if terminal.is_watched() else text.draw(blocks)
