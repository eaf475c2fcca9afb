"""A panel's opinions, for a person."""

from collections.abc import Iterator

from advisor.engine.envelope import Envelope
from advisor.kinds import decision
from advisor.kinds.blocks import Block, Heading, Paragraph, SideBySide


def view(envelope: Envelope) -> Iterator[Block]:
    if envelope.members:
        yield SideBySide([list(_column(member)) for member in envelope.members])
    else:
        # One member, fetched by its own id.
        yield from decision.KIND.view(envelope)


def _column(member: Envelope) -> Iterator[Block]:
    if member.error:
        yield Heading(f"== {member.label}", "bad")
        yield Paragraph(f"FAILED: {member.error.message}")
    else:
        yield Heading(f"== {member.label}", "good")
        yield from decision.KIND.view(member)
