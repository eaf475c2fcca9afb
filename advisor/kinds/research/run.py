"""Send the question alone to the owner's research seat, with web search on."""

from dataclasses import dataclass, replace

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import HOSTS, Seat
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.kinds import forms
from advisor.kinds.arguments import screened_question
from advisor.kinds.research import answer
from advisor.kinds.research.answer import Research
from advisor.system import config
from advisor.system.config import Settings

QUESTION_LIMIT = 1024


@dataclass(frozen=True, kw_only=True)
class Arguments:
    question: str


def run(session: Session, arguments: Arguments) -> Answer[Research]:
    session.seat = _seat(session.settings)
    if text.size(arguments.question) > QUESTION_LIMIT:
        hint = "Ask in general terms, without your code: the question goes to a search engine."
        raise text.too_large("The question", QUESTION_LIMIT, hint)
    question = screened_question(session, arguments.question, "The question")
    session.report.question = question
    form = replace(
        forms.standard("research", answer.Written),
        # What every advisor is told says that it has no tool.
        instructions=forms.prose("research/instructions.md"),
        web_search=True,
    )
    written = session.ask(form, question)
    research = answer.checked(written, session.evidence)
    return Answer(research, research.response())


def _seat(settings: Settings) -> Seat:
    if settings.research_seat is None:
        file = config.owner_file()
        raise AdvisorError(
            "config_invalid",
            "Research is off, since it sends a question to a search engine.",
            f'To allow it, the owner sets seat = "standard" under [research] in {file}.',
            "research_off",
        )
    seat = settings.named(settings.research_seat)
    if seat.backend not in HOSTS:
        raise AdvisorError(
            "config_invalid",
            f"{settings.path}: `research.seat` is `{seat.name}`, whose backend has no web search.",
            f"Name a seat on {' or '.join(HOSTS)}.",
        )
    return seat
