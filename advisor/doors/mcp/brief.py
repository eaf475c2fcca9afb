"""What a tool returns of an envelope: each answer once, with the verdict first.

All of it goes into the root's context, so what the root cannot act on is left out. `result --json`
has the whole.
"""

import json

from advisor.core.records import Json
from advisor.engine.envelope import Envelope

# Beside the advice. Past it, what was left out is counted and not named, but for the first few.
_BUDGET_BYTES = 800
_ALWAYS_NAMED = 2
_PROOF = (
    "thread_id",
    "parent_thread_id",
    "model",
    "effort",
    "sandbox_policy_type",
    "tool_calls",
    "host_context",
)


def of(envelope: Envelope) -> Json:
    whole = envelope.to_json()
    # Members that have no seat in common hold the answers. Otherwise the whole sums them up.
    members_answer = bool(envelope.members) and envelope.selection is None
    brief = _only(whole, "status", "advice", "error")
    if members_answer:
        brief["advice"] = None
        brief["members"] = [_member(member, with_answer=True) for member in envelope.members]
    elif envelope.members:
        brief["members"] = [_member(member, with_answer=False) for member in envelope.members]
    brief |= envelope.added
    if scope := envelope.added.get("scope"):
        brief["scope"] = _only(scope, "name", "description")
    brief |= _only(whole, "warnings", "masked", "follows", "label")
    brief |= _only(whole, "consultation_id", "kind", "outcome", "schema_version")
    brief |= _seat_and_proof(whole)
    brief["usage"] = {"totals": _only(whole["usage"]["totals"], "input", "output")}
    if envelope.error:
        # With none, the input was refused, and the root may correct it.
        brief["attempts"] = whole["attempts"]
    used = len(json.dumps(brief | {"advice": None}))
    return brief | _left_out(envelope, room=_BUDGET_BYTES - used)


def _member(member: Envelope, with_answer: bool) -> Json:
    whole = member.to_json()
    brief = _only(whole, "label", "status", "error", "consultation_id")
    if not with_answer:
        return brief
    return _only(whole, "label", "advice") | brief | _seat_and_proof(whole)


def _seat_and_proof(whole: Json) -> Json:
    selection, runtime = whole["selection"], whole["runtime"]
    if runtime:
        return {
            "selection": _only(selection, "tier", "backend"),
            "runtime": _only(runtime, *_PROOF),
        }
    seat = selection and _only(selection, "tier", "backend", "model", "effort")
    return {"selection": seat, "runtime": None}


def _left_out(envelope: Envelope, room: int) -> Json:
    left_out = [one for one in envelope.exhibits if one.omitted]
    named: list[Json] = []
    for one in left_out:
        longer = [*named, {"source": one.source, "omitted": one.omitted}]
        shown = {"exhibits": longer, "more_omitted": len(left_out)}
        if len(named) >= _ALWAYS_NAMED and len(json.dumps(shown)) > room:
            return {"exhibits": named, "more_omitted": len(left_out) - len(named)}
        named = longer
    return {"exhibits": named}


def _only(values: Json, *keys: str) -> Json:
    return {key: values[key] for key in keys if key in values}
