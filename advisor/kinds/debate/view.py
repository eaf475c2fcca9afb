"""A round of a debate, for a person."""

from collections.abc import Iterator

from advisor.engine.envelope import Envelope
from advisor.kinds.blocks import Block, Code, Heading, Note, Paragraph, Tone, section
from advisor.kinds.debate.rulings import ROUNDS, Result, Round, Ruling

_TONES: dict[Result, Tone] = {"supported": "good", "refuted": "bad", "unproven": "warning"}


def view(envelope: Envelope) -> Iterator[Block]:
    answer = envelope.advice_as(Round)
    for ruling in answer.rulings:
        yield from _ruling(ruling)
    lists = {
        "COUNTER CLAIMS": answer.counter_claims,
        "CONCESSIONS": answer.concessions,
        "OPEN DISPUTES": answer.open_disputes,
    }
    for title, items in lists.items():
        if items:
            yield from section(title, items)
    yield from section("VERDICT", answer.verdict)
    next_step = f'Accept or rebut: advisor follow-up {envelope.consultation_id[:8]} "..."'
    state = "The debate has ended." if answer.ended else next_step
    yield Note(f"Round {answer.round} of {ROUNDS}. {state}")


def _ruling(ruling: Ruling) -> Iterator[Block]:
    title = f"Claim {ruling.claim}: {ruling.outcome}"
    if ruling.disputed:
        title += ", disputed"
    if ruling.outcome != ruling.ruling:
        title += f" (ruled {ruling.ruling}, on a quotation that is not in the exhibits)"
    yield Heading(title, _TONES[ruling.outcome])
    if ruling.verified:
        yield Paragraph(f"{ruling.file}:{ruling.line}")
        yield Code.quoting(str(ruling.file), str(ruling.quote), ruling.line)
    yield Paragraph(ruling.reason)
