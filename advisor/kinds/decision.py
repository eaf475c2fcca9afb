"""A decision: a five-section packet in, eight lines out."""

import json
import tomllib
from pathlib import Path

from advisor.core.records import Json
from advisor.core.text import one_line
from advisor.kinds.kind import Kind, instructions
from advisor.system import paths

LABELS = {
    "recommendation": "RECOMMENDATION",
    "why": "WHY",
    "strongest_objection": "STRONGEST OBJECTION",
    "change_my_mind": "CHANGE MY MIND",
    "acceptance_checks": "ACCEPTANCE CHECKS",
    "risks": "RISKS",
    "follow_up_areas": "FOLLOW-UP AREAS",
}


def kind() -> Kind:
    schema = json.loads(paths.shipped("advisor-response.schema.json").read_bytes())
    return Kind("decision", instructions("decision"), schema)


def reconsidered() -> Kind:
    """The second turn of a blind consultation."""
    plain = kind()
    plain.schema["properties"]["changed_mind"] = {"type": "boolean"}
    plain.schema["required"].append("changed_mind")
    return plain


def lenses() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("lenses.toml").read_text("utf-8"))


def render(advice: Json) -> str:
    lines = ["ADVISOR RESPONSE"]
    for field, label in LABELS.items():
        values = advice[field] if isinstance(advice[field], list) else [advice[field]]
        lines.append(f"{label}: {'; '.join(map(one_line, values))}")
    return "\n".join(lines)
