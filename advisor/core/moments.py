"""Read a moment in the past, as a person types it."""

import re
from datetime import datetime, timedelta

from advisor.core.errors import AdvisorError

EXAMPLES = "yesterday, 12h, 7d, 2w or 2027-01-31"
_AGO = re.compile(
    r"(?P<number>[0-9]{1,4}) ?(?P<unit>min(?:ute)?|h(?:our|r)?|d(?:ay)?|w(?:eek)?)s?(?: ago)?"
)
_UNITS = {"m": "minutes", "h": "hours", "d": "days", "w": "weeks"}
_DAYS_BACK = {"today": 0, "yesterday": 1}


def parse(typed: str, now: datetime) -> datetime:
    """A day begins at local midnight. A form that could be read in two ways is refused."""
    words = " ".join(typed.lower().split())
    if words in _DAYS_BACK:
        day = now - timedelta(days=_DAYS_BACK[words])
        return datetime(day.year, day.month, day.day).astimezone()
    if ago := _AGO.fullmatch(words):
        unit = _UNITS[ago["unit"][0]]
        return now - timedelta(**{unit: int(ago["number"])})
    try:
        return datetime.fromisoformat(words.upper()).astimezone()
    except (ValueError, OverflowError):
        message = f"{typed[:40]!r} is not a time that can be read in only one way."
        raise AdvisorError("usage", message, f"Write it like {EXAMPLES}.") from None
