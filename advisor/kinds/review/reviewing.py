"""Review a subject, whole or in parts."""

from collections.abc import Sequence
from functools import partial

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.engine.session import Member, Session
from advisor.exhibits import exhibit, gather
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.subject import Subject
from advisor.kinds.review import exposures, findings, parts, requests, rounds
from advisor.kinds.review.findings import Review
from advisor.kinds.review.memory import Memory
from advisor.kinds.review.requests import Request

_MOST_NAMED_IN_AN_ERROR = 5


def review(
    session: Session,
    subject: Subject,
    *,
    focus: str = "",
    claim: str = "",
    extra: Sequence[Exhibit] = (),
    related: bool = True,
) -> Review:
    """`extra` goes with every part. With no text to send, no call is made."""
    if claim.strip():
        extra = [exhibit.from_text("(claim)", claim, role="claim"), *extra]
    room = session.room(findings.form())
    memory = Memory(session, subject, room)
    plan = requests.plan(
        subject, focus=focus, reminder=memory.reminder, extra=extra, related=related, room=room
    )
    scope = subject.scope.of(plan.subject)
    session.report.add("scope", scope)
    session.report.question = f"Review of {scope.what} {focus}".strip()
    session.report.fingerprint = subject.fingerprint
    session.report.list_exhibits(plan.subject)
    secrets = list(exposures.in_exhibits(subject.exhibits))
    if not plan.requests and not secrets:
        raise _no_text(plan.subject, room)
    answered, failed = _conduct(session, subject, plan.requests)
    reviews = [one for _, one in answered]
    found = [finding for one in reviews for finding in one.findings]
    unmet = [gap for one in reviews for gap in one.missing]
    whole = findings.conclude(
        summary=" ".join(one.summary for one in reviews) or "No text could be sent to an advisor.",
        findings=list(dict.fromkeys(found + secrets)),
        needs=[need for one in reviews for need in one.needs],
        missing=[*exhibit.missing(plan.subject), *failed, *unmet],
    )
    return memory.settle(whole, judged=[one for request, _ in answered for one in request.exhibits])


def _conduct(
    session: Session, subject: Subject, asked: list[Request]
) -> tuple[list[tuple[Request, Review]], list[str]]:
    """Each part with its review, and a sentence for each part that has none."""
    if len(asked) <= 1:
        return [(one, rounds.conduct(session, one, subject.revision).advice) for one in asked], []
    members = [
        Member(
            label=request.label,
            seat=session.seat,
            run=partial(rounds.conduct, request=request, revision=subject.revision),
        )
        for request in asked
    ]
    results = session.parallel(members)
    failed = [
        f"{result.envelope.label} was not reviewed: {result.envelope.error.message}"
        for result in results
        if result.envelope.error
    ]
    outcomes = zip(asked, results, strict=True)
    return [(one, result.answer.advice) for one, result in outcomes if result.answer], failed


def _no_text(left_out: list[Exhibit], room: int) -> AdvisorError:
    if any(one.omitted == exhibit.TOO_LARGE for one in left_out):
        limit = min(room, parts.PART_BYTES) * parts.MOST_PARTS
        return text.too_large("Each file, or a line of it,", limit)
    named = [f"{exhibit.quoted(one.path)} ({one.omitted})" for one in left_out]
    if len(named) > _MOST_NAMED_IN_AN_ERROR:
        named[_MOST_NAMED_IN_AN_ERROR:] = [f"{len(named) - _MOST_NAMED_IN_AN_ERROR:,} more"]
    return AdvisorError(
        "usage",
        f"There is no text to review. Left out: {', '.join(named) or 'nothing'}.",
        "No advisor was asked, so this is no pass. A file of noise is reviewed if you name it.",
        gather.EMPTY,
    )
