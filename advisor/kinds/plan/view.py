"""A plan's review, for a person."""

from collections.abc import Iterator

from advisor.engine.envelope import Envelope
from advisor.kinds.blocks import Block, Paragraph, section
from advisor.kinds.plan.challenge import Challenge


def view(envelope: Envelope) -> Iterator[Block]:
    challenge = envelope.advice_as(Challenge)
    yield Paragraph(challenge.summary)
    if challenge.objections:
        yield from section("OBJECTIONS", [str(one) for one in challenge.objections])
