"""A SARIF 2.1.0 log. Verified findings are results, and the rest are notifications."""

import json
import os
from urllib.parse import quote

from advisor import __version__
from advisor.core.records import Json
from advisor.core.text import one_line
from advisor.engine.envelope import Envelope
from advisor.kinds.review.findings import Finding
from advisor.kinds.review.formats.report import Report, line_of, message

_SCHEMA = "https://json.schemastore.org/sarif-2.1.0.json"
_LEVELS = {"critical": "error", "high": "error", "medium": "warning", "low": "note"}
# In a message, brackets make links and braces make placeholders.
_ESCAPES = {"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"}


def render(envelope: Envelope) -> str:
    run: Json = {"tool": {"driver": _driver()}}
    if envelope.error:
        # No `results` at all: an empty list would say that the code is clean.
        notes = [envelope.error.message]
    else:
        report = Report.of(envelope)
        run["results"] = [_result(finding) for finding in report.findings]
        notes = report.doubts
    notifications = [{"level": "warning", "message": _message(note)} for note in notes]
    run["invocations"] = [
        {"executionSuccessful": not envelope.error, "toolExecutionNotifications": notifications}
    ]
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}, indent=2) + "\n"


def _driver() -> Json:
    rules = [
        {
            "id": severity,
            "shortDescription": {"text": f"A review finding of {severity} severity"},
            "defaultConfiguration": {"level": level},
        }
        for severity, level in _LEVELS.items()
    ]
    return {"name": "codex-advisor", "version": __version__, "rules": rules}


def _result(finding: Finding) -> Json:
    place = {
        "artifactLocation": {"uri": quote(os.fsencode(finding.file)), "uriBaseId": "%SRCROOT%"},
        "region": {"startLine": line_of(finding), "snippet": {"text": finding.quote}},
    }
    result: Json = {
        "ruleId": finding.severity,
        "level": _LEVELS[finding.severity],
        "message": _message(message(finding)),
        "locations": [{"physicalLocation": place}],
        "properties": {"confidence": finding.confidence},
    }
    if finding.id:
        result["partialFingerprints"] = {"advisorFinding/v1": finding.id}
    return result


def _message(words: str) -> Json:
    return {"text": one_line(words).translate(str.maketrans(_ESCAPES))}
