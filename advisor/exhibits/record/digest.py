"""A history, reduced to the entries that could be sent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from advisor.exhibits.record import disclosure, habits, shell
from advisor.exhibits.record.disclosure import Shown
from advisor.exhibits.workspace import Workspace
from advisor.roots.events import Command, Edit, Event, History, Request

# There is hardly room for more than these, so no more are checked.
_MOST_COMMANDS = 100
_MOST_FAILURES = 20
_MOST_OUTPUT = 600_000
# Among this many of the latest, work is told from looking around.
_MOST_SORTED = 400
# Enough of a command to tell what it runs.
_OPENING = 2000


@dataclass(frozen=True)
class Edited:
    """A run of edits. `unnamed` counts the files whose names are not sent."""

    names: tuple[str, ...]
    unnamed: int = 0


@dataclass(frozen=True)
class Ran:
    """`shown` is None if there can be no room for it. It `stands` if it was never run again."""

    shown: Shown | None
    failed: bool
    stands: bool
    is_lookup: bool


Entry = Request | Ran | Edited


def entries(history: History, workspace: Workspace) -> list[Entry]:
    events = list(_belonging(history.events))
    commands = {at: event for at, event in enumerate(events) if isinstance(event, Command)}
    return list(_in_order(events, _weighed(commands, workspace), workspace))


def _belonging(events: Sequence[Event]) -> Iterator[Event]:
    for event in events:
        if isinstance(event, Command) and _consults(event.text):
            yield from _before_consulting(event)
        elif isinstance(event, Request | Command | Edit):
            yield event


def _before_consulting(command: Command) -> Iterator[Command]:
    """In `pytest && advisor review`, the exit status may be that of the tests."""
    before = "&&".join(takewhile(lambda part: not _consults(part), command.text.split("&&")))
    if before != command.text and not habits.is_lookup(shell.parse(before)):
        yield replace(command, text=f"{before}&& advisor …", output="")


def _weighed(commands: dict[int, Command], workspace: Workspace) -> dict[int, Ran]:
    finished = {at: one for at, one in commands.items() if one.outcome in ("passed", "failed")}
    last_runs = set({_identity(one): at for at, one in finished.items()}.values())
    latest = list(reversed(commands))
    failures = [at for at in latest if at in last_runs and commands[at].outcome == "failed"]
    lookups = {at for at in {*failures, *latest[:_MOST_SORTED]} if _is_lookup(commands[at])}
    serious = [at for at in failures if at not in lookups]
    work = [at for at in latest[:_MOST_SORTED] if at not in lookups]
    chosen = _affordable(commands, [*latest[:3], *serious[:_MOST_FAILURES], *work, *latest])
    checked = disclosure.commands([commands[at] for at in chosen], workspace)
    shown = dict(zip(chosen, checked, strict=True))
    return {
        at: Ran(
            shown=shown.get(at),
            failed=command.outcome == "failed",
            stands=at in last_runs,
            is_lookup=at in lookups,
        )
        for at, command in commands.items()
    }


def _in_order(
    events: Sequence[Event], ran: dict[int, Ran], workspace: Workspace
) -> Iterator[Entry]:
    paths = [event.path for event in events if isinstance(event, Edit)]
    names = disclosure.edited_names(paths, workspace)
    run: dict[str, str | None] = {}
    for at, event in enumerate(events):
        if isinstance(event, Edit):
            run[event.path] = names[event.path]
            continue
        if run:
            yield _edited(run)
            run = {}
        yield event if isinstance(event, Request) else ran[at]
    if run:
        yield _edited(run)


def _edited(names: dict[str, str | None]) -> Edited:
    named = tuple(name for name in names.values() if name)
    return Edited(named, unnamed=len(names) - len(named))


def _consults(command: str) -> bool:
    """Such a command holds the root's own account, and its output our advice."""
    return "advisor" in command and any(map(habits.consults, shell.parse(command).steps))


def _is_lookup(command: Command) -> bool:
    return habits.is_lookup(shell.parse(command.text[:_OPENING]))


def _identity(command: Command) -> tuple[str, str]:
    return command.folder, " ".join(command.text.split())


def _affordable(commands: dict[int, Command], best_first: list[int]) -> list[int]:
    chosen, size = [], 0
    for at in list(dict.fromkeys(best_first))[:_MOST_COMMANDS]:
        if size > _MOST_OUTPUT:
            break
        chosen.append(at)
        size += len(commands[at].text) + len(commands[at].output)
    return chosen
