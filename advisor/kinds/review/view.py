"""A review, for a person."""

from collections.abc import Iterator

from advisor.engine.envelope import Envelope
from advisor.kinds.blocks import Block, Code, Heading, Paragraph, Tone, section
from advisor.kinds.review.findings import Finding, Review

_TONES: dict[str, Tone] = {
    "clean": "good",
    "insufficient_context": "warning",
    "findings": "bad",
    "critical": "bad",
    "high": "bad",
    "medium": "warning",
    "low": "plain",
}


def view(envelope: Envelope) -> Iterator[Block]:
    review = envelope.advice_as(Review)
    yield Heading(review.verdict.replace("_", " ").upper(), _TONES[review.verdict])
    yield Paragraph(review.summary)
    for finding in review.findings:
        yield from _finding(finding)
    if review.missing:
        yield from section("MISSING", review.missing)


def _finding(finding: Finding) -> Iterator[Block]:
    title = f"{finding.severity.upper()} {finding.file}:{finding.line}"
    yield Heading(title if finding.verified else f"UNVERIFIED {title}", _TONES[finding.severity])
    yield Paragraph(finding.finding)
    yield Code.quoting(finding.file, finding.quote, finding.line if finding.verified else None)
    yield Paragraph(f"Fix: {finding.recommendation}")
