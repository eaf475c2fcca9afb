"""What the gate says of a review: one line for the person and, if it blocks, more for the agent."""

from collections.abc import Iterator

from advisor.core import plain, text
from advisor.core.records import Severity
from advisor.engine.envelope import Envelope, Failure, Listing
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.subject.extent import Extent
from advisor.kinds.gate.run import ALREADY_REVIEWED, NO_CHANGE
from advisor.kinds.hook_outcome import Outcome, for_the_agent, for_the_person, pointer_to
from advisor.kinds.review.findings import Finding, Review
from advisor.turns.notes import BLOCKED, Note


def of(envelope: Envelope, note: Note, block_on: Severity) -> Outcome:
    """`note` is as it was before this review."""
    if envelope.error:
        return _without_a_review(envelope.error, envelope, note)
    review = envelope.advice_as(Review)
    serious = [one for one in review.severe(block_on) if not _is_left_over(one, note)]
    found = text.count(len(serious), "serious finding")
    if not serious:
        verdict = "no serious finding."
    elif note.stage == BLOCKED:
        verdict = f"{found} left, and the agent is not sent back again. {_first_of(serious)}"
    else:
        verdict = f"{found}, sent back to the agent. {_first_of(serious)}"
    pointer = pointer_to(envelope)
    remarks = [*_remarks(review, note, block_on), *_by_others(envelope), *_on_the_record(envelope)]
    message = " ".join([f"Advisor {_what_was_done(envelope, note)}: {verdict}", *remarks, pointer])
    if not serious or note.stage == BLOCKED:
        return Outcome(message=message)
    return Outcome(
        message=message,
        objection=_objection(serious, envelope, note),
        if_unfixed=f"Advisor: the agent changed nothing after {found}. "
        f"{_first_of(serious)} {pointer}",
    )


def _without_a_review(error: Failure, envelope: Envelope, note: Note) -> Outcome:
    if error.code == "project_denied":
        return Outcome()
    if error.detail == ALREADY_REVIEWED:
        return Outcome(message=note.if_unfixed)
    if error.detail == NO_CHANGE:
        withdrawn = ["The agent took its change back."] if note.stage == BLOCKED else []
        remarks = [*withdrawn, *_by_others(envelope)]
        return Outcome(message=" ".join(["Advisor:", *remarks]) if remarks else "")
    skipped = "the fix was not checked" if note.stage == BLOCKED else "this turn was not reviewed"
    left_out = _left_out(envelope)
    if left_out and len(left_out) == len(envelope.exhibits):
        first = for_the_person(f"{left_out[0].source} ({left_out[0].omitted})")
        named = f"{first}{_and_more(len(left_out))}"
        return Outcome(message=f"Advisor: {skipped}. All that changed is left out: {named}.")
    return Outcome(message=f"Advisor: {skipped}. {error.message} {error.hint}", failed=True)


def _what_was_done(envelope: Envelope, note: Note) -> str:
    scope = plain.load(Extent, envelope.added["scope"])
    size = f"{text.count(scope.files, 'file')}, +{scope.added:,} -{scope.removed:,}"
    if left_out := _left_out(envelope):
        size += f", {len(left_out):,} left out"
    if note.stage == BLOCKED:
        return f"checked the fix ({size})"
    if note.assumed:
        return f"had no note of the turn's start, and reviewed the uncommitted change ({size})"
    return f"reviewed this turn ({size})"


def _left_out(envelope: Envelope) -> list[Listing]:
    return [one for one in envelope.exhibits if one.role == "subject" and one.omitted]


def _is_left_over(finding: Finding, note: Note) -> bool:
    """An earlier review raised it, and this turn has changed nothing near it."""
    if finding.status != "open" or note.stage == BLOCKED:
        return False
    return not Exhibit(source=finding.file, path=finding.file, body=finding.code).changed_lines()


def _remarks(review: Review, note: Note, block_on: Severity) -> Iterator[str]:
    verified = review.severe(block_on)
    if left_over := [one for one in verified if _is_left_over(one, note)]:
        yield f"Still open from before this turn: {_first_of(left_over)}"
    unverified = review.severe(block_on, verified=False)
    if unverified:
        doubtful = text.count(len(unverified), "serious finding")
        yield f"Unverified, so not blocking: {doubtful}. {_first_of(unverified)}"
    if lesser := len(review.findings) - len(verified) - len(unverified):
        yield f"{text.count(lesser, 'lesser finding')}."
    if review.dismissed:
        yield f"{review.dismissed:,} dismissed."
    if review.missing:
        first = for_the_person(review.missing[0]).rstrip(".")
        yield f"Incomplete: {first}{_and_more(len(review.missing))}."


def _by_others(envelope: Envelope) -> Iterator[str]:
    if paths := envelope.added.get("by_others"):
        first = for_the_person(paths[0])
        yield f"Changed by someone else, and not reviewed: {first}{_and_more(len(paths))}."


def _on_the_record(envelope: Envelope) -> Iterator[str]:
    """Why is among the result's warnings. Here it would be repeated in every turn."""
    if envelope.attempts and not any(listed.role == "record" for listed in envelope.exhibits):
        yield "The advisor did not see the turn's record."


def _first_of(findings: list[Finding]) -> str:
    first = findings[0]
    described = f"[{first.severity}] {first.file}:{first.line}: {first.finding}"
    shown = for_the_person(described)
    return f"{shown} (id {first.id}){_and_more(len(findings))}"


def _and_more(total: int) -> str:
    return f" (and {total - 1:,} more)" if total > 1 else ""


def _objection(serious: list[Finding], envelope: Envelope, note: Note) -> str:
    subject = "the uncommitted change" if note.assumed else "what you changed in this turn"
    opening = (
        f"An independent review of {subject} has {text.count(len(serious), 'serious finding')}. "
        "Each quotes real code, but is an opinion, not an order. Check each; then fix it, or tell "
        "the user why it is wrong."
    )
    listed = for_the_agent([finding.describe() for finding in serious])
    closing = f"All findings: `result {envelope.consultation_id}`. To discuss them: `follow-up`."
    return "\n".join([opening, *listed, closing])
