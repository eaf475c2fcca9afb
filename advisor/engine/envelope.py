"""The result of any consultation. docs/envelope.schema.json is generated from these types."""

import json
import uuid
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypedDict, TypeVar

from advisor.core import plain, text
from advisor.core.errors import AdvisorError, Code
from advisor.core.records import Json, Seat, Source, Usage
from advisor.engine.form import Fault
from advisor.exhibits.exhibit import Exhibit, Role

T = TypeVar("T")

Outcome = Literal["accepted", "failed", "timed_out", "cancelled", "retry_exhausted"]
AttemptOutcome = Literal[
    "accepted", "rejected_response", "launch_failed", "runtime_failed", "timed_out", "cancelled"
]
# `class` cannot be the name of a dataclass's field.
Rejection = TypedDict("Rejection", {"class": Fault, "field": str | None})

# These keys are left out of the JSON where they do not apply.
OPTIONAL_KEYS = ("label", "follows", "masked", "members", "warnings")
_OUTCOMES: dict[Code, Outcome] = {
    "timed_out": "timed_out",
    "cancelled": "cancelled",
    "response_invalid": "retry_exhausted",
}
_EXIT_STATUSES: dict[Code, int] = {"usage": 2, "cancelled": 130}


@dataclass(frozen=True, kw_only=True)
class Selection:
    """The seat that was asked."""

    tier: str
    backend: str
    model: str
    effort: str
    source: Source
    source_revision: str | None

    @classmethod
    def of(cls, seat: Seat) -> "Selection":
        return cls(
            tier=seat.name,
            backend=seat.backend,
            model=seat.model,
            effort=seat.effort,
            source=seat.source,
            source_revision=seat.revision,
        )


@dataclass(frozen=True, kw_only=True)
class Attempt:
    """One request, and how it ended."""

    number: int
    duration_ms: int
    rejection: Rejection | None
    outcome: AttemptOutcome
    usage: Usage | None


@dataclass(frozen=True, kw_only=True)
class Cost:
    """What all attempts took together."""

    total_duration_ms: int = 0
    cost_usd: float | None = None
    totals: Usage = field(default_factory=Usage)


@dataclass(frozen=True, kw_only=True)
class Runtime:
    """What was proven of the run that answered."""

    thread_id: str
    parent_thread_id: str | None
    transport: str
    host_version: str | None
    model: str
    served_model: str | None
    effort: str
    sandbox_policy_type: str
    tool_calls: int
    host_context: list[str]


@dataclass(frozen=True, kw_only=True)
class Listing:
    """An exhibit, without its text."""

    source: str
    # Answers that were stored before exhibits had roles have none.
    role: Role | None = None
    sha256: str | None
    bytes: int
    masked: int
    omitted: str | None

    @classmethod
    def of(cls, exhibit: Exhibit) -> "Listing":
        return cls(
            source=exhibit.source,
            role=exhibit.role,
            sha256=None if exhibit.omitted else exhibit.sha256,
            bytes=text.size(exhibit.body),
            masked=exhibit.masked,
            omitted=exhibit.omitted,
        )


@dataclass(frozen=True, kw_only=True)
class Failure:
    """Why there is no advice, and what to do about it."""

    code: Code
    detail: str | None
    message: str
    hint: str

    def as_error(self) -> AdvisorError:
        return AdvisorError(self.code, self.message, self.hint, self.detail)

    @property
    def outcome(self) -> Outcome:
        return _OUTCOMES.get(self.code, "failed")

    @property
    def exit_status(self) -> int:
        return _EXIT_STATUSES.get(self.code, 1)


@dataclass(frozen=True, kw_only=True)
class Envelope:
    """The result of any consultation."""

    schema_version: Literal[3] = 3
    status: Literal["completed", "unavailable", "running"] = "running"
    outcome: Outcome | None = None
    consultation_id: str
    kind: str | None
    selection: Selection | None = None
    attempts: list[Attempt] = field(default_factory=list)
    usage: Cost = field(default_factory=Cost)
    runtime: Runtime | None = None
    exhibits: list[Listing] = field(default_factory=list)
    response: str | None = None
    # The kind's answer as plain values. `advice_as` gives it its type again.
    advice: Any = None
    error: Failure | None = None
    label: str | None = None
    follows: str | None = None
    # How many secrets were masked in the caller's own text.
    masked: int = 0
    members: list["Envelope"] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    # The keys that the kind adds, as plain values. In the JSON they stand beside the others.
    added: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def refusal(cls, failure: Failure, kind: str | None) -> "Envelope":
        """For what failed before it became a consultation."""
        return cls(consultation_id=new_id(), kind=kind).failed(failure)

    @classmethod
    def from_json(cls, data: Json) -> "Envelope":
        own = {one.name for one in fields(cls)}
        return replace(
            plain.load(cls, {**data, "members": []}),
            members=[cls.from_json(member) for member in data.get("members", ())],
            added={key: value for key, value in data.items() if key not in own},
        )

    @classmethod
    def from_line(cls, line: str) -> "Envelope":
        return cls.from_json(json.loads(line))

    def to_json(self) -> Json:
        data: Json = plain.dump(replace(self, members=[]))
        data["members"] = [member.to_json() for member in self.members]
        for key in OPTIONAL_KEYS:
            if not data[key]:
                del data[key]
        del data["added"]
        return data | self.added

    def to_line(self) -> str:
        return json.dumps(self.to_json())

    def completed(self, advice: object, response: str) -> "Envelope":
        return replace(
            self,
            status="completed",
            outcome="accepted",
            advice=plain.dump(advice),
            response=response,
        )

    def failed(self, failure: Failure) -> "Envelope":
        return replace(self, status="unavailable", outcome=failure.outcome, error=failure)

    def advice_as(self, kind: type[T]) -> T:
        return plain.load(kind, self.advice)

    def added_as(self, key: str, kind: type[T]) -> T | None:
        value = self.added.get(key)
        return None if value is None else plain.load(kind, value)

    @property
    def exit_status(self) -> int:
        return self.error.exit_status if self.error else 0

    @property
    def retries(self) -> int:
        if self.members:
            return sum(member.retries for member in self.members)
        # A rejection was retried if any attempt came after it.
        return sum(1 for attempt in self.attempts[:-1] if attempt.rejection)


def new_id() -> str:
    return str(uuid.uuid4())
