"""A review, for a person."""

from collections.abc import Iterator

from advisor.core import text
from advisor.engine.envelope import Envelope
from advisor.exhibits import exhibit
from advisor.exhibits.subject.extent import Extent
from advisor.kinds.blocks import Block, Code, Heading, Paragraph, Tone, section
from advisor.kinds.review.findings import Finding, Review
from advisor.system import launcher

_TONES: dict[str, Tone] = {
    "clean": "good",
    "insufficient_context": "warning",
    "findings": "bad",
    "critical": "bad",
    "high": "bad",
    "medium": "warning",
    "low": "plain",
}
_NOT_FOUND = "This quotation is not in the code that was sent, so check the finding yourself:"


def view(envelope: Envelope) -> Iterator[Block]:
    review = envelope.advice_as(Review)
    yield Heading(review.verdict.replace("_", " ").upper(), _TONES[review.verdict])
    if scope := envelope.added_as("scope", Extent):
        yield Paragraph(f"Reviewed: {scope.description}")
    yield Paragraph(review.summary)
    for finding in review.findings:
        yield from _finding(finding)
    if review.missing:
        yield from section("MISSING", review.missing)
    if review.resolved:
        yield from section("RESOLVED", [one.describe() for one in review.resolved])
    if review.dismissed:
        dismissed = text.count(review.dismissed, "dismissed finding")
        pointer = launcher.spell_out("`advisor dismiss --list` says which.")
        yield Paragraph(f"Not counted: {dismissed}. {pointer}")


def _finding(finding: Finding) -> Iterator[Block]:
    place = f"{finding.file}:{finding.line}"
    title = f"{finding.severity.upper()} {place} (confidence {finding.confidence:.0%})"
    if finding.id:
        title += f" {finding.status}, id {finding.id}"
    yield Heading(title if finding.verified else f"UNVERIFIED {title}", _TONES[finding.severity])
    yield Paragraph(finding.finding)
    if not finding.verified:
        yield Paragraph(_NOT_FOUND)
    if around := [line for line in exhibit.lines_of(finding.code) if line]:
        yield Code(finding.file, around, pointed=finding.line)
    else:
        yield Code.quoting(finding.file, finding.quote, finding.line if finding.verified else None)
    yield Paragraph(f"Fix: {finding.recommendation}")
