"""The advice on a decision, and the forms that ask for it."""

import json
from dataclasses import dataclass
from typing import Any, NamedTuple

from advisor.core import plain
from advisor.core.text import one_line
from advisor.engine.form import Answer, Form
from advisor.kinds import forms
from advisor.system import paths


@dataclass(frozen=True, kw_only=True)
class Advice:
    """The advisor's answer to a decision."""

    recommendation: str
    why: str
    strongest_objection: str
    change_my_mind: str
    acceptance_checks: list[str]
    risks: str
    follow_up_areas: str

    def labelled(self) -> dict[str, str | list[str]]:
        return {
            "RECOMMENDATION": self.recommendation,
            "WHY": self.why,
            "STRONGEST OBJECTION": self.strongest_objection,
            "CHANGE MY MIND": self.change_my_mind,
            "ACCEPTANCE CHECKS": self.acceptance_checks,
            "RISKS": self.risks,
            "FOLLOW-UP AREAS": self.follow_up_areas,
        }

    def as_answer(self) -> Answer["Advice"]:
        lines = ["ADVISOR RESPONSE"]
        for label, content in self.labelled().items():
            values = [content] if isinstance(content, str) else content
            lines.append(f"{label}: {'; '.join(one_line(value) for value in values)}")
        return Answer(self, "\n".join(lines))


class Reconsidered(NamedTuple):
    advice: Advice
    changed_mind: bool


@dataclass(frozen=True, kw_only=True)
class Blind:
    """What the advisor thought before it saw the options."""

    first_view: Advice
    # None if the second turn failed.
    changed_mind: bool | None


def form() -> Form[Advice]:
    return Form(
        instructions=forms.instructions("decision/instructions.md"),
        schema=json.loads(paths.shipped("advisor-response.schema.json").read_bytes()),
        read=lambda value: plain.load(Advice, value),
    )


def reconsidering_form() -> Form[Reconsidered]:
    """For the second turn of a blind consultation."""
    first = form()
    schema = first.schema | {
        "properties": first.schema["properties"] | {"changed_mind": {"type": "boolean"}},
        "required": [*first.schema["required"], "changed_mind"],
    }

    def read(value: Any) -> Reconsidered:
        return Reconsidered(advice=first.read(value), changed_mind=value["changed_mind"])

    return Form(instructions=first.instructions, schema=schema, read=read)
