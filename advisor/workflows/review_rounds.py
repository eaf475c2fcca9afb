"""One thread of a review: ask, serve what the advisor needs, and check what it found."""

from collections.abc import Iterable

from advisor.core.errors import AdvisorError
from advisor.core.records import Json
from advisor.engine import envelope
from advisor.engine.plan import Script
from advisor.engine.thread import Thread
from advisor.exhibits import exhibit, files, search, secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.quotes import Sent
from advisor.exhibits.workspace import Workspace
from advisor.kinds import review

ROUNDS = 3
ROUND_BYTES = 150_000


def conduct(thread: Thread, script: Script) -> None:
    answer, unmet = thread.turn(script.kind, script.prompt), dict[str, str]()
    for number in range(1, ROUNDS + 1):
        if not answer["needs"]:
            break
        thread.say(f"round {number} of {ROUNDS}: serving what the advisor asked for")
        prompt, served = _serve(thread.plan.workspace, answer["needs"], unmet)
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


def _serve(
    workspace: Workspace, needs: list[Json], unmet: dict[str, str]
) -> tuple[str, list[Exhibit]]:
    """Answer needs under the rules that bind callers. What is not met is noted in `unmet`."""
    workspace = workspace._replace(folder=workspace.root)
    room, notes, served = files.Room(ROUND_BYTES), [], list[Exhibit]()
    for need in needs:
        try:
            found, note = _fetch(workspace, need, room)
            served += found
            problem = next(iter(gaps(found)), None)
        except AdvisorError as error:
            # That a file does not exist is an answer. Our own messages would name local paths.
            note = f"refused ({error.detail or error.code})"
            problem = None if error.detail == files.MISSING else note
        # A range of a file meets an earlier need for all of it.
        key = (need["path"] or "").partition(":")[0] or _name(need)
        if problem:
            unmet[key] = f"{_name(need)} was needed: {problem}"
        else:
            unmet.pop(key, None)
        notes.append(f"{_name(need)}: {note}")
    listed = [one for one in served if one.omitted and one.weight][:100]
    sent = exhibit.render([one for one in served if not one.omitted] + listed)
    return secrets.mask("\n".join(["What you asked for:", *notes]))[0] + sent, served


def _fetch(workspace: Workspace, need: Json, room: files.Room) -> tuple[list[Exhibit], str]:
    if need["path"]:
        found = list(files.attach(workspace, need["path"], room))
        return found, "too large in all; ask for less" if gaps(found) else "below"
    found, whole = search.search(workspace, need["search"], room)
    return found, (
        "below" if found else "no match"
    ) if whole else "only the first matches; narrow it"


def _name(need: Json) -> str:
    what = "path" if need["path"] else "search"
    return f"{what} {exhibit.quoted(need[what][:200])}"
