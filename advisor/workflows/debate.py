"""Rulings on claims, over at most three rounds in one thread."""

from advisor.core.errors import AdvisorError
from advisor.core.records import Json
from advisor.engine import envelope
from advisor.engine.plan import Plan, Script
from advisor.engine.thread import Thread
from advisor.exhibits import exhibit
from advisor.exhibits.quotes import Sent
from advisor.kinds import debate
from advisor.system import database, store
from advisor.workflows.request import Request, words


def plan(request: Request, written: str) -> Plan:
    written = words(written, "The debate")
    kind = debate.kind(debate.count_claims(written))
    exhibits = request.exhibits()
    if all(one.omitted for one in exhibits):
        raise AdvisorError(
            "usage", "A debate is ruled on exhibits, and this has none.", "Attach files or a diff."
        )
    script = Script(kind, written + exhibit.render(exhibits), _conduct)
    return request.plan("debate", script, written, exhibits)


def next_round(thread_id: str, prompt: str) -> Script:
    return Script(debate.kind(_open_state(thread_id)["claims"]), prompt, _conduct)


def _conduct(thread: Thread, script: Script) -> None:
    # Read again, now that the thread is ours: another follow-up may have gone first.
    number = _open_state(thread.id)["round"] + 1 if thread.id else 1
    answer = thread.turn(script.kind, script.prompt)
    advice = debate.conclude(answer, Sent(thread.prompts), number)
    thread.state = {"claims": len(advice["rulings"]), "round": number, "ended": advice["ended"]}
    envelope.complete(thread.report, advice, debate.render(advice))


def _open_state(thread_id: str) -> Json:
    with database.transaction() as db:
        rounds = [entry.ending.state for entry in store.thread(db, thread_id) if entry.ending]
    if not rounds or not rounds[-1] or rounds[-1]["ended"]:
        raise AdvisorError(
            "usage",
            f"This debate has ended: nothing is disputed, or it had its {debate.ROUNDS} rounds.",
            "Start a new one if there is new evidence.",
        )
    return rounds[-1]
