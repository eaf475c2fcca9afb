"""What every format shows of a review."""

from dataclasses import dataclass

from advisor.core.text import one_line
from advisor.engine.envelope import Envelope
from advisor.kinds.review.findings import Finding, Review


@dataclass(frozen=True)
class Report:
    """Only a verified finding has a place, since the advisor may have invented the others' files.

    `doubts` keep the review from being a pass: unverified findings, and what was not seen.
    """

    findings: list[Finding]
    doubts: list[str]

    @classmethod
    def of(cls, envelope: Envelope) -> "Report":
        review = envelope.advice_as(Review)
        verified = [one for one in review.findings if one.verified]
        doubts = [f"Unverified: {one.describe()}" for one in review.findings if not one.verified]
        doubts += [f"Missing: {one_line(gap)}" for gap in review.missing]
        return cls(verified, doubts)


def message(finding: Finding) -> str:
    return one_line(f"{finding.finding} Fix: {finding.recommendation}")


def line_of(finding: Finding) -> int:
    """Each format counts from 1, and a finding on an empty file has no line."""
    return max(1, finding.line)
