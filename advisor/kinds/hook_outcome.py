"""What a hook makes of a review. A model's words appear in it only flattened and cut short."""

from collections.abc import Sequence
from dataclasses import dataclass

from advisor.core import text
from advisor.engine.envelope import Envelope
from advisor.system import launcher

_MOST_FOR_THE_AGENT = 10
_LONGEST_FOR_THE_AGENT = 1000
_LONGEST_FOR_THE_PERSON = 200


@dataclass(frozen=True, kw_only=True)
class Outcome:
    # One line for the person.
    message: str = ""
    # These two are set if it blocks. The second is for the person, should the agent fix nothing.
    objection: str = ""
    if_unfixed: str = ""
    failed: bool = False


def for_the_person(words: str) -> str:
    return text.shortened(words, _LONGEST_FOR_THE_PERSON)


def for_the_agent(points: Sequence[str]) -> list[str]:
    shown = points[:_MOST_FOR_THE_AGENT]
    return [f"- {text.shortened(point, _LONGEST_FOR_THE_AGENT)}" for point in shown]


def pointer_to(envelope: Envelope) -> str:
    return launcher.spell_out(f"See `advisor result {envelope.consultation_id[:8]}`.")
