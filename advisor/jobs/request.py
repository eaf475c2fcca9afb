"""What every door hands over. It is plain data, so a worker can be sent it."""

from dataclasses import dataclass, field
from typing import Any

from advisor.core.records import Parent, Seat
from advisor.engine.envelope import new_id


@dataclass(frozen=True, kw_only=True)
class Request:
    id: str = field(default_factory=new_id)
    kind: str
    # The kind's `Arguments`, or their plain form.
    arguments: Any
    # The caller's folder, around which the workspace lies.
    folder: str
    # None unless the caller picked one. It is then the standard tier, or the kind's own.
    seat: Seat | None = None
    parent: Parent | None = None
    # Nobody is waiting, so an answer that could not be stored would be lost.
    needs_store: bool = False
    # Seconds for the whole job, waiting included.
    time_limit: float | None = None
