"""One thread of a review: ask, serve what the advisor needs, and check what it found."""

from collections.abc import Iterable

from advisor.core.errors import AdvisorError
from advisor.core.records import Json
from advisor.engine import envelope
from advisor.engine.plan import Script
from advisor.engine.thread import Thread
from advisor.exhibits import exhibit, files, secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.needs import Source
from advisor.exhibits.quotes import Sent
from advisor.kinds import review

ROUNDS = 3
ROUND_BYTES = 150_000
_PARTLY = "only a part could be sent; ask for less"


def conduct(tip: str | None, thread: Thread, script: Script) -> None:
    """`tip` is the revision under review, from which needs are served."""
    answer, unmet = thread.turn(script.kind, script.prompt), dict[str, str]()
    for number in range(1, ROUNDS + 1):
        if not answer["needs"]:
            break
        thread.stage = f"round {number} of {ROUNDS}"
        thread.say("serving what the advisor asked for")
        prompt, served = _serve(Source(thread.plan.workspace, tip), answer["needs"], unmet)
        envelope.add_exhibits(thread.report, served)
        if number == ROUNDS:
            prompt += "\nNothing more can be served. Give your final answer."
        answer = thread.turn(script.kind, prompt)
    missing = gaps(thread.plan.exhibits) + list(unmet.values())
    missing += [f"{_name(need)} was still needed: {need['reason']}" for need in answer["needs"]]
    if answer["verdict"] == "insufficient_context" and not missing:
        missing.append(f"the advisor could not judge: {answer['summary']}")
    sent = Sent(thread.prompts)
    findings = [review.verify(finding, sent) for finding in answer["findings"]]
    findings += review.secret_findings(thread.plan.exhibits)
    advice = review.conclude(answer["summary"], findings, answer["needs"], missing)
    envelope.complete(thread.report, advice, review.render(advice))


def gaps(exhibits: Iterable[Exhibit]) -> list[str]:
    return [
        f"{one.path} was not sent: {one.omitted}" for one in exhibits if one.omitted in exhibit.GAPS
    ]


def _serve(source: Source, needs: list[Json], unmet: dict[str, str]) -> tuple[str, list[Exhibit]]:
    """Answer needs under the rules that bind callers. What is not met is noted in `unmet`."""
    room, notes, served = files.Room(ROUND_BYTES), [], list[Exhibit]()
    for need in needs:
        found, note, met = _fetch(source, need, room)
        served += found
        notes.append(f"{_name(need)}: {note}")
        key = need["search"] or need["path"].partition(":")[0]
        if not met:
            unmet[key] = f"{_name(need)} was needed: {note}"
        elif found:
            # A range, a file in a folder or a longer search is how a need is narrowed.
            for wider in [k for k, why in unmet.items() if k in key and why.endswith(_PARTLY)]:
                del unmet[wider]
    listed = [one for one in served if one.omitted and one.weight][:100]
    sent = exhibit.render([one for one in served if not one.omitted] + listed)
    return secrets.mask("\n".join(["What you asked for:", *notes]))[0] + sent, served


def _fetch(source: Source, need: Json, room: files.Room) -> tuple[list[Exhibit], str, bool]:
    """The exhibits, a note to the advisor, and whether the need is met."""
    try:
        if need["path"]:
            found, whole = source.path(need["path"], room), True
        else:
            found, whole = source.search(need["search"], room)
    except AdvisorError as error:
        # That a file does not exist is an answer. Our own messages would name local paths.
        return [], f"refused ({error.detail or error.code})", error.detail == exhibit.MISSING
    if gaps(found) or not whole:
        return found, _PARTLY, False
    return found, "below" if found else "no match", True


def _name(need: Json) -> str:
    what = "path" if need["path"] else "search"
    return f"{what} {exhibit.quoted(need[what][:200])}"
