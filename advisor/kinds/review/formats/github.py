"""Annotations for GitHub Actions.

The runner obeys `##[command]` anywhere in an ordinary line of output. So every line here is a
command of ours, whose message the runner does not search.
"""

from advisor.core.text import one_line, printable
from advisor.engine.envelope import Envelope
from advisor.kinds.review.findings import Review
from advisor.kinds.review.formats.report import Report, line_of, message

_COMMANDS = {"critical": "error", "high": "error", "medium": "warning", "low": "notice"}
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def render(envelope: Envelope) -> str:
    review, report = envelope.advice_as(Review), Report.of(envelope)
    commands = [
        _command(
            _COMMANDS[finding.severity],
            message(finding),
            file=printable(finding.file),
            line=str(line_of(finding)),
            title=f"Advisor: {finding.severity}",
        )
        for finding in report.findings
    ]
    commands += [_command("warning", doubt, title="Advisor") for doubt in report.doubts]
    summary = one_line(review.summary)
    commands.append(_command("notice", summary, title=f"Advisor: {review.verdict}"))
    return "".join(commands)


def _command(name: str, text: str, **properties: str) -> str:
    fields = [f"{key}={_escaped(value, _IN_PROPERTY)}" for key, value in properties.items()]
    return f"::{name} {','.join(fields)}::{_escaped(text, _IN_MESSAGE)}\n"


def _escaped(text: str, escapes: dict[str, str]) -> str:
    return text.translate(str.maketrans(escapes))
