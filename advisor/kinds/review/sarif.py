"""A review's envelope as SARIF 2.1.0."""

import os
from urllib.parse import quote

from advisor import __version__
from advisor.core.records import Json
from advisor.core.text import one_line
from advisor.engine.envelope import Envelope
from advisor.kinds.review.findings import Finding, Review

_LEVELS = {"critical": "error", "high": "error", "medium": "warning", "low": "note"}


def convert(report: Envelope) -> Json:
    """Only verified findings are results. The rest, and what was missing, are notifications."""
    rules = [
        {
            "id": severity,
            "shortDescription": {"text": f"A review finding of {severity} severity"},
            "defaultConfiguration": {"level": level},
        }
        for severity, level in _LEVELS.items()
    ]
    run: Json = {
        "tool": {"driver": {"name": "codex-advisor", "version": __version__, "rules": rules}}
    }
    if error := report.error:
        # No `results` at all: an empty list would say that the code is clean.
        notes = [error.message]
    else:
        review = report.advice_as(Review)
        findings = review.findings
        run["results"] = [_result(finding) for finding in findings if finding.verified]
        notes = [f"Unverified: {f.describe()}" for f in findings if not f.verified]
        notes += [f"Missing: {gap}" for gap in review.missing]
    notifications = [{"level": "warning", "message": _message(note)} for note in notes]
    run["invocations"] = [
        {"executionSuccessful": not error, "toolExecutionNotifications": notifications}
    ]
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return {"$schema": schema, "version": "2.1.0", "runs": [run]}


def _result(finding: Finding) -> Json:
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.file)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": max(1, finding.line), "snippet": {"text": finding.quote}},
    }
    return {
        "ruleId": finding.severity,
        "level": _LEVELS[finding.severity],
        "message": _message(f"{finding.finding} Fix: {finding.recommendation}"),
        "locations": [{"physicalLocation": place}],
        "properties": {"confidence": finding.confidence},
    }


def _message(words: str) -> Json:
    """In SARIF, brackets make links and braces make placeholders."""
    escapes = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}
    return {"text": one_line(words).translate(str.maketrans(escapes))}
