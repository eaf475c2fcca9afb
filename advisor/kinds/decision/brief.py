"""What the caller wrote about a decision: a packet or, from a person, any note or question."""

import re
from itertools import dropwhile
from typing import NamedTuple

from advisor.core.errors import AdvisorError
from advisor.engine.session import Session
from advisor.kinds import forms
from advisor.kinds.decision import packet

_FRONT_MATTER = re.compile(
    r"(?P<rule>---|\+\+\+)[ \t\r]*\n(?P<inside>.*?)\n(?P=rule)[ \t\r]*\n", re.DOTALL
)
_TITLE = re.compile(r"^title[ \t]*[:=](?P<title>.+)", re.MULTILINE | re.IGNORECASE)
_COMMENT = re.compile(r"\A\s*<!--.*?-->", re.DOTALL)


class Brief(NamedTuple):
    message: str
    # What the history keeps of it.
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
    return Brief(message=message, question=_under_its_title(text), is_packet=False)


def _under_its_title(note: str) -> str:
    """The title is the one in its front matter, or else its first line that has words."""
    if front := _FRONT_MATTER.match(note):
        note = note[front.end() :]
        if titled := _TITLE.search(front["inside"]):
            title = titled["title"].strip().strip("\"'")
            return f"{title}\n\n{note.strip()}".strip()
    lines = _COMMENT.sub("", note).splitlines()
    first, *rest = list(dropwhile(_has_no_words, lines)) or [""]
    title = first.lstrip("#= \t").rstrip()
    body = "\n".join(rest).strip()
    return f"{title}\n\n{body}".strip()


def _has_no_words(line: str) -> bool:
    return not re.search(r"\w", line)
