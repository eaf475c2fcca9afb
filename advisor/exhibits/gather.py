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
from advisor.exhibits.subject.selection import Selection
from advisor.exhibits.workspace import Workspace

EMPTY = "empty_diff"


def whole(
    workspace: Workspace,
    attach: Sequence[str],
    diff: str | None,
    exclude: Sequence[str] = (),
    base: str | None = None,
) -> list[Exhibit]:
    """For one request: everything fits, or nothing is sent.

    What git kept out in `base`, or in the base of `diff`, is kept out of what is attached.
    """
    found = []
    for made in _gathered(workspace, attach, diff, exclude, base):
        if made.omitted == exhibit.TOO_LARGE:
            raise text.too_large(
                f"With {exhibit.quoted(made.path)}, the input",
                INPUT_LIMIT,
                "Attach line ranges (PATH:A-B), or use `review`, which splits a large change.",
            )
        found.append(made)
    return found


def _gathered(
    workspace: Workspace,
    attach: Sequence[str],
    diff: str | None,
    exclude: Sequence[str],
    base: str | None,
) -> Iterator[Exhibit]:
    room = Room(INPUT_LIMIT)
    if diff is not None:
        scope = scopes.resolve(workspace, diff)
        base = scope.base
        change = subject.of_change(workspace, scope, exclude=exclude, limit=INPUT_LIMIT)
        if not change.exhibits:
            message = f"The diff {exhibit.quoted(diff)} is empty."
            raise AdvisorError("usage", message, "Name a scope with changes, or files.", EMPTY)
        yield from (room.fit(replace(one, role="context")) for one in change.exhibits)
    if attach:
        revision = Revision(workspace, base=base)
        kept_back = Selection(workspace, exclude=exclude).kept_back
        for spec in dict.fromkeys(attach):
            yield from attachments.attach(revision, spec, room, kept_back)
