"""A turn's change, as the subject of a review."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from advisor.exhibits import exhibit, subject
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.files import Omitted
from advisor.exhibits.scopes import WORKTREE, Scope
from advisor.exhibits.subject import Subject
from advisor.exhibits.subject.extent import TURN
from advisor.exhibits.workspace import Workspace
from advisor.system import git
from advisor.turns import state, versions
from advisor.turns.authorship import Authorship
from advisor.turns.notes import Note, Notes
from advisor.turns.scratch import Scratch
from advisor.turns.sides import Sides
from advisor.turns.state import State
from advisor.turns.work import Comparison, Work

_LARGEST_SCREENED_FILE = 1 << 20


@dataclass(frozen=True)
class Change:
    """`by_others` are the files that changed during the turn, but not by its agent's doing."""

    subject: Subject
    by_others: list[str]


def of_turn(
    *,
    workspace: Workspace,
    notes: Notes,
    note: Note,
    end: State,
    authorship: Authorship,
    folder: Path,
) -> Change:
    """The subject reads from the empty `folder`, which must last as long as it is used."""
    prefixes = [prefix for prefix in end if not prefix or _has_moved(note.start, end, prefix)]
    scratch = Scratch(folder, [git.Repository(str(workspace.root / name)) for name in prefixes])
    work = Work()
    for prefix in prefixes:
        sides = Sides(
            workspace=workspace,
            prefix=prefix,
            notes=notes,
            note=note,
            end=end[prefix],
            scratch=scratch,
        )
        work.include(Comparison(sides, scratch).work(), prefix)
    by_others = [
        path
        for path in (*work.changed, *work.left_out)
        if authorship.is_someone_elses(str(workspace.root / path))
    ]
    work.disown(by_others)
    for nested in _nested_repositories(end):
        if authorship.edited_below(f"{workspace.root}/{nested}"):
            work.left_out[nested] = exhibit.NESTED_WORK

    heads = {prefix: head for prefix in prefixes if (head := end[prefix].head)}
    before = {path: pair.before for path, pair in work.changed.items()}
    after = {path: pair.after for path, pair in work.changed.items()}
    scope = Scope(
        name=WORKTREE if note.assumed else TURN,
        base=scratch.tree(heads, work.unchanged | before),
        tip=scratch.tree(heads, work.unchanged | after),
        commits=tuple(reversed(work.commits)),
        objects=(str(scratch.objects),),
        withheld={path.removesuffix("/"): why for path, why in work.left_out.items()},
    )
    found = subject.of_change(workspace, scope)
    exhibits = [_screened(workspace, one, work) for one in found.exhibits]
    # Our own trees are gone when the result is read, and a turn's start is no revision.
    base = note.start[""].head if note.assumed else None
    extent = replace(found.scope, base=base, tip=WORKTREE)
    return Change(replace(found, exhibits=exhibits, scope=extent), by_others)


def _has_moved(start: State, end: State, prefix: str) -> bool:
    before = start.get(prefix) or end[prefix].without_dirt()
    return not state.same_checkout(before, end[prefix])


def _nested_repositories(end: State) -> list[str]:
    return [
        prefix + path
        for prefix, checkout in end.items()
        for path, stamp in checkout.dirty.items()
        if stamp == state.NESTED
    ]


def _screened(workspace: Workspace, listed: Exhibit, work: Work) -> Exhibit:
    """A key file is never sent, but adding one that git would commit is worth a finding."""
    if listed.omitted != exhibit.PRIVATE or listed.path not in work.created:
        return listed
    with suppress(Omitted):
        added = versions.on_disk(workspace, listed.path, _LARGEST_SCREENED_FILE)
        if added and isinstance(added.content, bytes):
            text = added.content.decode(errors="replace")
            return replace(listed, exposed=exhibit.from_text(listed.path, text).exposed)
    return listed
