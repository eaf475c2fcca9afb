"""Collect what a caller asked to send."""

from collections.abc import Iterator, Sequence

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import INPUT_LIMIT
from advisor.exhibits import diffs, exhibit, files, scopes
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.workspace import Workspace

EMPTY = "empty_diff"


def gather(
    workspace: Workspace, attach: Sequence[str], scope: scopes.Scope | None, limit: int
) -> Iterator[Exhibit]:
    """What does not fit in `limit` bytes comes back as omitted."""
    room = files.Room(limit)
    if scope:
        changes = diffs.gather(workspace, scope, room)
        if (first := next(changes, None)) is None:
            message = f"The diff {exhibit.quoted(scope.name)} is empty."
            raise AdvisorError("usage", message, "Name a scope with changes, or files.", EMPTY)
        yield first
        yield from changes
    for spec in dict.fromkeys(attach):
        yield from files.attach(workspace, spec, room)


def whole(workspace: Workspace, attach: Sequence[str], diff: str | None) -> list[Exhibit]:
    """For one request: everything fits, or nothing is sent."""
    found, scope = [], None if diff is None else scopes.resolve(workspace, diff)
    for made in gather(workspace, attach, scope, INPUT_LIMIT):
        if made.omitted == exhibit.TOO_LARGE:
            raise text.too_large(
                f"With {exhibit.quoted(made.path)}, the input",
                INPUT_LIMIT,
                "Attach line ranges (PATH:A-B), or use `review`, which splits a large change.",
            )
        found.append(made)
    return found
