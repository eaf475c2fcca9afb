"""One thread of a review: ask, serve what the advisor needs, and check what it found."""

from collections.abc import Iterable

from advisor.core.errors import AdvisorError
from advisor.engine import failures
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.needs import Supply
from advisor.exhibits.revision import Revision
from advisor.kinds.review import findings
from advisor.kinds.review.findings import Review

ROUNDS = 3
ROUND_BYTES = 150_000


def conduct(
    session: Session, message: str, exhibits: list[Exhibit], tip: str | None
) -> Answer[Review]:
    """`tip` is the revision under review, from which needs are served."""
    form = findings.form()
    answer = session.ask(form, message, exhibits)
    supply = Supply(Revision(session.workspace, tip))
    missing = []
    for number in range(1, ROUNDS + 1):
        if not answer.needs:
            break
        served = supply.serve(answer.needs, ROUND_BYTES)
        notes = served.text
        if number == ROUNDS:
            notes += "\nNothing more can be served. Give your final answer."
        try:
            answer = session.ask(form, notes, served.exhibits, stage=f"round {number} of {ROUNDS}")
        except AdvisorError as error:
            if error.code in ("cancelled", "runtime_unverified"):
                raise
            # The earlier answer has been proven and paid for, so it stands.
            missing.append(f"round {number} failed: {failures.describe(error).message}")
            break
    missing += supply.unmet
    missing += [f"{need} was still needed: {need.reason}" for need in answer.needs]
    if answer.verdict == "insufficient_context" and not missing:
        missing.append(f"the advisor could not judge: {answer.summary}")
    checked = [finding.checked(session.manifest) for finding in answer.findings]
    return findings.conclude(
        summary=answer.summary, findings=checked, needs=answer.needs, missing=missing
    ).as_answer()


def gaps(exhibits: Iterable[Exhibit]) -> list[str]:
    return [
        f"{one.path} was not sent: {one.omitted}" for one in exhibits if one.omitted in exhibit.GAPS
    ]
