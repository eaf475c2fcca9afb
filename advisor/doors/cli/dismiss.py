"""`advisor dismiss`."""

from dataclasses import dataclass

import click

from advisor.core.text import shortened
from advisor.doors import options, output
from advisor.exhibits.workspace import Workspace
from advisor.kinds.review.memory import dismissal
from advisor.store.findings import Remembered
from advisor.system import config, paths

_LONGEST_WORDS = 70


@dataclass(frozen=True, kw_only=True)
class _Shown:
    id: str
    status: str
    severity: str
    file: str
    line: int
    finding: str | None
    reason: str | None

    @classmethod
    def of(cls, found: Remembered) -> "_Shown":
        return cls(
            id=found.id,
            status="dismissed" if found.is_dismissed else "open",
            severity=found.severity,
            file=found.file,
            line=found.anchor.line,
            finding=found.finding,
            reason=found.reason,
        )


@click.command()
@click.argument("finding_id", metavar="ID", required=False)
@click.argument("reason", nargs=-1)
@click.option("--undo", is_flag=True, help="Open a dismissed finding again.")
@click.option("--list", "listing", is_flag=True, help="Show this branch's findings, with ids.")
@options.as_json
def dismiss(
    finding_id: str | None, reason: tuple[str, ...], undo: bool, listing: bool, as_json: bool
) -> None:
    """Reject a review's finding, so that it fails nothing on this branch.

    Give its ID, and a REASON that later reviews are told. Only a person can: this refuses to
    dismiss anything in an agent's shell.

    \b
    Example:
      advisor dismiss --list
    """
    workspace = Workspace.around(paths.current_folder(), config.load())
    if listing:
        if finding_id or undo:
            raise click.UsageError("--list takes no id, and no --undo.")
        found = dismissal.on_this_branch(workspace)
    elif finding_id is None:
        raise click.UsageError("Give a finding's id and a reason. --list shows the ids.")
    elif not undo:
        found = [dismissal.dismiss(workspace, finding_id, " ".join(reason))]
    elif reason:
        raise click.UsageError("--undo takes only the id.")
    else:
        found = [dismissal.undo(workspace, finding_id)]
    shown = [_Shown.of(one) for one in found]
    output.finish(output.json_line({"findings": shown}) if as_json else _table(shown))


def _table(findings: list[_Shown]) -> str:
    if not findings:
        return "This branch has no open or dismissed finding.\n"
    rows = [["id", "status", "severity", "place", "finding", "reason"]]
    for one in findings:
        words = [shortened(said or "", _LONGEST_WORDS) for said in (one.finding, one.reason)]
        rows.append([one.id, one.status, one.severity, f"{one.file}:{one.line}", *words])
    return output.columns(rows)
