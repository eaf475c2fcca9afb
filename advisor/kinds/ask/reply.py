"""The answer to a free question."""

from dataclasses import dataclass

from advisor.core.text import one_line
from advisor.engine.form import Answer, Form
from advisor.kinds import forms

HEADING = "ADVISOR ANSWER"


@dataclass(frozen=True, kw_only=True)
class Reply:
    answer: str
    questions: list[str]

    def as_answer(self) -> Answer["Reply"]:
        lines = [HEADING, f"ANSWER: {one_line(self.answer)}"]
        lines += [f"QUESTION: {one_line(question)}" for question in self.questions]
        return Answer(self, "\n".join(lines))


def form() -> Form[Reply]:
    return forms.standard("ask", Reply)
