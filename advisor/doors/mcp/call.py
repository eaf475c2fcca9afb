"""A tool call that is under way."""

import threading
from dataclasses import dataclass, field

from advisor.core.errors import cancelled
from advisor.core.records import Progress
from advisor.roots.contract import Origin


@dataclass(frozen=True, kw_only=True)
class Call:
    origin: Origin
    progress: Progress
    # Seconds after which an id is returned in place of the answer.
    patience: float
    # Set when the client goes away. Then a job carries on.
    closed: threading.Event
    # Set when the client cancels. Then a job ends.
    withdrawn: threading.Event = field(default_factory=threading.Event)

    @property
    def is_gone(self) -> bool:
        return self.withdrawn.is_set() or self.closed.is_set()

    def watch(self) -> None:
        if self.is_gone:
            raise cancelled()
