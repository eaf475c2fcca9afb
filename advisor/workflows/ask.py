"""A free question, answered in our shape or in the caller's."""

import json

from advisor.core.records import Json
from advisor.core.text import encodable
from advisor.engine.plan import Plan, single_turn
from advisor.exhibits import exhibit
from advisor.kinds import ask, custom
from advisor.workflows import continuity
from advisor.workflows.request import Request, question, words


def plan(request: Request, written: str, context: str = "", schema: Json | None = None) -> Plan:
    asked = prompt = question(written, "The question")
    kind, render = ask.kind(), ask.render
    if schema is not None:
        kind, render = custom.kind(schema), custom.render
        shape = words(json.dumps(schema, separators=(",", ":")), "The schema")
        prompt += f"\n\nThe caller's schema: {shape}"
    exhibits = request.exhibits()
    if context.strip():
        exhibits.insert(0, exhibit.from_text("(context)", encodable(context)))
    script = single_turn(kind, prompt + exhibit.render(exhibits), render)
    return continuity.with_digest(request.plan("ask", script, asked, exhibits), request.continuity)
