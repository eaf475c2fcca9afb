"""What was found, for a person."""

from collections.abc import Iterator

from advisor.engine.envelope import Envelope
from advisor.kinds.blocks import Block, Note, section
from advisor.kinds.research.answer import Research


def view(envelope: Envelope) -> Iterator[Block]:
    research = envelope.advice_as(Research)
    yield Note(research.caution)
    # Below a heading it is indented, so that no line of it can pass for one of ours.
    yield from section("ANSWER", research.answer)
    yield from section("SOURCES", [str(source) for source in research.sources] or "None is given.")
    yield from section("SEARCHES", research.searches or "None was made: this is from memory.")
    yield Note(f"To consult with it: --attach research:{envelope.consultation_id[:8]}")
