"""What every door hands over, and the checks that every plan goes through."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from advisor import backends
from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import INPUT_LIMIT, Parent, Seat
from advisor.engine import envelope
from advisor.engine.plan import Group, Plan, Script
from advisor.exhibits import secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.workspace import Workspace
from advisor.system.config import Settings


class Request(NamedTuple):
    """A caller can only switch `continuity` off; the owner switches it on."""

    workspace: Workspace
    seat: Seat
    parent: Parent | None = None
    attach: Sequence[str] = ()
    diff: str | None = None
    continuity: bool = True

    def exhibits(self) -> list[Exhibit]:
        self.workspace.admit()
        if not self.attach and self.diff is None:
            return []
        from advisor.exhibits import gather

        return gather.whole(self.workspace, self.attach, self.diff)

    def plan(
        self, name: str, work: Script | Group, question: str, exhibits: Sequence[Exhibit]
    ) -> Plan:
        """Every plan is made here, so no door can pass by these checks."""
        self.workspace.admit()
        check_seat(self.seat, self.workspace.settings)
        if isinstance(work, Script) and text.size(work.prompt) > INPUT_LIMIT:
            raise text.too_large("The text with its exhibits", INPUT_LIMIT)
        identifier = envelope.new_id()
        return Plan(
            identifier, name, self.seat, self.workspace, self.parent, work, question, exhibits
        )


def here(settings: Settings) -> Workspace:
    try:
        return Workspace.around(Path(os.getcwd()), settings)
    except FileNotFoundError:
        raise AdvisorError("usage", "The current folder is gone.", "Change to another.") from None


def check_seat(seat: Seat, settings: Settings) -> None:
    if problem := backends.get(seat.backend).seat_problem(seat):
        message = f"{settings.path}: in `{seat.name}`, {problem}."
        raise AdvisorError("config_invalid", message, "Change it with `advisor-models set`.")


def words(written: str, what: str) -> str:
    """Text that the caller wrote, which is sent unchanged or not at all."""
    if len(written) > INPUT_LIMIT or text.size(written) > INPUT_LIMIT:
        raise text.too_large(what, INPUT_LIMIT)
    checked = text.decode(written.encode(errors="surrogatepass"), what, "packet_invalid")
    return secrets.screen_caller_text(checked, what)[0]


def question(written: str, what: str) -> str:
    if not written.strip():
        raise AdvisorError("usage", f"{what} is empty.", "Say what you want to know.")
    return words(written, what)
