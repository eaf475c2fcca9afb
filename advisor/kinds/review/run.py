"""Work out what the caller wants reviewed, and review it."""

from dataclasses import dataclass, field
from typing import Annotated

from advisor.core.errors import AdvisorError
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits import gather, scopes, subject
from advisor.exhibits.subject import Subject
from advisor.exhibits.workspace import Workspace
from advisor.kinds.arguments import NOT_FOR_TOOLS, described
from advisor.kinds.review import piped, reviewing
from advisor.kinds.review.findings import Review

STDIN = "-"


@dataclass(frozen=True, kw_only=True)
class Arguments:
    paths: Annotated[list[str], described("Whole files; with base or diff, a filter")] = field(
        default_factory=list
    )
    base: Annotated[str | None, described("Review all since the merge base with this")] = None
    diff: Annotated[str | None, described("worktree, staged, a commit, A..B or A...B")] = None
    exclude: Annotated[list[str], described("Globs")] = field(default_factory=list)
    attach: Annotated[list[str], described("Context: PATH or PATH:A-B")] = field(
        default_factory=list
    )
    focus: str = ""
    claim: Annotated[str, described("What the change is said to do")] = ""
    no_context: Annotated[bool, NOT_FOR_TOOLS] = False
    patch: Annotated[bytes | None, NOT_FOR_TOOLS] = None
    stdin_was_silent: Annotated[bool, NOT_FOR_TOOLS] = False

    @property
    def names_a_change(self) -> bool:
        return self.base is not None or self.diff is not None

    @property
    def names_a_subject(self) -> bool:
        return self.names_a_change or bool(self.paths)


def run(session: Session, arguments: Arguments) -> Answer[Review]:
    session.workspace.admit()
    focus = session.screen(arguments.focus, "The focus")
    claim = session.screen(arguments.claim, "The claim")
    chosen = _subject(session.workspace, arguments)
    if not chosen.exhibits:
        raise _empty(chosen, arguments)
    if arguments.stdin_was_silent and not arguments.names_a_subject:
        session.report.warn(
            f"Stdin was silent for {piped.WAIT_SECONDS} s, so the uncommitted change is reviewed. "
            "`--diff -` waits for a patch, and `< /dev/null` does not wait at all."
        )
    attached = gather.whole(
        session.workspace, arguments.attach, None, arguments.exclude, chosen.scope.base
    )
    result = reviewing.review(
        session,
        chosen,
        focus=focus,
        claim=claim,
        extra=attached,
        related=not arguments.no_context,
    )
    if arguments.stdin_was_silent:
        piped.refuse_if_late()
    return result.as_answer()


def _subject(workspace: Workspace, arguments: Arguments) -> Subject:
    paths, exclude = arguments.paths, arguments.exclude
    if arguments.patch is not None:
        if arguments.names_a_change:
            raise AdvisorError(
                "usage",
                "A patch is piped in, and --base or --diff names another change.",
                "Drop the option to review the patch, or add `< /dev/null`.",
            )
        return subject.of_patch(workspace, arguments.patch, paths, exclude)
    if paths and not arguments.names_a_change:
        return subject.of_files(workspace, paths, exclude)
    scope = scopes.select(workspace, diff=arguments.diff, base=arguments.base)
    return subject.of_change(workspace, scope, paths, exclude)


def _empty(chosen: Subject, arguments: Arguments) -> AdvisorError:
    hint = "Name files, or a change that is not empty."
    repository = chosen.revision.repository
    if chosen.scope.name == scopes.WORKTREE and repository:
        branch = scopes.default_branch(repository) or "BRANCH"
        hint = (
            f"Use `--base {branch}` for this branch's work, or `--diff HEAD` for its last commit."
        )
        if arguments.attach:
            hint += " To review files whole, name them without --attach."
    if arguments.patch is not None and not arguments.patch.strip():
        hint = "The command that is piped in found no change, or failed."
    message = f"There is nothing to review: {chosen.scope.what} is empty."
    return AdvisorError("usage", message, hint, gather.EMPTY)
