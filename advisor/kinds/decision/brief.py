"""What the caller wrote about a decision: a packet or, from a person, any note or question."""

import re
from dataclasses import dataclass

from advisor.core.errors import AdvisorError
from advisor.engine.session import Session
from advisor.kinds import forms
from advisor.kinds.decision import packet

_FRONT_MATTER = re.compile(r"\A(?P<rule>---|\+\+\+)\s*\n(?P<inside>.*?)\n(?P=rule)\s*\n", re.DOTALL)
_TITLE = re.compile(r"^title\s*[:=]\s*[\"']?(?P<title>.+?)[\"']?\s*$", re.MULTILINE | re.IGNORECASE)
_COMMENT = re.compile(r"\A\s*<!--.*?-->", re.DOTALL)


@dataclass(frozen=True, kw_only=True)
class Brief:
    message: str
    question: str
    is_packet: bool


def read(session: Session, written: str, free_form: bool) -> Brief:
    """With `free_form`, only text that is plainly meant as a packet is checked as one."""
    text = session.screen(written, "The packet")
    if not free_form or packet.is_meant(text):
        decision = packet.sections(text)["DECISION"]
        question = text[decision.body : decision.end].strip()
        return Brief(message=text, question=question, is_packet=True)
    if not text.strip():
        hint = "Give a question, a design note, a decision record or a packet."
        raise AdvisorError("packet_invalid", "There is no text to advise on.", hint)
    message = f"{text}\n\n{forms.prose('decision/note.md')}"
    return Brief(message=message, question=_title(text), is_packet=False)


def _title(note: str) -> str:
    """The title in its front matter, or else its first line that has words."""
    if front := _FRONT_MATTER.match(note):
        if titled := _TITLE.search(front["inside"]):
            return titled["title"]
        note = note[front.end() :]
    lines = _COMMENT.sub("", note).splitlines()
    first = next((line for line in lines if re.search(r"\w", line)), "")
    return first.lstrip("#= \t").rstrip()
