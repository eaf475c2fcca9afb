"""What may go along with a caller's own question: piped text, the record, and the digest."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, TypeVar

from advisor.core.text import encodable
from advisor.engine.form import Form
from advisor.engine.session import Session
from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Exhibit
from advisor.kinds import continuity
from advisor.kinds.arguments import Attaching, described

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True)
class Surrounded(Attaching):
    """The arguments of a question that may go with the record and the digest."""

    record: Annotated[bool, described("Send this thread's commands")] = False
    continuity: bool = True

    def material(self, session: Session, context: str) -> list[Exhibit]:
        piped = [exhibit.from_text("(context)", encodable(context))] if context.strip() else []
        if not self.record:
            return piped + self.exhibits(session)
        # A plain consultation cannot afford to load this: see docs/architecture.md.
        from advisor.kinds.thread_record import thread_record

        return piped + thread_record(session).exhibits + self.exhibits(session)

    def ask(self, session: Session, form: Form[T], message: str, exhibits: Sequence[Exhibit]) -> T:
        if self.continuity:
            message = continuity.with_digest(session, form, message, exhibits)
        return session.ask(form, message, exhibits)
