"""Collect what a caller asked to send."""

from collections.abc import Iterator, Sequence

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import INPUT_LIMIT
from advisor.exhibits import diffs, exhibit, files
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.workspace import Workspace


def gather(
    workspace: Workspace, attach: Sequence[str], diff: str | None, limit: int
) -> Iterator[Exhibit]:
    """What does not fit in `limit` bytes comes back as omitted."""
    room = files.Room(limit)
    if diff is not None:
        changes = diffs.gather(workspace, diff, room)
        if (first := next(changes, None)) is None:
            raise AdvisorError(
                "usage",
                f"The diff {exhibit.quoted(diff)} is empty.",
                "Name a scope that has changes, or name files.",
                "empty_diff",
            )
        yield first
        yield from changes
    for spec in dict.fromkeys(attach):
        yield from files.attach(workspace, spec, room)


def whole(workspace: Workspace, attach: Sequence[str], diff: str | None) -> list[Exhibit]:
    """For one request: everything fits, or nothing is sent."""
    found = []
    for made in gather(workspace, attach, diff, INPUT_LIMIT):
        if made.omitted == exhibit.TOO_LARGE:
            raise text.too_large(
                f"With {exhibit.quoted(made.path)}, the input",
                INPUT_LIMIT,
                "Attach line ranges (PATH:A-B), or use `review`, which splits a large change.",
            )
        found.append(made)
    return found
