"""At most three rounds, in one thread."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated

from advisor.core import plain
from advisor.core.errors import AdvisorError
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.manifest import Entry, Manifest
from advisor.kinds.arguments import Attaching, described
from advisor.kinds.debate import claims, rulings
from advisor.kinds.debate.rulings import ROUNDS, Round
from advisor.store import consultations, database


@dataclass(frozen=True, kw_only=True)
class Arguments(Attaching):
    packet: Annotated[str, described("A position, then claims numbered 1., 2., ...")]


@dataclass(frozen=True, kw_only=True)
class State:
    """What the next round needs to know."""

    claims: int
    round: int
    ended: bool
    sent: list[Entry] = field(default_factory=list)


def run(session: Session, arguments: Arguments) -> Answer[Round]:
    written = session.screen(arguments.packet, "The debate")
    session.report.question = written
    form = rulings.form(claims.count(written))
    exhibits = arguments.exhibits(session)
    if all(one.omitted for one in exhibits):
        raise AdvisorError(
            "usage", "A debate is ruled on exhibits, and this has none.", "Attach files or a diff."
        )
    answer = session.ask(form, written, exhibits)
    return _conclude(session, answer, session.manifest, number=1)


def next_round(session: Session, message: str, exhibits: Sequence[Exhibit]) -> Answer[Round]:
    _open_state(session)
    # Once the thread is ours, read it again: another follow-up may have gone first.
    session.begin()
    state = _open_state(session)
    answer = session.ask(rulings.form(state.claims), message, exhibits)
    manifest = Manifest.recovered(state.sent, session.evidence.prompts)
    manifest.add(exhibits)
    return _conclude(session, answer, manifest, number=state.round + 1)


def _conclude(session: Session, answer: Round, manifest: Manifest, number: int) -> Answer[Round]:
    checked = answer.checked(manifest, number)
    session.report.state = State(
        claims=len(checked.rulings), round=number, ended=checked.ended, sent=manifest.entries()
    )
    return checked.as_answer()


def _open_state(session: Session) -> State:
    with database.transaction() as db:
        rounds = consultations.in_thread(db, str(session.resumed_thread))
    states = [plain.load(State, one.ending.state) for one in rounds if one.ending]
    if not states or states[-1].ended:
        raise AdvisorError(
            "usage",
            f"This debate has ended: nothing is disputed, or it had its {ROUNDS} rounds.",
            "Start a new one if there is new evidence.",
        )
    return states[-1]
