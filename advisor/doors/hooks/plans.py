"""The hook that sees a plan before the user is asked to approve it."""

import json
import os

from advisor.doors.hooks import events
from advisor.doors.hooks.events import Event, Reply
from advisor.turns.notes import Notes

# Only the closing message follows a plan in Codex's transcript, and that holds it once more.
_TAIL_BYTES = 512 << 10


def on_plan(event: Event, notes: Notes) -> Reply:
    plan = _plan_in(event)
    if not plan.strip():
        return Reply()
    if notes.plan_was_challenged(event.thread, event.turn):
        if not event.turn:
            # Nothing will show when the next turn begins, and its plan is a new one.
            notes.forget_plan(event.thread)
        return Reply("Advisor: the plan was sent back once, and this version was not reviewed.")
    from advisor.doors.hooks import reviewing

    return reviewing.plan(event, notes, plan)


def _plan_in(event: Event) -> str:
    if event.name == events.BEFORE_TOOL and event.tool == "ExitPlanMode":
        if not event.plan.strip():
            raise events.BadEvent("The agent asked for approval, but wrote no plan down.")
        return event.plan
    if event.name != events.STOP:
        return ""
    written = _proposed(event.transcript, event.turn) if event.host == "codex" else ""
    return written or event.closing.partition("<proposed_plan>")[2].partition("</proposed_plan>")[0]


def _proposed(transcript: str, turn: str) -> str:
    """Codex cuts a plan out of the message that its Stop hook gets, but has written it down."""
    if not os.path.isfile(transcript):
        return ""
    with open(transcript, "rb") as stream:
        stream.seek(max(0, os.path.getsize(transcript) - _TAIL_BYTES))
        lines = stream.read(_TAIL_BYTES).split(b"\n")
    for line in reversed(lines):
        if b'"Plan"' not in line:
            continue
        try:
            payload = json.loads(line)["payload"]
            if payload["item"]["type"] == "Plan":
                return str(payload["item"]["text"]) if payload["turn_id"] == turn else ""
        except (ValueError, LookupError, TypeError, RecursionError):
            continue
    return ""
