"""Advice, for a person."""

from collections.abc import Iterator

from advisor.engine.envelope import Envelope
from advisor.kinds.blocks import Block, section
from advisor.kinds.decision.advice import Advice, Blind


def view(envelope: Envelope) -> Iterator[Block]:
    if blind := envelope.added_as("blind", Blind):
        first = blind.first_view
        yield from section("BEFORE SEEING THE OPTIONS", f"{first.recommendation}\n{first.why}")
        yield from section("CHANGED ITS MIND", "yes" if blind.changed_mind else "no")
    for label, content in envelope.advice_as(Advice).labelled().items():
        yield from section(label, content)
