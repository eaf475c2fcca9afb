"""One line for each finding, as compilers print them and editors read them."""

import os
from pathlib import Path

from advisor.core.text import printable
from advisor.engine.envelope import Envelope
from advisor.exhibits import workspace
from advisor.kinds.review.formats.report import Report, line_of, message


def render(envelope: Envelope) -> str:
    report = Report.of(envelope)
    root = workspace.root_of(Path.cwd())
    lines = []
    for finding in report.findings:
        # An editor looks for the file from the folder that the command ran in.
        path = printable(os.path.relpath(root / finding.file)).replace("\n", " ")
        line = f"{path}:{line_of(finding)}: {finding.severity}: {message(finding)}"
        lines.append(f"{line} [{finding.id}]" if finding.id else line)
    return "".join(f"{line}\n" for line in [*lines, *report.doubts])
