"""The record of the thread that asks."""

from advisor.engine.session import Session
from advisor.exhibits import record
from advisor.exhibits.record import Record


def thread_record(session: Session) -> Record:
    """If it cannot be sent, the result says why."""
    found = record.of_thread(session.parent, session.workspace, session.seat)
    if found.withheld:
        session.report.warn(found.withheld)
    return found
