"""The tools: their arguments, and the workflow that each one calls.

A docstring is a tool's description. Every byte here is sent to the root's model on each request.
"""

from typing import Any, ClassVar, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue
from pydantic_core import core_schema

from advisor.core.errors import AdvisorError, nearest
from advisor.core.records import KINDS, Json
from advisor.engine.plan import Plan
from advisor.workflows.request import Request


class Tool(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)
    read_only: ClassVar[bool] = True


class Preflight(Tool):
    """Run before consulting. Returns the tiers and presets, with their models and efforts."""


class Consulting(Tool):
    attach: list[str] = Field(default=[], description="Workspace PATH or PATH:A-B")
    diff: str | None = Field(default=None, description="worktree, staged, a commit, A..B or A...B")
    background: bool = False
    dry_run: bool = False

    def plan(self, request: Request) -> Plan:
        raise NotImplementedError


class Seated(Consulting):
    tier: Literal["standard", "specialist"] | None = None
    preset: str | None = None
    workspace: str | None = Field(default=None, description="Only if the host has none")


class Consult(Seated):
    """Get a second opinion on a costly decision from a tool-free advisor. Follow the skill \
advisor:consultation. If status is running, call result."""

    packet: str = Field(description="Sections DECISION, CONTEXT, OPTIONS, BOUNDARIES, REQUEST")
    blind: bool = Field(default=False, description="First get a view without OPTIONS")
    continuity: bool = Field(default=True, description="false leaves out the owner's digest")

    def plan(self, request: Request) -> Plan:
        from advisor.workflows import decision

        return decision.plan(request._replace(continuity=self.continuity), self.packet, self.blind)


class Ask(Seated):
    """Ask the advisor a free question."""

    question: str
    context: str = ""
    shape: Json | None = Field(
        default=None, alias="schema", description="JSON Schema of the answer"
    )
    continuity: bool = True

    def plan(self, request: Request) -> Plan:
        from advisor.workflows import ask

        request = request._replace(continuity=self.continuity)
        return ask.plan(request, self.question, self.context, self.shape)


class Review(Seated):
    """Review attached files or a diff (default: worktree). Quotes in findings are checked."""

    paths: list[str] = []
    focus: str = ""
    claim: str = Field(default="", description="What the change is said to do")

    def plan(self, request: Request) -> Plan:
        from advisor.workflows import review

        request = request._replace(attach=[*self.paths, *self.attach])
        return review.plan(request, self.focus, self.claim)


class Panel(Seated):
    """Send one packet to several independent advisors. Costs seats x lenses runs."""

    packet: str
    seats: list[str] = Field(default=[], description="Tiers or presets")
    lenses: list[str] = Field(
        default=[], description="correctness, security, performance, simplicity, operations"
    )

    def plan(self, request: Request) -> Plan:
        from advisor.workflows import panel

        return panel.plan(request, self.packet, self.seats, self.lenses, self.tier or self.preset)


class Debate(Seated):
    """Get rulings on claims against attached code. Accept or rebut with follow_up; 3 rounds."""

    packet: str = Field(description="A position, then claims numbered 1., 2., ...")

    def plan(self, request: Request) -> Plan:
        from advisor.workflows import debate

        return debate.plan(request, self.packet)


class FollowUp(Consulting):
    """Go on in a completed consultation's thread."""

    id: str = Field(description="consultation_id")
    message: str

    def plan(self, request: Request) -> Plan:
        from advisor.workflows import follow_up

        return follow_up.plan(request, self.id, self.message)


class Result(Tool):
    """Fetch a running or background consultation (default: the latest here)."""

    id: str | None = Field(default=None, description="consultation_id")
    wait: float = Field(default=0, ge=0, description="Seconds")


class Cancel(Tool):
    """End a running consultation."""

    read_only = False
    id: str


class History(Tool):
    """List past consultations, with tokens and totals."""

    all: bool = Field(default=False, description="Every workspace")
    kind: str | None = Field(default=None, pattern=f"^({'|'.join(KINDS)})$")
    limit: int = Field(default=20, ge=1, le=1000)


TOOLS: dict[str, type[Tool]] = {
    "preflight": Preflight,
    "consult": Consult,
    "ask": Ask,
    "review": Review,
    "panel": Panel,
    "debate": Debate,
    "follow_up": FollowUp,
    "result": Result,
    "cancel": Cancel,
    "history": History,
}


def input_schema(tool: type[Tool]) -> Json:
    schema = tool.model_json_schema(schema_generator=_Terse)
    return {key: value for key, value in schema.items() if key not in ("title", "description")}


def parse(name: str, arguments: Json) -> Tool:
    """Pydantic's own messages quote the input, which may hold a secret."""
    if name not in TOOLS:
        raise AdvisorError("usage", f"There is no tool named `{name}`.", nearest(name, TOOLS))
    try:
        return TOOLS[name].model_validate({k: v for k, v in arguments.items() if v is not None})
    except ValidationError as error:
        problems = error.errors(include_input=False)
    known = list(input_schema(TOOLS[name])["properties"])
    for problem in problems:
        if problem["type"] == "extra_forbidden":
            word = str(problem["loc"][0])
            raise AdvisorError("usage", f"`{name}` has no argument `{word}`.", nearest(word, known))
    said = "; ".join(f"`{problem['loc'][0]}`: {problem['msg']}" for problem in problems[:5])
    raise AdvisorError("usage", f"{said}.", f"Arguments of `{name}`: {', '.join(known)}.")


class _Terse(GenerateJsonSchema):
    """No titles, defaults or null branches: they would double the size of the tool list."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])
