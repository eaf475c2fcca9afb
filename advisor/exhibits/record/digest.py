"""A history, reduced to the entries that could be sent."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from advisor.exhibits.record import disclosure, habits, shell
from advisor.exhibits.record.disclosure import Shown
from advisor.exhibits.workspace import Workspace
from advisor.roots.events import Command, Edit, Event, History, Request

# There is hardly room for more than these, so no more are checked.
_MOST_COMMANDS = 80
_MOST_FAILURES = 20
_MOST_OUTPUT = 600_000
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
    failed_lookup: bool


Entry = Request | Ran | Edited


def entries(history: History, workspace: Workspace) -> list[Entry]:
    events = [
        event
        for event in history.events
        if isinstance(event, Request | Edit)
        or (isinstance(event, Command) and not _consults(event))
    ]
    commands = {at: event for at, event in enumerate(events) if isinstance(event, Command)}
    finished = {at: one for at, one in commands.items() if one.outcome in ("passed", "failed")}
    last_runs = set({_identity(one): at for at, one in finished.items()}.values())
    failures = [at for at in sorted(last_runs) if commands[at].outcome == "failed"]
    lookups = {at for at in failures if _is_lookup(commands[at])}
    serious = [at for at in failures if at not in lookups]
    chosen = _affordable(commands, serious[-_MOST_FAILURES:], list(commands)[-_MOST_COMMANDS:])
    checked = disclosure.commands([commands[at] for at in chosen], workspace)
    shown = dict(zip(chosen, checked, strict=True))
    ran = {
        at: Ran(
            shown=shown.get(at),
            failed=command.outcome == "failed",
            stands=at in last_runs,
            failed_lookup=at in lookups,
        )
        for at, command in commands.items()
    }
    return list(_in_order(events, ran, workspace))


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


def _consults(command: Command) -> bool:
    """Such a command holds the root's own account, and its output our advice."""
    return "advisor" in command.text and any(map(habits.consults, shell.parse(command.text).steps))


def _is_lookup(command: Command) -> bool:
    return habits.is_lookup(shell.parse(command.text[:_OPENING]))


def _identity(command: Command) -> tuple[str, str]:
    return command.folder, " ".join(command.text.split())


def _affordable(commands: dict[int, Command], failures: list[int], latest: list[int]) -> list[int]:
    """The failures, then the latest commands, until there is enough output to check."""
    chosen, size = [], 0
    for at in dict.fromkeys([*latest[-1:], *failures[::-1], *latest[::-1]]):
        if size > _MOST_OUTPUT:
            break
        chosen.append(at)
        size += len(commands[at].text) + len(commands[at].output)
    return chosen
