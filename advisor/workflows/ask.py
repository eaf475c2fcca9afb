"""A free question, answered in our shape or in the caller's."""

import json

from advisor.core.records import Json
from advisor.engine import envelope
from advisor.engine.plan import Plan, Script
from advisor.engine.thread import Thread
from advisor.exhibits import exhibit
from advisor.kinds import ask, custom
from advisor.workflows import continuity
from advisor.workflows.request import Request, question, words


def plan(request: Request, written: str, context: str = "", schema: Json | None = None) -> Plan:
    asked = prompt = question(written, "The question")
    kind, finish = ask.kind(), conduct
    if schema is not None:
        kind, finish = custom.kind(schema), _conduct_custom
        shape = words(json.dumps(schema, separators=(",", ":")), "The schema")
        prompt += f"\n\nThe caller's schema: {shape}"
    exhibits = request.exhibits()
    if context.strip():
        exhibits.insert(
            0, exhibit.from_text("(context)", context.encode(errors="replace").decode())
        )
    script = Script(kind, prompt + exhibit.render(exhibits), finish)
    return continuity.with_digest(request.plan("ask", script, asked, exhibits), request.continuity)


def conduct(thread: Thread, script: Script) -> None:
    advice = thread.turn(script.kind, script.prompt)
    envelope.complete(thread.report, advice, ask.render(advice))


def _conduct_custom(thread: Thread, script: Script) -> None:
    advice = thread.turn(script.kind, script.prompt)
    envelope.complete(thread.report, advice, custom.render(advice))
