"""Make a kind's own command into one that consults, with the options that all of them share."""

from dataclasses import dataclass, fields
from typing import Any, NoReturn

import click

from advisor.doors import options, output
from advisor.doors.cli import showing
from advisor.doors.cli.drawing import terminal
from advisor.engine import failures
from advisor.engine.envelope import Envelope
from advisor.jobs import background, running
from advisor.jobs.request import Request
from advisor.kinds import registry
from advisor.kinds.inputs import Inputs
from advisor.kinds.options import Invocation
from advisor.roots import parents
from advisor.system import signals

_background = click.option(
    "--background", is_flag=True, help="Return an id at once; fetch it with `result`."
)


@dataclass(frozen=True, kw_only=True)
class SharedOptions:
    tier: str | None = None
    preset: str | None = None
    background: bool
    dry_run: bool
    format_name: str | None
    as_json: bool


def command_for(kind_name: str) -> click.Command:
    kind = registry.get(kind_name)
    assert kind.command, "the registry names its command"
    parse = kind.command.callback
    assert parse

    def consult(**given: Any) -> None:
        names = [one.name for one in fields(SharedOptions) if one.name in given]
        shared = SharedOptions(**{name: given.pop(name) for name in names})
        inputs = Inputs()
        _consult(kind_name, parse(inputs, **given), inputs, shared)

    command = click.Command(
        kind.command.name,
        callback=consult,
        params=list(kind.command.params),
        help=kind.command.help,
    )
    seat_options = [options.tier, options.preset] if kind.seated else []
    format_option = showing.format_option([*showing.FORMATS, *kind.formats])
    for option in [*seat_options, _background, options.dry_run, format_option, options.as_json]:
        option(command)
    return command


def _consult(kind: str, invocation: Invocation, inputs: Inputs, shared: SharedOptions) -> NoReturn:
    format_name = showing.chosen_format(shared.format_name, shared.as_json)
    if shared.dry_run:
        showing.preview(running.preview(_request(kind, invocation, inputs, shared)), format_name)
    if shared.background and invocation.conclude:
        raise click.UsageError("An option that acts on the result cannot go with --background.")
    try:
        request = _request(kind, invocation, inputs, shared)
    except Exception as error:
        envelope = Envelope.refusal(failures.describe(error), kind)
    else:
        envelope = background.start(request) if shared.background else attend(request)
    showing.result(envelope, format_name, _conclude(invocation, envelope))


def attend(request: Request) -> Envelope:
    """Run it here, with its progress on stderr."""
    stop = signals.defer()
    with terminal.progress() as progress:
        return running.run(request, progress, stop)


def _request(kind: str, invocation: Invocation, inputs: Inputs, shared: SharedOptions) -> Request:
    return Request(
        kind=kind,
        arguments=invocation.arguments,
        folder=str(inputs.workspace.folder),
        seat=inputs.workspace.settings.picked(shared.tier, shared.preset),
        parent=parents.declared(),
    )


def _conclude(invocation: Invocation, envelope: Envelope) -> int:
    try:
        return invocation.conclude(envelope) if invocation.conclude else 0
    except OSError as error:
        # The answer has been paid for, so it is still shown.
        output.complain(failures.describe(error))
        return 1
