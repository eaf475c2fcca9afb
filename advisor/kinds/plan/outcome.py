"""What the hook says of a plan's review: one line for the person, and objections for the agent."""

from advisor.core import text
from advisor.core.records import Severity
from advisor.engine.envelope import Envelope
from advisor.kinds.gate.outcome import Outcome
from advisor.kinds.plan.challenge import Challenge
from advisor.system import launcher

_MOST_FOR_THE_AGENT = 10
_LONGEST_FOR_THE_AGENT = 1000
_LONGEST_FOR_THE_PERSON = 200


def of(envelope: Envelope, block_on: Severity) -> Outcome:
    if error := envelope.error:
        if error.code == "project_denied":
            return Outcome()
        message = f"Advisor: the plan was not reviewed. {error.message} {error.hint}"
        return Outcome(message=message, failed=True)
    challenge = envelope.advice_as(Challenge)
    serious = challenge.at_or_above(block_on)
    pointer = launcher.spell_out(f"See `advisor result {envelope.consultation_id[:8]}`.")
    if not serious:
        summary = text.shortened(challenge.summary, _LONGEST_FOR_THE_PERSON)
        return Outcome(message=f"Advisor has no serious objection to the plan. {summary} {pointer}")
    found = text.count(len(serious), "serious objection")
    first = text.shortened(serious[0].objection, _LONGEST_FOR_THE_PERSON)
    opening = (
        f"An independent review of your plan has {found}. Each is an opinion, not an order. Check "
        "each; then present the plan again, changed or with your reasons for keeping it."
    )
    listed = [
        f"- {text.shortened(str(objection), _LONGEST_FOR_THE_AGENT)}"
        for objection in serious[:_MOST_FOR_THE_AGENT]
    ]
    return Outcome(
        message=f"Advisor sent the plan back to the agent with {found}. {first} {pointer}",
        objection="\n".join([opening, *listed]),
    )
