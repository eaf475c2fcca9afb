"""Findings that last: what earlier reviews of a branch found, and what has become of it."""

from collections.abc import Sequence
from dataclasses import replace

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.engine.session import Session
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.subject import Subject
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
        secrets = verdicts.secret_findings(subject.exhibits)
        self._secrets = {(one.file, one.line, one.quote) for one in secrets}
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
        taken = {one.remembered.id for one in earlier}
        standing, to_keep = [], []
        for position, new in enumerate(raised):
            old = pairs.get(position)
            if old and old.remembered.is_dismissed:
                continue
            if old:
                finding = replace(new.finding, id=old.remembered.id, status="open")
            else:
                ids = matching.ids_for(new.finding.file, new.anchor)
                unused = next(one for one in ids if one not in taken)
                taken.add(unused)
                finding = replace(new.finding, id=unused, status="new")
            standing.append(finding)
            if finding.verified or not (old and old.remembered.is_verified):
                to_keep.append(self._remembered(replace(new, finding=finding)))

        repeated = list(pairs.values())
        coverage = Coverage(self._subject, self._branch, judged, self._told, review)
        gone = [one for one in earlier if one not in repeated and coverage.shows_gone(one)]
        self._store(to_keep, gone)
        dismissed = [one for one in earlier if one.remembered.is_dismissed]
        concluded = verdicts.conclude(
            summary=review.summary, findings=standing, needs=review.needs, missing=review.missing
        )
        return replace(
            concluded,
            resolved=[_resolved(one) for one in gone if one.remembered.is_verified],
            dismissed=len([one for one in dismissed if one.lines or one in repeated]),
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
        if not (finding.verified and code.is_known):
            return Raised(finding, code, anchors.adrift(finding.line, finding.quote), None)
        anchor = code.anchor(finding.line, finding.quote)
        return Raised(finding, code, anchor, code.find(anchor))

    def _remembered(self, raised: Raised) -> Remembered:
        finding = raised.finding
        is_secret = (finding.file, finding.line, finding.quote) in self._secrets
        keeps_text = self._session.settings.keep_text is not False
        return Remembered(
            id=str(finding.id),
            file=finding.file,
            severity=finding.severity,
            anchor=raised.anchor,
            secret=self._files.secret_digest(finding.file, finding.line) if is_secret else None,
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
    return remembered.is_verified != remembered.is_dismissed


def _resolved(earlier: Earlier) -> Resolved:
    known = earlier.remembered
    return Resolved(
        id=known.id,
        severity=known.severity,
        file=earlier.file,
        line=known.anchor.line,
        finding=known.finding,
    )
