"""Findings that last: what earlier reviews of a branch found, and what has become of it."""

from collections.abc import Sequence
from dataclasses import replace

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.engine.session import Session
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.subject import Subject
from advisor.kinds.review import exposures
from advisor.kinds.review import findings as verdicts
from advisor.kinds.review.findings import Finding, Resolved, Review
from advisor.kinds.review.memory import anchors, branches, matching, reminder
from advisor.kinds.review.memory.files import Files
from advisor.kinds.review.memory.matching import Earlier, Raised
from advisor.kinds.review.memory.resolving import Coverage
from advisor.store import answers, database, findings
from advisor.store.findings import Remembered


class Memory:
    """Made before a review, to remind the advisor, and settled with its result.

    Without the store a review still has its ids, and every finding is new.
    """

    def __init__(self, session: Session, subject: Subject, room: int) -> None:
        self._session = session
        self._subject = subject
        self._branch = branches.under_review(subject.revision)
        self._files = Files(subject)
        self._secrets = exposures.in_exhibits(subject.exhibits)
        self._told = reminder.fitting(self._worth_telling(self._recall()), room)

    @property
    def reminder(self) -> str:
        return reminder.written(self._told)

    def settle(self, review: Review, judged: Sequence[Exhibit]) -> Review:
        """`judged` are the exhibits on which the advisor gave an answer."""
        # A person may have dismissed something while the advisor was at work.
        earlier = self._recall()
        self._files.read(one.file for one in review.findings if one.verified)
        raised = [self._raised(finding) for finding in review.findings]
        pairs = matching.pair(raised, earlier)
        standing = list(matching.named(raised, pairs, earlier))
        repeated = {one.remembered.id for one in pairs.values()}
        coverage = Coverage(self._subject, self._branch, judged, self._told, review)
        gone = [
            one for one in earlier if one.remembered.id not in repeated and coverage.shows_gone(one)
        ]
        # A repetition without a real quotation must not take the place of one that had it.
        proven = {one.remembered.id for one in earlier if one.remembered.is_verified}
        to_keep = [one for one in standing if one.finding.verified or one.finding.id not in proven]
        self._store([self._remembered(one) for one in to_keep], gone)
        concluded = verdicts.conclude(
            summary=review.summary,
            findings=[one.finding for one in standing],
            needs=review.needs,
            missing=review.missing,
        )
        dismissed = [one for one in earlier if one.remembered.is_dismissed]
        return replace(
            concluded,
            resolved=[_resolved(one) for one in gone if one.remembered.is_verified],
            dismissed=len([x for x in dismissed if x.lines or x.remembered.id in repeated]),
        )

    def _recall(self) -> list[Earlier]:
        if not database.path().exists():
            return []
        try:
            with database.transaction() as db:
                remembered = findings.on(db, self._branch)
        except AdvisorError as error:
            self._session.report.warn(f"{error.message} Earlier findings were not taken up.")
            return []
        return self._files.locate(remembered)

    def _worth_telling(self, earlier: list[Earlier]) -> list[Earlier]:
        """Only of files that may be sent, and those under review first."""
        under_review = {one.path for one in self._subject.sent}
        relevant = [
            one
            for one in earlier
            if one.remembered.secret is None
            and (one.lines or (one.file in under_review and _is_undecided(one.remembered)))
        ]
        return sorted(relevant, key=lambda one: one.file not in under_review)

    def _raised(self, finding: Finding) -> Raised:
        code = self._files.code(finding.file)
        anchor, lines, secret = anchors.adrift(finding.line, finding.quote), None, None
        if finding.verified and code.is_known:
            anchor = code.anchor(finding.line, finding.quote)
            lines = code.find(anchor)
        if hits := self._secrets.get(finding):
            secret = anchors.digest(*(hit.digest for hit in hits))
        return Raised(finding=finding, code=code, anchor=anchor, lines=lines, secret=secret)

    def _remembered(self, raised: Raised) -> Remembered:
        finding = raised.finding
        keeps_text = self._session.settings.keep_text is not False
        return Remembered(
            id=str(finding.id),
            file=finding.file,
            severity=finding.severity,
            anchor=raised.anchor,
            secret=raised.secret,
            is_verified=finding.verified,
            base=self._subject.scope.base,
            finding=text.one_line(finding.finding) if keeps_text else None,
        )

    def _store(self, to_keep: list[Remembered], gone: list[Earlier]) -> None:
        if not (to_keep or gone):
            return
        expires = answers.expiry(self._session.settings.keep_text)
        try:
            with database.transaction() as db:
                findings.forget(db, self._branch, [one.remembered.id for one in gone])
                for one in to_keep:
                    findings.keep(db, self._branch, one, expires)
        except AdvisorError as error:
            self._session.report.warn(f"{error.message} These findings will not be remembered.")


def _is_undecided(remembered: Remembered) -> bool:
    """Of a finding whose lines are not there: an open one may or may not have been mended.

    One that never had real lines matters only if it was dismissed.
    """
    if remembered.is_verified:
        return not remembered.is_dismissed
    return remembered.is_dismissed


def _resolved(earlier: Earlier) -> Resolved:
    known = earlier.remembered
    return Resolved(
        id=known.id,
        severity=known.severity,
        file=earlier.file,
        line=known.anchor.line,
        finding=known.finding,
    )
