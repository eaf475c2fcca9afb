"""One packet to several seats or lenses. No model merges the opinions."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from advisor.core.errors import AdvisorError, nearest
from advisor.engine import envelope
from advisor.engine.plan import Group, Plan, single_turn
from advisor.exhibits import exhibit
from advisor.kinds import decision as kind
from advisor.workflows import decision
from advisor.workflows.request import Request, words

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope

MOST_MEMBERS = 12


def plan(
    request: Request, written: str, seats: Sequence[str], lenses: Sequence[str], also: str | None
) -> Plan:
    """`also` is a tier or preset that the caller named in the usual way; it joins the seats."""
    seats = [request.seat.name, *seats] if also else seats
    known = kind.lenses()
    for lens in lenses:
        if lens not in known:
            raise AdvisorError("usage", f"There is no lens named `{lens}`.", nearest(lens, known))
    chosen = [request.workspace.settings.named(name) for name in dict.fromkeys(seats)]
    pairs = [(s, lens) for s in chosen or [request.seat] for lens in dict.fromkeys(lenses or [""])]
    if not 2 <= len(pairs) <= MOST_MEMBERS:
        raise AdvisorError(
            "usage",
            f"A panel has 2 to {MOST_MEMBERS} members, and this one has {len(pairs)}.",
            "Name seats, lenses or both: each seat takes each lens.",
        )
    written = words(written, "The packet")
    asked, exhibits = decision.question(written), request.exhibits()
    prompt, members = written + exhibit.render(exhibits), []
    for seat, lens in pairs:
        slant = f"\n\nJudge this above all for {lens}: {known[lens]}." if lens else ""
        script = single_turn(kind.kind(), prompt + slant, kind.render)
        member = request._replace(seat=seat).plan("panel", script, asked, exhibits)
        members.append(member._replace(label=f"{seat.name}/{lens}" if lens else seat.name))
    whole = request._replace(seat=pairs[0][0]).plan(
        "panel", Group(members, _combine), asked, exhibits
    )
    several = replace(whole.seat, name="(several)")
    return whole._replace(seat=several) if len(chosen) > 1 else whole


def _combine(_plan: Plan, report: Envelope) -> None:
    """The seats and the proofs are the members' own."""
    lines, opinions = ["ADVISOR PANEL"], {}
    for member in report["members"]:
        label, error = member["label"], member["error"]
        opinions[label] = None if error else member["advice"]["recommendation"]
        lines.append(f"MEMBER: {label}")
        lines.append(f"FAILED: {error['message']}" if error else str(member["response"]))
    report["selection"] = None
    envelope.complete(report, {"recommendations": opinions}, "\n".join(lines))
