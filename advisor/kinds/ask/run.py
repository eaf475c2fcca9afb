"""Ask one question."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from advisor.core.records import Json
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits.exhibit import Exhibit
from advisor.kinds import forms
from advisor.kinds.arguments import described, screened_question
from advisor.kinds.ask import caller_schema, reply
from advisor.kinds.ask.reply import Reply
from advisor.kinds.surroundings import Surrounded


@dataclass(frozen=True, kw_only=True)
class Arguments(Surrounded):
    question: str
    context: str = ""
    schema: Annotated[Json | None, described("JSON Schema of the answer")] = None


def run(session: Session, arguments: Arguments) -> Answer[Any]:
    question = screened_question(session, arguments.question, "The question")
    session.report.question = question
    exhibits = arguments.material(session, arguments.context)
    if arguments.schema is None:
        return arguments.ask(session, reply.form(), question, exhibits).as_answer()
    form = caller_schema.form(arguments.schema)
    shape = session.screen(json.dumps(arguments.schema, separators=(",", ":")), "The schema")
    value = arguments.ask(session, form, f"{question}\n\nThe caller's schema: {shape}", exhibits)
    return Answer(value, json.dumps(value))


def follow_up(session: Session, message: str, exhibits: Sequence[Exhibit]) -> Answer[Reply]:
    # A resumed thread keeps its first instructions, so the new fields are explained here.
    guided = f"{message}\n\nAnswer this with these fields:\n{forms.prose('ask/instructions.md')}"
    return session.ask(reply.form(), guided, exhibits).as_answer()
