"""Build envelopes. Each starts out as running, and is completed or failed in place."""

from __future__ import annotations

import uuid
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, cast

from advisor.core import text
from advisor.core.errors import AdvisorError, as_advisor_error
from advisor.core.records import Seat, Usage
from advisor.exhibits import secrets
from advisor.exhibits.exhibit import Exhibit

if TYPE_CHECKING:
    from advisor.engine import shapes

_OUTCOMES: dict[str, shapes.Outcome] = {
    "timed_out": "timed_out",
    "cancelled": "cancelled",
    "response_invalid": "retry_exhausted",
}
_ATTEMPT_OUTCOMES: dict[str, shapes.AttemptOutcome] = {
    "timed_out": "timed_out",
    "cancelled": "cancelled",
    "runtime_unverified": "runtime_failed",
}
_LONGEST_MESSAGE = 700


def new_id() -> str:
    return str(uuid.uuid4())


def running(identifier: str, kind: str | None, seat: Seat | None) -> shapes.Envelope:
    return {
        "schema_version": 3,
        "status": "running",
        "outcome": None,
        "consultation_id": identifier,
        "kind": kind,
        "selection": selection(seat) if seat else None,
        "attempts": [],
        "usage": {"total_duration_ms": 0, "cost_usd": None, "totals": tokens(Usage())},
        "runtime": None,
        "exhibits": [],
        "response": None,
        "advice": None,
        "error": None,
    }


def refusal(error: BaseException, kind: str | None) -> shapes.Envelope:
    """For what failed before it became a consultation."""
    return fail(running(new_id(), kind, None), error)


def complete(envelope: shapes.Envelope, advice: Any, response: str) -> None:
    envelope.update({"status": "completed", "outcome": "accepted"})
    envelope.update({"advice": advice, "response": response})


def fail(envelope: shapes.Envelope, error: BaseException) -> shapes.Envelope:
    named = as_advisor_error(error)
    envelope.update({"status": "unavailable", "outcome": _OUTCOMES.get(named.code, "failed")})
    envelope.update({"advice": None, "response": None, "error": describe(named)})
    return envelope


def describe(error: AdvisorError) -> shapes.Error:
    return {
        "code": error.code,
        "detail": error.detail,
        "message": safe(error.message),
        "hint": safe(error.hint),
    }


def error_of(envelope: shapes.Envelope) -> AdvisorError | None:
    error = envelope["error"]
    return AdvisorError(**error) if error else None


def safe(message: str) -> str:
    """A message may quote a provider or a caller, so it is screened, flattened and bounded."""
    return secrets.excerpt(message[: 100 * _LONGEST_MESSAGE], _LONGEST_MESSAGE)


def new_attempt() -> shapes.Attempt:
    return {"number": 0, "duration_ms": 0, "rejection": None, "outcome": "accepted", "usage": None}


def attempt_outcome(error: AdvisorError) -> shapes.AttemptOutcome:
    return _ATTEMPT_OUTCOMES.get(error.code, "launch_failed")


def add_attempt(envelope: shapes.Envelope, attempt: shapes.Attempt) -> None:
    envelope["attempts"].append({**attempt, "number": len(envelope["attempts"]) + 1})
    if used := attempt["usage"]:
        envelope["usage"]["totals"] = tokens(Usage(**envelope["usage"]["totals"]) + Usage(**used))


def add_cost(envelope: shapes.Envelope, cost: float | None) -> None:
    if cost is not None:
        envelope["usage"]["cost_usd"] = round((envelope["usage"]["cost_usd"] or 0) + cost, 8)


def add_exhibits(envelope: shapes.Envelope, exhibits: Iterable[Exhibit]) -> None:
    envelope["exhibits"] += [
        {
            "source": exhibit.source,
            "sha256": None if exhibit.omitted else exhibit.sha256,
            "bytes": text.size(exhibit.body),
            "masked": exhibit.masked,
            "omitted": exhibit.omitted,
        }
        for exhibit in exhibits
    ]


def selection(seat: Seat) -> shapes.Selection:
    return {
        "tier": seat.name,
        "backend": seat.backend,
        "model": seat.model,
        "effort": seat.effort,
        "source": seat.source,
        "source_revision": seat.revision,
    }


def tokens(usage: Usage) -> shapes.Tokens:
    return cast("shapes.Tokens", dict(vars(usage)))


def exit_status(envelope: shapes.Envelope) -> int:
    error = envelope["error"]
    return {"usage": 2, "cancelled": 130}.get(error["code"], 1) if error else 0
