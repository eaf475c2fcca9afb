"""A time limit that counts only the time for which we were awake."""

import time

from advisor.core.errors import AdvisorError

# Whatever waits checks several times a second. A longer gap means that the machine slept.
_LONGEST_GAP = 1.0


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._used = 0.0
        self._checked = time.monotonic()

    def check(self) -> None:
        now = time.monotonic()
        gap = now - self._checked
        self._checked = now
        if gap <= _LONGEST_GAP:
            self._used += gap
        if self._used > self._seconds:
            raise AdvisorError(
                "timed_out",
                f"The advisor did not answer within {self._seconds:g} s.",
                "Send less, lower the effort, or raise deadline_seconds under [limits].",
            )
