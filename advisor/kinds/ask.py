"""A free question."""

from advisor.core.records import Json
from advisor.core.text import one_line
from advisor.kinds.kind import Kind, instructions, schema


def kind() -> Kind:
    return Kind("ask", instructions("ask"), schema("ask"))


def render(advice: Json) -> str:
    questions = [f"QUESTION: {one_line(question)}" for question in advice["questions"]]
    return "\n".join(["ADVISOR ANSWER", f"ANSWER: {one_line(advice['answer'])}", *questions])
