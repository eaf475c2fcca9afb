"""Gather what happened, ask once, and keep the answer to what was shown."""

from dataclasses import dataclass, replace

from advisor.core import text
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits import exhibit, gather, scopes, secrets, subject
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.files import Room
from advisor.exhibits.record import Record
from advisor.exhibits.scopes import Scope
from advisor.exhibits.subject import Subject
from advisor.exhibits.workspace import is_workspace
from advisor.kinds import forms
from advisor.kinds.arguments import Attaching, screened_question
from advisor.kinds.completion import change, checks
from advisor.kinds.completion.judgement import Judgement, Requirement
from advisor.kinds.thread_record import thread_record

# For our own message, and the names of what is left out.
_RESERVED = 1000
_MOST_LISTED = 20
_MOST_MISSING = 3


@dataclass(frozen=True, kw_only=True)
class Arguments(Attaching):
    claim: str
    base: str | None = None


def run(session: Session, arguments: Arguments) -> Answer[Judgement]:
    claim = screened_question(session, arguments.claim, "The claim")
    session.report.question = claim
    form = forms.standard("completion", Judgement)
    record = thread_record(session)
    scope = _scope(session, arguments, record)
    base = scope.base if scope else None
    attached = gather.whole(session.workspace, arguments.attach, diff=None, base=base)
    claimed = exhibit.from_text("(claim)", claim, role="claim")
    given = [claimed, *checks.earlier(session), *record.exhibits, *attached]
    room = Room(session.room(form) - _RESERVED - sum(one.weight for one in given))
    work = _work(session, scope, room.left) if scope else None
    exhibits = given + (_fitted(work, attached, room) if work else [])
    facts = record.facts + (_unseen(work) if work else [])
    if all(one.omitted or one.role in ("claim", "rules") for one in exhibits):
        return replace(_without_evidence(claim), facts=facts).as_answer()
    judgement = session.ask(form, _message(record, work), exhibits)
    return replace(judgement.checked(session.manifest, record), facts=facts).as_answer()


def _scope(session: Session, arguments: Arguments, record: Record) -> Scope | None:
    workspace = session.workspace
    if arguments.base is not None or arguments.diff is not None:
        return scopes.select(workspace, diff=arguments.diff, base=arguments.base)
    if workspace.in_git and is_workspace(workspace.root):
        return change.since(record.started, workspace)
    session.report.warn("No change was sent: this is not a git work tree.")
    return None


def _work(session: Session, scope: Scope, limit: int) -> Subject:
    work = subject.of_change(session.workspace, scope, limit=max(0, limit))
    session.report.add("scope", work.scope)
    session.report.list_exhibits(work.left_out)
    return work


def _fitted(work: Subject, attached: list[Exhibit], room: Room) -> list[Exhibit]:
    """The change comes first. Its background takes what room is left."""
    fitted = [room.fit(one) for one in work.sent + work.left_out[:_MOST_LISTED]]
    background = [room.fit(one) for one in work.briefing]
    background += work.related_to(work.sent, known=attached, most=max(0, room.left))
    return fitted + [one for one in background if not one.omitted]


def _unseen(work: Subject) -> list[str]:
    # To a review a submodule's new commits are a mere pointer. Here they may be the work itself.
    moved = [one.path for one in work.left_out if one.omitted == exhibit.SUBMODULE]
    gaps = work.missing + [f"{path} {exhibit.not_sent(exhibit.SUBMODULE)}" for path in moved]
    missing = [text.one_line(f"Of the change, {gap}.") for gap in gaps]
    if others := missing[_MOST_MISSING:]:
        return [*missing[:_MOST_MISSING], f"So it is with {text.count(len(others), 'more file')}."]
    return missing


def _message(record: Record, work: Subject | None) -> str:
    lines = ["Is the claimed work done?"]
    if not record.exhibits:
        lines.append("There is no record.")
    if work is None:
        lines.append("The change cannot be shown.")
    else:
        lines.append(f"The change is: {secrets.excerpt(work.scope.description, 300)}.")
    return " ".join(lines)


def _without_evidence(claim: str) -> Judgement:
    """No advisor could say more of a bare claim, so none is asked."""
    bare = Requirement(
        requirement=secrets.excerpt(claim, 300),
        state="unproven",
        reason="There is neither a record nor a change to judge it by, so no advisor was asked.",
        file=None,
        quote=None,
    )
    return Judgement(
        verdict="unproven",
        recommendation="Name the change with --base or --diff, or attach the files that show it.",
        requirements=[bare],
    )
