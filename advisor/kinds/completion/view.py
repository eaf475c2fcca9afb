"""A judged claim, for a person."""

from collections.abc import Iterator

from advisor.engine.envelope import Envelope
from advisor.exhibits.subject.extent import Extent
from advisor.kinds.blocks import Block, Code, Heading, Note, Paragraph, Tone, section
from advisor.kinds.completion.judgement import Judgement, Requirement, State, Verdict

_TONES: dict[State | Verdict, Tone] = {
    "met": "good",
    "complete": "good",
    "unmet": "bad",
    "incomplete": "bad",
    "unproven": "warning",
}


def view(envelope: Envelope) -> Iterator[Block]:
    judgement = envelope.advice_as(Judgement)
    yield Heading(judgement.verdict.upper(), _TONES[judgement.verdict])
    yield Paragraph(judgement.recommendation)
    if judgement.facts:
        yield from section("FACTS", judgement.facts)
    for requirement in judgement.requirements:
        yield from _requirement(requirement)
    scope = envelope.added_as("scope", Extent)
    has_record = any(one.role == "record" for one in envelope.exhibits)
    change = f"Change: {scope.description}." if scope else "No change was sent."
    yield Note(f"{change} Judged {'with the' if has_record else 'with no'} record.")


def _requirement(one: Requirement) -> Iterator[Block]:
    yield Heading(f"{one.state}: {one.requirement}", _TONES[one.state])
    yield Paragraph(one.reason)
    if one.verified:
        yield Paragraph(f"{one.file}:{one.line}")
        yield Code.quoting(str(one.file), str(one.quote), one.line)
