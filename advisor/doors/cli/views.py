"""Envelopes, for a person."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING

from rich.console import RenderableType
from rich.padding import Padding
from rich.text import Text

from advisor.core.records import Json
from advisor.core.text import count, one_line, printable
from advisor.doors.cli.terminal import plain, show, table
from advisor.kinds import debate, decision

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope, Exhibit

Lines = Iterator[RenderableType]
_STYLES = {
    **dict.fromkeys(("critical", "high", "refuted", "findings"), "bold red"),
    **dict.fromkeys(("medium", "unproven", "insufficient_context"), "bold yellow"),
    **dict.fromkeys(("supported", "clean"), "bold green"),
}
_SIDE_BY_SIDE = 3
_MOST_LISTED = 10


def result(report: Envelope) -> None:
    identifier = report["consultation_id"]
    if report["status"] == "running":
        show(
            plain(identifier),
            plain(f"Running. Fetch it with: advisor result {identifier} --wait 60"),
        )
        return
    if view := _VIEWS.get(str(report["response"]).partition("\n")[0]):
        show(*view(report), *_footer(report))
    else:
        # A caller's own JSON has no heading, and goes to stdout alone so that it can be piped.
        print(json.dumps(report["advice"], indent=2))


def dry_run(preview: Json) -> None:
    """Printed as it is, but for characters that could drive the terminal."""
    for request in preview["requests"]:
        seat = request["selection"]
        title = (
            f"To {seat['model']} on {seat['backend']}, {seat['effort']} effort {request['label']}"
        )
        show(plain(f"== {title.strip()}", "bold"))
        pieces = [
            ("Instructions", request["instructions"]),
            ("Schema", json.dumps(request["schema"])),
        ]
        for name, content in pieces + [("Message", prompt) for prompt in request["prompts"]]:
            show(plain(f"-- {name}", "bold"))
            print(printable(content))
    show(*_exhibits(preview["exhibits"]), plain("Dry run: nothing was sent.", "bold"))


def _section(title: str, content: object) -> Lines:
    yield plain(title, "bold cyan")
    yield Padding(plain(_listed(content)), (0, 0, 1, 2), expand=False)


def _listed(content: object) -> object:
    return "\n".join(f"- {item}" for item in content) if isinstance(content, list) else content


def _decision(report: Envelope) -> Lines:
    if blind := report.get("blind"):
        first = blind["first_view"]
        yield from _section(
            "BEFORE SEEING THE OPTIONS", f"{first['recommendation']}\n{first['why']}"
        )
        yield from _section("CHANGED ITS MIND", "yes" if blind["changed_mind"] else "no")
    for field, label in decision.LABELS.items():
        yield from _section(label, report["advice"][field])


def _answer(report: Envelope) -> Lines:
    advice = report["advice"]
    yield plain(advice["answer"] + "\n")
    if advice["questions"]:
        yield from _section("QUESTIONS FOR YOU", advice["questions"])


def _panel(report: Envelope) -> Lines:
    members = report["members"]

    def cell(member: Envelope, field: str) -> Text:
        if error := member["error"]:
            return plain(f"FAILED: {error['message']}" if field == "recommendation" else "", "red")
        return plain(_listed(member["advice"][field]))

    for start in range(0, len(members), _SIDE_BY_SIDE):
        group = members[start : start + _SIDE_BY_SIDE]
        rows = [
            [plain(label.capitalize(), "bold cyan"), *(cell(member, field) for member in group)]
            for field, label in decision.LABELS.items()
        ]
        rows.append([plain("Proof", "dim"), *(plain(_proof(member), "dim") for member in group)])
        grid = table(["", *(member["label"] for member in group)], rows)
        grid.padding, grid.columns[0].width = (0, 1, 1, 1), 14
        yield grid


def _review(report: Envelope) -> Lines:
    advice = report["advice"]
    verdict = advice["verdict"]
    yield plain(verdict.replace("_", " ").upper(), _STYLES[verdict])
    yield Padding(plain(advice["summary"]), (0, 0, 1, 2), expand=False)
    doubted = False
    for finding in advice["findings"]:
        if not finding["verified"] and not doubted:
            yield plain("UNVERIFIED: what these quote is not in the text that was sent\n", "bold")
            doubted = True
        severity = plain(finding["severity"].upper(), _STYLES.get(finding["severity"], "bold"))
        yield Text.assemble(severity, " ", _place(finding))
        yield Padding(plain(finding["finding"]), (0, 0, 0, 2), expand=False)
        yield Padding(_code(finding), (0, 0, 0, 2), expand=False)
        yield Padding(plain(f"Fix: {finding['recommendation']}"), (0, 0, 1, 2), expand=False)
    if advice["missing"]:
        yield from _section("MISSING", advice["missing"])


def _place(quoted: Json) -> str:
    return one_line(f"{quoted['file']}:{quoted['line']}")


def _code(quoted: Json) -> RenderableType:
    from rich.syntax import Syntax

    return Syntax(
        printable(quoted["quote"]),
        Syntax.guess_lexer(quoted["file"]),
        theme="ansi_dark",
        line_numbers=quoted["verified"],
        start_line=int(quoted["line"]),
        word_wrap=True,
    )


def _debate(report: Envelope) -> Lines:
    advice, identifier = report["advice"], str(report["consultation_id"])
    for ruling in advice["rulings"]:
        notes = ", disputed" if ruling["disputed"] else ""
        if ruling["outcome"] != ruling["ruling"]:
            notes += f" (ruled {ruling['ruling']}, on a quotation that is not in the exhibits)"
        outcome = plain(ruling["outcome"], _STYLES[ruling["outcome"]])
        yield Text.assemble(plain(f"Claim {ruling['claim']}: ", "bold"), outcome, notes)
        if ruling["verified"]:
            yield plain(f"  {_place(ruling)}", "dim")
            yield Padding(_code(ruling), (0, 0, 0, 2), expand=False)
        yield Padding(plain(ruling["reason"]), (0, 0, 1, 2), expand=False)
    for key in filter(advice.get, debate.LISTS):
        yield from _section(key.replace("_", " ").upper(), advice[key])
    yield from _section("VERDICT", advice["verdict"])
    next_step = f'Accept or rebut: advisor follow-up {identifier[:8]} "..."'
    state = "The debate has ended." if advice["ended"] else next_step
    yield plain(f"Round {advice['round']} of {debate.ROUNDS}. {state}")


def _footer(report: Envelope) -> Lines:
    yield from _exhibits(report["exhibits"])
    used = report["usage"]
    tokens = count(used["totals"]["input"] + used["totals"]["output"], "token")
    digest = f", with a digest of {report['continuity']}" if "continuity" in report else ""
    yield plain(
        f"{_proof(report)}, {tokens}, {used['total_duration_ms'] / 1000:.1f} s{digest}", "dim"
    )


def _proof(report: Envelope) -> str:
    identifier = f"id {str(report['consultation_id'])[:8]}"
    if not (proof := report["runtime"]):
        return identifier
    return f"{identifier}: {proof['model']}, {proof['effort']} effort, no tool call"


def _exhibits(exhibits: list[Exhibit]) -> Lines:
    sent = [one for one in exhibits if not one["omitted"]]
    if sent:
        size = count(sum(one["bytes"] for one in sent), "byte")
        masked = count(sum(one["masked"] for one in sent), "secret")
        yield plain(f"{count(len(sent), 'exhibit')}, {size}, {masked} masked", "dim")
    left_out = [one for one in exhibits if one["omitted"]]
    for one in left_out[:_MOST_LISTED]:
        yield plain(one_line(f"Left out: {one['source']} ({one['omitted']})"), "dim")
    if len(left_out) > _MOST_LISTED:
        yield plain(f"Left out: {len(left_out) - _MOST_LISTED} more, which --json lists", "dim")


# By the first line of the envelope's `response`.
_VIEWS = {
    "ADVISOR RESPONSE": _decision,
    "ADVISOR ANSWER": _answer,
    "ADVISOR PANEL": _panel,
    "ADVISOR REVIEW": _review,
    "ADVISOR DEBATE": _debate,
}
