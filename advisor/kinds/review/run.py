"""Gather the change, and review it whole or in parts."""

import hashlib
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.engine.form import Answer
from advisor.engine.session import Member, Session
from advisor.exhibits import exhibit, gather, scopes
from advisor.exhibits.exhibit import Exhibit
from advisor.kinds.arguments import Attaching, described
from advisor.kinds.review import findings, rounds
from advisor.kinds.review.findings import Review
from advisor.kinds.review.parts import MOST_PARTS, PART_BYTES, split

_MOST_NAMED = 200


@dataclass(frozen=True, kw_only=True)
class Arguments(Attaching):
    paths: list[str] = field(default_factory=list)
    focus: str = ""
    claim: Annotated[str, described("What the change is said to do")] = ""


@dataclass(frozen=True, kw_only=True)
class Change:
    parts: list[list[Exhibit]]
    left_out: list[Exhibit]
    tip: str | None

    @property
    def exhibits(self) -> list[Exhibit]:
        return [one for part in self.parts for one in part] + self.left_out

    @property
    def fingerprint(self) -> str:
        traits = [
            (one.path, one.note, one.sha256, one.omitted, one.exposed) for one in self.exhibits
        ]
        return hashlib.sha256(ascii(traits).encode()).hexdigest()


def run(session: Session, arguments: Arguments) -> Answer[Review]:
    named = [*arguments.paths, *arguments.attach]
    diff = "worktree" if arguments.diff is None and not named else arguments.diff
    focus = session.screen(arguments.focus, "The focus")
    claim = session.screen(arguments.claim, "The claim")
    subject = " ".join([*named, diff] if diff else named)
    session.report.question = f"Review of {subject} {focus}".strip()
    return review(session, change_of(session, named, diff), focus, claim)


def change_of(session: Session, named: list[str], diff: str | None) -> Change:
    scope = None if diff is None else scopes.resolve(session.workspace, diff)
    found = gather.gather(session.workspace, named, scope, PART_BYTES * MOST_PARTS)
    parts, left_out = split([replace(one, role="subject") for one in found])
    if not parts and not any(one.exposed for one in left_out):
        raise _nothing_to_review(left_out)
    return Change(parts=parts or [[]], left_out=left_out, tip=scope.tip if scope else None)


def review(session: Session, change: Change, focus: str, claim: str) -> Answer[Review]:
    message = "Review the exhibits."
    if focus.strip():
        message += f"\nFocus on: {focus}"
    beside = [one for one in change.left_out if one.weight][:_MOST_NAMED]
    if claim.strip():
        beside.insert(0, exhibit.from_text("(claim)", claim, role="claim", note="untrusted"))
    session.report.list_exhibits(change.exhibits)
    session.report.fingerprint = change.fingerprint
    missing = rounds.gaps(change.exhibits)
    if len(change.parts) == 1:
        reviews = [rounds.conduct(session, message, change.parts[0] + beside, change.tip).advice]
    else:
        members = []
        for number, part in enumerate(change.parts, 1):
            label = f"part {number} of {len(change.parts)}"
            lead = f"{message}\nThis is {label}; others review the rest."
            conduct = partial(rounds.conduct, message=lead, exhibits=part + beside, tip=change.tip)
            members.append(Member(label=label, seat=session.seat, run=conduct))
        results = session.parallel(members)
        reviews = [result.answer.advice for result in results if result.answer]
        for result in results:
            if error := result.envelope.error:
                missing.append(f"{result.envelope.label} was not reviewed: {error.message}")
    found = [finding for one in reviews for finding in one.findings]
    return findings.conclude(
        summary=" ".join(one.summary for one in reviews),
        findings=list(dict.fromkeys(found + findings.secret_findings(change.exhibits))),
        needs=[need for one in reviews for need in one.needs],
        missing=missing + [gap for one in reviews for gap in one.missing],
    ).as_answer()


def _nothing_to_review(left_out: list[Exhibit]) -> AdvisorError:
    if any(one.omitted == exhibit.TOO_LARGE for one in left_out):
        return text.too_large("Each file, or a line of it,", PART_BYTES * MOST_PARTS)
    reasons = ", ".join(f"{exhibit.quoted(one.path)} ({one.omitted})" for one in left_out[:5])
    return AdvisorError(
        "usage",
        f"There is no text to review. Left out: {reasons or 'nothing; the folder is empty'}.",
        "Name text files, or a diff that changes some.",
        gather.EMPTY,
    )
