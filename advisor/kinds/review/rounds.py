"""One thread of a review: ask, serve what the advisor needs, and check what it found."""

from advisor.core.errors import AdvisorError
from advisor.engine import failures
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits import needs
from advisor.exhibits.revision import Revision
from advisor.kinds.review import findings
from advisor.kinds.review.findings import Review
from advisor.kinds.review.requests import Request

ROUNDS = 3
ROUND_BYTES = 150_000
_LAST_ROUND = "\nNothing more can be served. Give your final answer."


def conduct(session: Session, request: Request, revision: Revision) -> Answer[Review]:
    form = findings.form()
    supply = needs.Supply(revision)
    answer = session.ask(form, request.message, request.exhibits)
    missing = []
    for number in range(1, ROUNDS + 1):
        if not answer.needs:
            break
        try:
            served = supply.serve(answer.needs, min(ROUND_BYTES, session.room(form) * 2 // 3))
            message = served.text + _LAST_ROUND if number == ROUNDS else served.text
            answer = session.ask(
                form, message, served.exhibits, stage=f"round {number} of {ROUNDS}"
            )
        except AdvisorError as error:
            if error.code in ("cancelled", "runtime_unverified"):
                raise
            # The earlier answer has been proven and paid for, so it stands.
            missing.append(f"the next request failed: {failures.describe(error).message}")
            break
    missing += supply.unmet
    missing += [f"{need} was still needed: {need.reason}" for need in answer.needs]
    if answer.verdict == "insufficient_context" and not missing:
        missing.append(f"the advisor could not judge: {answer.summary}")
    checked = [finding.checked(session.manifest) for finding in answer.findings]
    review = findings.conclude(
        summary=answer.summary, findings=checked, needs=answer.needs, missing=missing
    )
    return review.as_answer()
