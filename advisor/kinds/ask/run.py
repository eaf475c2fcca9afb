"""Ask one question."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Any

from advisor.core.records import Json
from advisor.core.text import encodable
from advisor.engine.form import Answer, Form
from advisor.engine.session import Session
from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Exhibit
from advisor.kinds import continuity, forms
from advisor.kinds.arguments import Attaching, described, screened_question
from advisor.kinds.ask import caller_schema, reply
from advisor.kinds.ask.reply import Reply


@dataclass(frozen=True, kw_only=True)
class Arguments(Attaching):
    question: str
    context: str = ""
    schema: Annotated[Json | None, described("JSON Schema of the answer")] = None
    continuity: bool = True


def run(session: Session, arguments: Arguments) -> Answer[Any]:
    question = screened_question(session, arguments.question, "The question")
    session.report.question = question
    if arguments.schema is None:
        answer: Reply = _ask(session, reply.form(), question, arguments)
        return answer.as_answer()
    form = caller_schema.form(arguments.schema)
    shape = session.screen(json.dumps(arguments.schema, separators=(",", ":")), "The schema")
    value = _ask(session, form, f"{question}\n\nThe caller's schema: {shape}", arguments)
    return Answer(value, json.dumps(value))


def follow_up(session: Session, message: str, exhibits: Sequence[Exhibit]) -> Answer[Reply]:
    # A resumed thread keeps its first instructions, so the new fields are explained here.
    guided = f"{message}\n\nAnswer this with these fields:\n{forms.prose('ask/instructions.md')}"
    return session.ask(reply.form(), guided, exhibits).as_answer()


def _ask(session: Session, form: Form[Any], message: str, arguments: Arguments) -> Any:
    exhibits = arguments.exhibits(session)
    if arguments.context.strip():
        exhibits.insert(0, exhibit.from_text("(context)", encodable(arguments.context)))
    if arguments.continuity:
        message = continuity.with_digest(session, form, message, exhibits)
    return session.ask(form, message, exhibits)
