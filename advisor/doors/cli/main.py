"""`advisor`."""

import click

from advisor import __version__
from advisor.doors.cli.base import Commands

_MODULES = {
    "consulting": ("consult", "ask", "review", "panel", "debate", "follow-up"),
    "jobs": ("result", "cancel", "history"),
    "plugin": ("install", "update", "uninstall", "gate", "mcp"),
    "health": ("doctor", "selftest"),
    "models": ("models",),
}


@click.group(cls=Commands, lazy={name: m for m, names in _MODULES.items() for name in names})
@click.version_option(__version__, prog_name="advisor")
def advisor() -> None:
    """A second opinion from a model that holds no tool, with proof of what ran.

    Exit status: 0 completed, 1 unavailable, 2 usage, 130 cancelled.

    \b
    Example:
      advisor consult examples/decision.md
    """
