"""The envelope's shape. docs/envelope.schema.json is generated from it.

Other modules import this only for type checking.
"""

from typing import Any, Literal, NotRequired

from typing_extensions import TypedDict

from advisor.core.errors import Code
from advisor.core.records import Source
from advisor.kinds.kind import Fault

Outcome = Literal["accepted", "failed", "timed_out", "cancelled", "retry_exhausted"]
AttemptOutcome = Literal[
    "accepted", "rejected_response", "launch_failed", "runtime_failed", "timed_out", "cancelled"
]
Rejection = TypedDict("Rejection", {"class": Fault, "field": str | None})


class Tokens(TypedDict):
    input: int
    cached_input: int
    output: int
    reasoning: int


class Selection(TypedDict):
    tier: str
    backend: str
    model: str
    effort: str
    source: Source
    source_revision: str | None


class Attempt(TypedDict):
    number: int
    duration_ms: int
    rejection: Rejection | None
    outcome: AttemptOutcome
    usage: Tokens | None


class Spent(TypedDict):
    total_duration_ms: int
    cost_usd: float | None
    totals: Tokens


class Runtime(TypedDict):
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


class Exhibit(TypedDict):
    source: str
    sha256: str | None
    bytes: int
    masked: int
    omitted: str | None


class Error(TypedDict):
    code: Code
    detail: str | None
    message: str
    hint: str


class Blind(TypedDict):
    first_view: dict[str, Any]
    changed_mind: bool


class Envelope(TypedDict):
    """The result of any consultation."""

    schema_version: Literal[3]
    status: Literal["completed", "unavailable", "running"]
    outcome: Outcome | None
    consultation_id: str | None
    kind: str | None
    selection: Selection | None
    attempts: list[Attempt]
    usage: Spent
    runtime: Runtime | None
    exhibits: list[Exhibit]
    response: str | None
    advice: Any
    error: Error | None
    blind: NotRequired[Blind]
    continuity: NotRequired[int]
    follows: NotRequired[str]
    label: NotRequired[str]
    members: NotRequired[list["Envelope"]]
    warnings: NotRequired[list[str]]
