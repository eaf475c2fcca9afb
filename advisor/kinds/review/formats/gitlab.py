"""A Code Quality report for GitLab."""

import hashlib
import json

from advisor.core.records import Json
from advisor.core.text import encodable
from advisor.engine.envelope import Envelope
from advisor.kinds.review.formats.report import Report, line_of, message

_SEVERITIES = {"critical": "blocker", "high": "critical", "medium": "major", "low": "minor"}


def render(envelope: Envelope) -> str:
    report = Report.of(envelope)
    issues = [
        _issue(
            message(finding),
            fingerprint=_digest(finding.id or finding.file + finding.quote),
            severity=_SEVERITIES[finding.severity],
            path=finding.file,
            line=line_of(finding),
        )
        for finding in report.findings
    ]
    # The format has no other place for these, and without them the report would read as clean.
    issues += [
        _issue(doubt, fingerprint=_digest(doubt), severity="info", path=".", line=1)
        for doubt in report.doubts
    ]
    return json.dumps(issues, indent=2) + "\n"


def _issue(text: str, *, fingerprint: str, severity: str, path: str, line: int) -> Json:
    return {
        # GitLab escapes HTML, but takes %{name} for a style and drops it.
        "description": text.replace("%{", "% {"),
        "check_name": "advisor",
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {"path": encodable(path), "lines": {"begin": line}},
    }


def _digest(text: str) -> str:
    return hashlib.sha256(encodable(text).encode()).hexdigest()
