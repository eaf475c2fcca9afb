"""An answer, for a person."""

from collections.abc import Iterator

from advisor.engine.envelope import Envelope
from advisor.kinds.ask import reply
from advisor.kinds.blocks import Block, Data, Paragraph, section


def view(envelope: Envelope) -> Iterator[Block]:
    # The response in a caller's own schema is that JSON, with no heading.
    if not str(envelope.response).startswith(reply.HEADING):
        yield Data(envelope.advice)
        return
    answer = envelope.advice_as(reply.Reply)
    yield Paragraph(answer.answer)
    if answer.questions:
        yield from section("QUESTIONS FOR YOU", answer.questions)
