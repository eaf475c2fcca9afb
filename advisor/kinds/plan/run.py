"""Send the plan and, where it may be shared, the thread's record."""

from dataclasses import dataclass

from advisor.core import text
from advisor.engine.form import Answer
from advisor.engine.session import Session
from advisor.exhibits import exhibit, secrets
from advisor.exhibits.record import env_files
from advisor.kinds import forms
from advisor.kinds.plan.challenge import Challenge
from advisor.kinds.thread_record import thread_record

_LONGEST_QUESTION = 200


@dataclass(frozen=True, kw_only=True)
class Arguments:
    plan: str


def run(session: Session, arguments: Arguments) -> Answer[Challenge]:
    written = env_files.masked_in_message(text.encodable(arguments.plan), session.workspace.root)
    session.report.question = f"Plan: {secrets.excerpt(written, _LONGEST_QUESTION)}"
    plan = exhibit.from_text("(plan)", written, role="subject")
    thread = thread_record(session)
    form = forms.standard("plan", Challenge)
    return session.ask(form, "Challenge this plan.", [plan, *thread.exhibits]).as_answer()
