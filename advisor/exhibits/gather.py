"""Collect the files and the diff that a caller asked to send as context."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import INPUT_LIMIT
from advisor.exhibits import attachments, exhibit, scopes, subject
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.files import Room
from advisor.exhibits.revision import Revision
from advisor.exhibits.workspace import Workspace

EMPTY = "empty_diff"


def gather(
    workspace: Workspace, attach: Sequence[str], scope: scopes.Scope | None, limit: int
) -> Iterator[Exhibit]:
    """What does not fit in `limit` bytes comes back as omitted."""
    room = Room(limit)
    if scope:
        change = subject.of_change(workspace, scope, limit=limit)
        if not change.exhibits:
            message = f"The diff {exhibit.quoted(scope.name)} is empty."
            raise AdvisorError("usage", message, "Name a scope with changes, or files.", EMPTY)
        yield from (room.fit(replace(one, role="context")) for one in change.exhibits)
    if attach:
        revision = Revision(workspace)
        for spec in dict.fromkeys(attach):
            yield from attachments.attach(revision, spec, room)


def whole(workspace: Workspace, attach: Sequence[str], diff: str | None) -> list[Exhibit]:
    """For one request: everything fits, or nothing is sent."""
    scope = None if diff is None else scopes.resolve(workspace, diff)
    found = []
    for made in gather(workspace, attach, scope, INPUT_LIMIT):
        if made.omitted == exhibit.TOO_LARGE:
            raise text.too_large(
                f"With {exhibit.quoted(made.path)}, the input",
                INPUT_LIMIT,
                "Attach line ranges (PATH:A-B), or use `review`, which splits a large change.",
            )
        found.append(made)
    return found
