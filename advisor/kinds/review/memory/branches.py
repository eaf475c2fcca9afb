"""Whose findings a review shares."""

from advisor.exhibits.revision import Revision
from advisor.exhibits.scopes import INDEX
from advisor.store.findings import Branch

_HEADS = "refs/heads/"


def checked_out(revision: Revision) -> Branch:
    """Its name is empty outside git, and where HEAD is detached."""
    repository = revision.repository
    name = repository.answer("symbolic-ref", "-q", "HEAD") if repository else ""
    return Branch(revision.workspace.root, name.removeprefix(_HEADS))


def under_review(revision: Revision) -> Branch:
    """The branch that is checked out, unless the commit under review is not on it."""
    repository, tip = revision.repository, revision.tip
    if not repository or tip is None or tip == INDEX:
        return checked_out(revision)
    is_commit = repository.answer("cat-file", "-t", tip) == "commit"
    if not is_commit or repository.answer("merge-base", tip, "HEAD") == tip:
        return checked_out(revision)
    names = repository.answer("for-each-ref", "--format=%(refname)", f"--points-at={tip}")
    name = next(iter(names.splitlines()), tip)
    return Branch(revision.workspace.root, name.removeprefix(_HEADS))
