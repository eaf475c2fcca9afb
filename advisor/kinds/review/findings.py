"""What a review finds, and the verdict that follows from it."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from advisor.core.records import SEVERITIES, Severity, at_least
from advisor.core.text import one_line, printable
from advisor.engine.form import Answer, Form, Rejected
from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Line
from advisor.exhibits.manifest import Manifest
from advisor.exhibits.needs import Need
from advisor.kinds import forms

Verdict = Literal["clean", "findings", "insufficient_context"]

_WIDEST = 200


@dataclass(frozen=True, kw_only=True)
class Finding:
    severity: Severity
    file: str
    line: int
    quote: str
    finding: str
    recommendation: str
    confidence: float
    verified: bool = False
    # The quoted lines with their neighbours, numbered as they were sent.
    code: str = ""
    # In the advisor's own answer, the id is only its word that it has found this before.
    id: str | None = None
    status: Literal["new", "open"] = "new"

    def checked(self, manifest: Manifest) -> "Finding":
        place = manifest.locate(self.file, self.line, self.quote)
        if not place:
            return self
        code = exhibit.numbered(map(_for_a_person, place.around))
        return replace(self, file=place.path, line=place.line, verified=True, code=code)

    def describe(self) -> str:
        place = f"{self.file}:{self.line}"
        said = f"[{self.severity}] {place}: {self.finding} Fix: {self.recommendation}"
        return one_line(f"{said} ({self.status}, id {self.id})" if self.id else said)


@dataclass(frozen=True, kw_only=True)
class Resolved:
    """An earlier finding that is gone. `finding` is None if its words were not kept."""

    id: str
    severity: Severity
    file: str
    line: int
    finding: str | None

    def describe(self) -> str:
        words = f": {self.finding}" if self.finding else ""
        return one_line(f"[{self.severity}] {self.file}:{self.line}{words} (id {self.id})")


@dataclass(frozen=True, kw_only=True)
class Review:
    verdict: Verdict
    summary: str
    findings: list[Finding]
    needs: list[Need]
    missing: list[str] = field(default_factory=list)
    resolved: list[Resolved] = field(default_factory=list)
    # How many findings a person has dismissed. They are not among the `findings`.
    dismissed: int = 0

    def severe(self, threshold: Severity, verified: bool = True) -> list[Finding]:
        return [
            finding
            for finding in self.findings
            if finding.verified == verified and at_least(finding.severity, threshold)
        ]

    def as_answer(self) -> Answer["Review"]:
        lines = ["ADVISOR REVIEW", f"VERDICT: {self.verdict}", f"SUMMARY: {one_line(self.summary)}"]
        for finding in self.findings:
            label = "FINDING" if finding.verified else "UNVERIFIED"
            lines.append(f"{label}: {finding.describe()}")
        lines += [f"MISSING: {one_line(gap)}" for gap in self.missing]
        lines += [f"RESOLVED: {one.describe()}" for one in self.resolved]
        if self.dismissed:
            lines.append(f"DISMISSED: {self.dismissed}")
        return Answer(self, "\n".join(lines))


def _for_a_person(line: Line) -> Line:
    shown = printable(line.text)
    return line._replace(text=shown if len(shown) <= _WIDEST else f"{shown[:_WIDEST]}...")


def form() -> Form[Review]:
    standard = forms.standard("review", Review)

    def read(value: Any) -> Review:
        answer = standard.read(value)
        if answer.verdict == "findings" and not answer.findings:
            raise Rejected("blank-field", "findings")
        if any(need.is_empty for need in answer.needs):
            raise Rejected("wrong-type", "needs")
        return answer

    return replace(standard, read=read)


def conclude(
    *, summary: str, findings: list[Finding], needs: list[Need], missing: list[str]
) -> Review:
    """The verdict follows from the facts, whatever the advisor called it."""
    verdict: Verdict = "clean"
    if findings:
        verdict = "findings"
    elif missing:
        verdict = "insufficient_context"
    in_order = sorted(findings, key=lambda one: (not one.verified, SEVERITIES.index(one.severity)))
    return Review(verdict=verdict, summary=summary, findings=in_order, needs=needs, missing=missing)
