"""Seat the panel, and ask each member."""

import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Annotated

from advisor.core.errors import AdvisorError, nearest
from advisor.core.records import Seat
from advisor.engine.form import Answer
from advisor.engine.session import Concluded, Member, Session
from advisor.exhibits.exhibit import Exhibit
from advisor.kinds import forms
from advisor.kinds.arguments import NOT_FOR_TOOLS, Attaching, described
from advisor.kinds.decision import advice, brief
from advisor.kinds.decision.advice import Advice

MOST_MEMBERS = 12
LENSES: dict[str, str] = tomllib.loads(forms.prose("panel/lenses.toml"))


@dataclass(frozen=True, kw_only=True)
class Arguments(Attaching):
    packet: str
    seats: Annotated[list[str], described("Tiers or presets")] = field(default_factory=list)
    lenses: Annotated[list[str], described(", ".join(LENSES))] = field(default_factory=list)
    free_form: Annotated[bool, NOT_FOR_TOOLS] = False


@dataclass(frozen=True)
class Opinions:
    # By each member's label. None for one that failed.
    recommendations: dict[str, str | None]


def run(session: Session, arguments: Arguments) -> Answer[Opinions]:
    seats = _seats(session, arguments.seats)
    lenses = _lenses(arguments.lenses)
    size = len(seats) * len(lenses)
    if not 2 <= size <= MOST_MEMBERS:
        raise AdvisorError(
            "usage",
            f"A panel has 2 to {MOST_MEMBERS} members, and this one has {size}.",
            "Name seats, lenses or both: each seat takes each lens.",
        )
    written = brief.read(session, arguments.packet, arguments.free_form)
    exhibits = arguments.exhibits(session)
    members = [
        Member(
            label=f"{seat.name}/{lens}" if lens else seat.name,
            seat=seat,
            run=partial(_ask, message=written.message, lens=lens, exhibits=exhibits),
        )
        for seat in seats
        for lens in lenses
    ]
    session.report.question = written.question
    session.report.members_apart = True
    session.seat = replace(seats[0], name="(several)") if len(seats) > 1 else seats[0]
    return _side_by_side(session.parallel(members))


def _seats(session: Session, names: list[str]) -> list[Seat]:
    """A tier or preset that the caller picked in the usual way is one more."""
    if session.seat_was_picked or not names:
        names = [session.seat.name, *names]
    return [session.settings.named(name) for name in dict.fromkeys(names)]


def _lenses(names: list[str]) -> Sequence[str | None]:
    for name in names:
        if name not in LENSES:
            raise AdvisorError("usage", f"There is no lens named `{name}`.", nearest(name, LENSES))
    return list(dict.fromkeys(names)) or [None]


def _ask(
    session: Session, message: str, lens: str | None, exhibits: list[Exhibit]
) -> Answer[Advice]:
    if lens:
        message += f"\n\nJudge this above all for {lens}: {LENSES[lens]}."
    return session.ask(advice.form(), message, exhibits).as_answer()


def _side_by_side(results: list[Concluded[Advice]]) -> Answer[Opinions]:
    lines = ["ADVISOR PANEL"]
    recommendations: dict[str, str | None] = {}
    for result in results:
        label = str(result.envelope.label)
        lines.append(f"MEMBER: {label}")
        if result.answer:
            recommendations[label] = result.answer.advice.recommendation
            lines.append(result.answer.response)
        elif error := result.envelope.error:
            recommendations[label] = None
            lines.append(f"FAILED: {error.message}")
    return Answer(Opinions(recommendations), "\n".join(lines))
