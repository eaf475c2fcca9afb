"""Put a kind's view together with what every result says of itself."""

import time
from collections.abc import Iterator
from dataclasses import dataclass

from advisor.core.text import count, listed
from advisor.engine.envelope import Envelope, Listing
from advisor.jobs.history import headline
from advisor.jobs.results import Exchange, Story
from advisor.kinds import registry
from advisor.kinds.blocks import Block, Bullets, Data, Note, Paragraph

_MOST_LISTED = 10
_LONGEST_TITLE = 160


@dataclass(frozen=True)
class Chapter:
    title: str
    blocks: list[Block]


@dataclass(frozen=True)
class Page:
    title: str
    chapters: list[Chapter]


def result(envelope: Envelope) -> list[Block]:
    blocks = _view(envelope)
    if any(isinstance(block, Data) for block in blocks):
        return blocks
    members = [Note(f"{one.label}: {_proof(one)}") for one in envelope.members]
    return [*blocks, *exhibit_notes(envelope.exhibits), *members, Note(_summary(envelope))]


def story(told: Story) -> Page:
    """To share, or to commit as a decision record."""
    first = told.first
    chapters = [Chapter("Question", [Paragraph(first.question)])] if first.question else []
    chapters.append(Chapter("Advice", _view(first.envelope)))
    for number, later in enumerate(told.follow_ups, 1):
        asked = [Paragraph(later.question)] if later.question else []
        chapters.append(Chapter(f"Follow-up {number}", [*asked, *_view(later.envelope)]))
    proofs = [block for one in (first, *told.follow_ups) for block in _proven(one)]
    chapters.append(Chapter("What was proven", proofs))
    return Page(headline(first.question or "", _LONGEST_TITLE) or "A second opinion", chapters)


def exhibit_notes(exhibits: list[Listing]) -> Iterator[Note]:
    if sent := [one for one in exhibits if not one.omitted]:
        size = count(sum(one.bytes for one in sent), "byte")
        masked = count(sum(one.masked for one in sent), "secret")
        yield Note(f"{count(len(sent), 'exhibit')}, {size}, {masked} masked")
    left_out = [one for one in exhibits if one.omitted]
    for one in left_out[:_MOST_LISTED]:
        size = f", {count(one.bytes, 'byte')}" if one.bytes else ""
        yield Note(f"Left out: {one.source} ({one.omitted}{size})")
    if len(left_out) > _MOST_LISTED:
        yield Note(f"Left out: {len(left_out) - _MOST_LISTED} more, which --json lists")


def _view(envelope: Envelope) -> list[Block]:
    return list(registry.get(str(envelope.kind)).view(envelope))


def _summary(envelope: Envelope) -> str:
    used = envelope.usage
    parts = [
        _proof(envelope),
        count(used.totals.tokens, "token"),
        f"{used.total_duration_ms / 1000:.1f} s",
    ]
    if envelope.masked:
        parts.append(f"{count(envelope.masked, 'secret')} masked in your text")
    if digested := envelope.added_as("continuity", int):
        parts.append(f"with a digest of {digested}")
    return ", ".join(parts)


def _proof(envelope: Envelope) -> str:
    identifier = f"id {envelope.consultation_id[:8]}"
    if not (proof := envelope.runtime):
        return identifier
    calls = count(proof.tool_calls, "tool call") if proof.tool_calls else "no tool call"
    tool = registry.get(str(envelope.kind)).tool
    if tool and tool.open_world:
        calls = "no tool but web search"
    return f"{identifier}: {proof.model}, {proof.effort} effort, {calls}"


def _proven(exchange: Exchange) -> Iterator[Block]:
    envelope = exchange.envelope
    day = time.strftime("%Y-%m-%d", time.localtime(exchange.started))
    yield Paragraph(f"{day}, {_summary(envelope)}")
    facts = []
    for one in envelope.members or [envelope]:
        if proof := one.runtime:
            facts.append(
                f"{one.label or 'Advisor'}: {proof.served_model or proof.model}, through "
                f"{proof.transport}, sandbox {proof.sandbox_policy_type}, thread {proof.thread_id}"
            )
    if sent := [one.source for one in envelope.exhibits if not one.omitted]:
        facts.append(f"Shown: {listed(sent, _MOST_LISTED)}")
    yield Bullets([*facts, *(note.text for note in exhibit_notes(envelope.exhibits))])
