"""A person's word that a finding is wrong, or does not matter."""

from dataclasses import replace
from sqlite3 import Connection

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.exhibits import secrets
from advisor.exhibits.revision import Revision
from advisor.exhibits.workspace import Workspace
from advisor.kinds.review.memory import branches
from advisor.roots import parents
from advisor.store import answers, database, findings
from advisor.store.findings import Branch, Remembered

_LONGEST_REASON = 1000
_SHORTEST_ID = 4


def dismiss(workspace: Workspace, given_id: str, reason: str) -> Remembered:
    _require_a_person()
    reason = text.one_line(reason)
    if not reason or len(reason) > _LONGEST_REASON:
        message = f"A dismissal needs a reason, of at most {_LONGEST_REASON:,} characters."
        raise AdvisorError("usage", message, "Say why the finding is wrong: the advisor is told.")
    screened, _ = secrets.screen_caller_text(reason, "The reason")
    keep_text = workspace.settings.keep_text
    with database.transaction() as db:
        branch, found = _find(db, workspace, given_id)
        found = replace(found, is_dismissed=True, reason=None if keep_text is False else screened)
        findings.mark(db, branch, found, answers.expiry(keep_text))
    return found


def undo(workspace: Workspace, given_id: str) -> Remembered:
    _require_a_person()
    with database.transaction() as db:
        branch, found = _find(db, workspace, given_id)
        if not found.is_dismissed:
            message = f"The finding {found.id} is not dismissed."
            raise AdvisorError("usage", message, "`advisor dismiss --list` shows those that are.")
        found = replace(found, is_dismissed=False, reason=None)
        findings.mark(db, branch, found, answers.expiry(workspace.settings.keep_text))
    return found


def on_this_branch(workspace: Workspace) -> list[Remembered]:
    branch = branches.checked_out(Revision(workspace))
    with database.transaction() as db:
        return findings.on(db, branch)


def _require_a_person() -> None:
    if variable := parents.sign_of_an_agent():
        raise AdvisorError(
            "usage",
            f"Only a person can dismiss a finding. This is an agent's shell: {variable} is set.",
            "Give the user the finding's id and your reason, to run this in their own terminal.",
            "agent_shell",
        )


def _find(db: Connection, workspace: Workspace, given_id: str) -> tuple[Branch, Remembered]:
    """On the branch that is checked out or, failing that, the last that was reviewed and has it."""
    start = given_id.strip().lower()
    here = branches.checked_out(Revision(workspace))
    for branch in [here, *findings.branches(db, workspace.root)]:
        found = [one for one in findings.on(db, branch) if one.id.startswith(start)]
        if len(found) == 1 and len(start) >= _SHORTEST_ID:
            return branch, found[0]
        if found:
            message = f"{start!r} is too little of an id to say which finding is meant."
            raise AdvisorError("usage", message, "Give the whole id.")
    raise AdvisorError(
        "not_found",
        f"No open or dismissed finding of this project has the id {given_id[:60]!r}.",
        "Run this inside the project that was reviewed. `advisor dismiss --list` shows the ids.",
    )
