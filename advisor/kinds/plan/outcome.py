"""What the hook says of a plan's review: one line for the person, and objections for the agent."""

from advisor.core import text
from advisor.core.records import Severity
from advisor.engine.envelope import Envelope
from advisor.kinds.hook_outcome import Outcome, for_the_agent, for_the_person, pointer_to
from advisor.kinds.plan.challenge import Challenge


def of(envelope: Envelope, block_on: Severity) -> Outcome:
    if error := envelope.error:
        if error.code == "project_denied":
            return Outcome()
        message = f"Advisor: the plan was not reviewed. {error.message} {error.hint}"
        return Outcome(message=message, failed=True)
    challenge = envelope.advice_as(Challenge)
    serious = challenge.at_or_above(block_on)
    pointer = pointer_to(envelope)
    if not serious:
        summary = for_the_person(challenge.summary)
        return Outcome(message=f"Advisor has no serious objection to the plan. {summary} {pointer}")
    found = text.count(len(serious), "serious objection")
    first = for_the_person(serious[0].objection)
    opening = (
        f"An independent review of your plan has {found}. Each is an opinion, not an order. Check "
        "each; then present the plan again, changed or with your reasons for keeping it."
    )
    listed = for_the_agent([str(objection) for objection in serious])
    return Outcome(
        message=f"Advisor sent the plan back to the agent with {found}. {first} {pointer}",
        objection="\n".join([opening, *listed]),
    )
