"""One packet to one advisor, plainly or blind."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from advisor.core.errors import AdvisorError
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits.exhibit import Exhibit
from advisor.kinds import forms
from advisor.kinds.arguments import NOT_FOR_TOOLS, described
from advisor.kinds.decision import advice, brief, packet
from advisor.kinds.decision.advice import Advice, Blind
from advisor.kinds.decision.brief import Brief
from advisor.kinds.surroundings import Surrounded


@dataclass(frozen=True, kw_only=True)
class Arguments(Surrounded):
    packet: Annotated[str, described("Sections DECISION, CONTEXT, OPTIONS, BOUNDARIES, REQUEST")]
    blind: Annotated[bool, described("First get a view without OPTIONS")] = False
    # A person may give any note or question, with text piped in beside it.
    free_form: Annotated[bool, NOT_FOR_TOOLS] = False
    context: Annotated[str, NOT_FOR_TOOLS] = ""


def run(session: Session, arguments: Arguments) -> Answer[Advice]:
    written = brief.read(session, arguments.packet, arguments.free_form)
    session.report.question = written.question
    exhibits = arguments.material(session, arguments.context)
    if arguments.blind:
        return _ask_blind(session, written, exhibits).as_answer()
    return arguments.ask(session, advice.form(), written.message, exhibits).as_answer()


def follow_up(session: Session, message: str, exhibits: Sequence[Exhibit]) -> Answer[Advice]:
    return session.ask(advice.form(), message, exhibits).as_answer()


def _ask_blind(session: Session, written: Brief, exhibits: list[Exhibit]) -> Advice:
    """A stated preference sways a model, so it commits to a view before it sees OPTIONS."""
    if not written.is_packet:
        raise AdvisorError(
            "packet_invalid",
            "--blind withholds a packet's OPTIONS section, and this text is no packet.",
            f"Leave out --blind, or give it these headings: {', '.join(packet.SECTIONS)}.",
        )
    text = written.message
    start, end = packet.options_span(text)
    without_options = f"{text[:start]}{text[end:]}\n\n{forms.prose('decision/blind.md')}"
    options = f"{forms.prose('decision/reveal.md')}\n\n{text[start:end]}"
    first_view = session.ask(advice.form(), without_options, exhibits, foreseen=[options])
    # It has been paid for, so it stays in the envelope even if the second turn fails.
    session.report.add("blind", Blind(first_view=first_view, changed_mind=None))
    second = session.ask(advice.reconsidering_form(), options, stage="with the options")
    session.report.add("blind", Blind(first_view=first_view, changed_mind=second.changed_mind))
    return second.advice
