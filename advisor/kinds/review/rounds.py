"""One thread of a review: ask, serve what the advisor needs, and check what it found."""

from collections.abc import Iterable

from advisor.core.errors import AdvisorError
from advisor.engine import failures
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits import exhibit, files, secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.needs import Source
from advisor.kinds.review import findings
from advisor.kinds.review.findings import Need, Review

ROUNDS = 3
ROUND_BYTES = 150_000
_PARTLY = "only a part could be sent; ask for less"


def conduct(
    session: Session, message: str, exhibits: list[Exhibit], tip: str | None
) -> Answer[Review]:
    """`tip` is the revision under review, from which needs are served."""
    form = findings.form()
    answer = session.ask(form, message, exhibits)
    unmet: dict[str, str] = {}
    for number in range(1, ROUNDS + 1):
        if not answer.needs:
            break
        notes, served = _serve(Source(session.workspace, tip), answer.needs, unmet)
        if number == ROUNDS:
            notes += "\nNothing more can be served. Give your final answer."
        try:
            answer = session.ask(form, notes, served, stage=f"round {number} of {ROUNDS}")
        except AdvisorError as error:
            if error.code in ("cancelled", "runtime_unverified"):
                raise
            # The earlier answer has been proven and paid for, so it stands.
            unmet["round"] = f"round {number} failed: {failures.describe(error).message}"
            break
    missing = list(unmet.values())
    missing += [f"{_name(need)} was still needed: {need.reason}" for need in answer.needs]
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


def _serve(source: Source, needs: list[Need], unmet: dict[str, str]) -> tuple[str, list[Exhibit]]:
    """Answer needs under the rules that bind callers. What is not met is noted in `unmet`."""
    room, notes, served = files.Room(ROUND_BYTES), [], list[Exhibit]()
    for need in needs:
        found, note, met = _fetch(source, need, room)
        served += found
        notes.append(f"{_name(need)}: {note}")
        key = need.search or str(need.path).partition(":")[0]
        if not met:
            unmet[key] = f"{_name(need)} was needed: {note}"
        elif found:
            # A range, a file in a folder or a longer search is how a need is narrowed.
            for wider in [k for k, why in unmet.items() if k in key and why.endswith(_PARTLY)]:
                del unmet[wider]
    listed = [one for one in served if one.omitted and one.weight][:100]
    sent = [one for one in served if not one.omitted] + listed
    return secrets.mask("\n".join(["What you asked for:", *notes]))[0], sent


def _fetch(source: Source, need: Need, room: files.Room) -> tuple[list[Exhibit], str, bool]:
    """The exhibits, a note to the advisor, and whether the need is met."""
    try:
        if need.path:
            found, whole = source.path(need.path, room), True
        else:
            found, whole = source.search(str(need.search), room)
    except AdvisorError as error:
        # That a file does not exist is an answer. Our own messages would name local paths.
        return [], f"refused ({error.detail or error.code})", error.detail == exhibit.MISSING
    if gaps(found) or not whole:
        return found, _PARTLY, False
    return found, "below" if found else "no match", True


def _name(need: Need) -> str:
    what = "path" if need.path else "search"
    return f"{what} {exhibit.quoted(str(need.path or need.search)[:200])}"
