"""What `run-advisor` and the `advisor` commands share: options, input and usage errors."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, TypeVar

import click

from advisor.core import text
from advisor.core.errors import AdvisorError, as_advisor_error, cancelled
from advisor.core.records import TIERS
from advisor.exhibits.workspace import Workspace
from advisor.roots import parents as parent
from advisor.system import config, inputs
from advisor.system.config import Settings
from advisor.workflows.request import Request, here

F = TypeVar("F", bound=Callable[..., Any])
HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 100}


def single(name: str, metavar: str, about: str, common: Sequence[str] = ()) -> Callable[[F], F]:
    """An option that refuses a second value, where click would let the last one win."""

    def once(_context: click.Context, _option: click.Parameter, values: tuple[str, ...]) -> Any:
        if len(set(values)) > 1:
            raise click.BadParameter("it can be given only once.")
        return values[0] if values else None

    def complete(_context: click.Context, _option: click.Parameter, typed: str) -> list[str]:
        return [value for value in common if value.startswith(typed)]

    return click.option(
        name, metavar=metavar, help=about, multiple=True, callback=once, shell_complete=complete
    )


tier = single("--tier", "TIER", "standard (the default) or specialist.", TIERS)
preset = single("--preset", "NAME", "A preset from advisor.toml.")
diff = single(
    "--diff",
    "SCOPE",
    "Send a diff: worktree, staged, a commit, A..B or A...B.",
    ("worktree", "staged"),
)
attach = click.option(
    "--attach",
    metavar="PATH[:A-B]",
    type=click.Path(readable=False),
    multiple=True,
    help="Send a file, a line range or a folder.",
)
dry_run = click.option("--dry-run", is_flag=True, help="Show what would be sent; send nothing.")
no_continuity = click.option(
    "--no-continuity", is_flag=True, help="Leave out the digest of earlier consultations."
)
sessions_dir = click.option(
    "--sessions-dir",
    metavar="DIR",
    type=click.Path(path_type=Path),
    help="Where the host keeps its transcripts.",
)


def request(given: dict[str, Any]) -> Request:
    """Turn the shared options into a request."""
    settings = config.load()
    return Request(
        here(settings),
        settings.select(given.get("tier"), given.get("preset"), given.get("role")),
        parent.declared(given.get("parent_thread"), given.get("sessions_dir")),
        given["attach"],
        given["diff"],
        continuity=not given.get("no_continuity"),
    )


def named_file(file: str, what: str, workspace: Workspace) -> bytes:
    """It may lie anywhere, but for a denied folder."""
    workspace.admit_text_from(Path(os.path.realpath(file)))
    return inputs.read_file(file, what)


def document(file: str | None, what: str, workspace: Workspace) -> str:
    """The text of FILE or, without one, of stdin."""
    if file not in (None, "-"):
        data = named_file(str(file), what, workspace)
    elif inputs.has_stdin():
        data = inputs.read_stdin(what, workspace.settings.deadline_seconds)
    else:
        raise AdvisorError(
            "usage",
            f"{what} is expected on stdin, and nothing is piped in.",
            "Redirect a file into it, as with `< examples/decision.md`. See --help.",
        )
    return text.decode(data, what, "packet_invalid")


def context(patient: bool, settings: Settings) -> str:
    """It is optional, so a pipe that was merely left open must not be waited on for long.

    Like an exhibit, it is material and not the caller's words: stray bytes are replaced.
    """
    what, data = "The context", b""
    if inputs.has_stdin():
        data = inputs.read_stdin(what, settings.deadline_seconds, None if patient else 5)
    if b"\0" in data:
        raise AdvisorError("usage", f"{what} is not UTF-8 text.", "Send text, saved as UTF-8.")
    return data.decode("utf-8-sig", errors="replace")


def named(error: BaseException) -> AdvisorError:
    if isinstance(error, click.ClickException):
        return AdvisorError("usage", error.format_message(), "See --help.")
    return cancelled() if isinstance(error, click.Abort) else as_advisor_error(error)
