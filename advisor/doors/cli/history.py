"""`advisor history`."""

from datetime import datetime

import click

from advisor.core import moments
from advisor.core.text import count, shortened
from advisor.doors import options, output
from advisor.doors.cli.drawing import terminal
from advisor.exhibits.workspace import root_of
from advisor.jobs import history as past
from advisor.kinds import registry
from advisor.store.consultations import Scope
from advisor.system import config, paths

_LONGEST_ABOUT = 60


@click.command()
@click.option("--all", "everywhere", is_flag=True, help="Every workspace, not just this one.")
@click.option("--kind", type=click.Choice(registry.RECORDED), help="Only this kind.")
@click.option("--search", metavar="WORDS", help="Only those whose question or answer has them all.")
@click.option("--since", metavar="WHEN", help=f"Only from then on: {moments.EXAMPLES}.")
@click.option(
    "--limit", type=click.IntRange(1, 10**9), help=f"Rows to show.  [default: {past.SHOWN}]"
)
@click.option("--usage", is_flag=True, help="Each day's runs and tokens, and what is left today.")
@click.option("--clear", is_flag=True, help="Delete all of this history, and its stored answers.")
@options.as_json
def history(
    everywhere: bool,
    kind: str | None,
    search: str | None,
    since: str | None,
    limit: int | None,
    usage: bool,
    clear: bool,
    as_json: bool,
) -> None:
    """List past consultations and what each was about, with totals for each tier.

    \b
    Example:
      advisor history --search outbox --since yesterday
    """
    if clear and (limit or usage or search is not None or since is not None):
        raise click.UsageError("--clear deletes every row in its scope. It takes --all and --kind.")
    if usage and (kind or search):
        raise click.UsageError("--usage counts all runs, so it takes no --kind or --search.")
    scope = Scope(workspace=None if everywhere else root_of(paths.current_folder()), kind=kind)
    start = None if since is None else moments.parse(since, datetime.now().astimezone())
    if clear:
        cleared = past.clear(scope)
        said = f"Cleared {count(cleared.cleared, 'consultation')}. {cleared.note}\n"
        output.finish(output.json_line(cleared) if as_json else said)
    if usage:
        spending = past.spent(config.load(), limit or past.SHOWN, start)
        output.finish(output.json_line(spending) if as_json else _spending(spending))
    found = past.listing(scope, limit or past.SHOWN, search, start)
    if as_json:
        output.finish(output.json_line(found))
    if not found.consultations:
        none = "None matches." if search or since or kind else "No consultations yet."
        output.finish(f"{none}\n" if everywhere else f"{none} For other workspaces, add --all.\n")
    listed = _table(found, everywhere)
    if terminal.is_too_narrow_for(listed):
        listed = terminal.entries(_entry(row, everywhere) for row in found.consultations)
    output.finish(f"{listed}\n{_totals(found)}")


def _table(found: past.History, everywhere: bool) -> str:
    columns = ["id", "started", "kind", "tier", "outcome", "tokens", "time"]
    columns += ["workspace", "about"] if everywhere else ["about"]
    rows = [[cells[name] for name in columns] for cells in map(_cells, found.consultations)]
    return output.columns([columns, *rows])


def _entry(row: past.Row, everywhere: bool) -> terminal.Entry:
    cells = _cells(row)
    details = ["{started}, {kind}, {tier}, {outcome}, {tokens} tokens, {time}".format_map(cells)]
    if everywhere:
        details.append(cells["workspace"])
    return terminal.Entry(key=cells["id"], title=cells["about"], details=details)


def _cells(row: past.Row) -> dict[str, str]:
    return {
        "id": row.consultation_id[:8],
        "started": datetime.fromisoformat(row.started).astimezone().strftime("%m-%d %H:%M"),
        "kind": "(member)" if row.part_of else row.kind,
        "tier": row.tier,
        "outcome": row.error or row.outcome,
        "tokens": f"{row.usage.tokens:,}",
        "time": _seconds(row.duration_ms),
        "workspace": row.workspace,
        "about": shortened(row.about or "", _LONGEST_ABOUT),
    }


def _totals(found: past.History) -> str:
    rows = [["tier", "consultations", "completed", "tokens", "time", "retries"]]
    for tier, total in found.totals.items():
        counts = (total.consultations, total.completed, total.input + total.output)
        numbers = [f"{number:,}" for number in counts]
        rows.append([tier, *numbers, _seconds(total.duration_ms), f"{total.retries:,}"])
    return output.columns(rows)


def _spending(spending: past.Spending) -> str:
    days = [[day.day, f"{day.runs:,}", f"{day.tokens:,}"] for day in spending.days]
    left = [[one.setting, f"{one.left:,} of {one.most:,}"] for one in spending.left_today]
    by_day = output.columns([["day", "runs", "tokens"], *days]) if days else "Nothing was spent.\n"
    return f"{by_day}\n{output.columns([['limit', 'left today'], *left])}"


def _seconds(milliseconds: int) -> str:
    return f"{milliseconds / 1000:,.1f} s"
