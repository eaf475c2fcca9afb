"""What a tool returns of an envelope: each answer once, with the verdict first.

All of it goes into the root's context, so what the root cannot act on is left out. `result --json`
has the whole.
"""

from advisor.core import plain
from advisor.core.records import Json
from advisor.engine.envelope import Envelope

_MOST_LEFT_OUT = 5
_SEAT = ("tier", "backend", "model", "effort")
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
    return brief | _left_out(envelope)


def _member(member: Envelope, with_answer: bool) -> Json:
    whole = member.to_json()
    brief = _only(whole, "label", "status", "error", "consultation_id")
    return (
        _only(whole, "label", "advice") | brief | _seat_and_proof(whole) if with_answer else brief
    )


def _seat_and_proof(whole: Json) -> Json:
    return {
        "selection": whole["selection"] and _only(whole["selection"], *_SEAT),
        "runtime": whole["runtime"] and _only(whole["runtime"], *_PROOF),
    }


def _left_out(envelope: Envelope) -> Json:
    left_out = [plain.dump(one) for one in envelope.exhibits if one.omitted]
    shown: Json = {
        "exhibits": [_only(one, "source", "omitted") for one in left_out[:_MOST_LEFT_OUT]]
    }
    if len(left_out) > _MOST_LEFT_OUT:
        shown["more_omitted"] = len(left_out) - _MOST_LEFT_OUT
    return shown


def _only(values: Json, *keys: str) -> Json:
    return {key: values[key] for key in keys if key in values}
