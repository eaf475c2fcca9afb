"""Share out the room of each first request between the subject and what goes with it."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from advisor.core import text
from advisor.exhibits import libraries
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.subject import Subject
from advisor.kinds.review import parts

# The names of what was left out take at most this much.
_LISTING_BYTES = 3000
# For the legend above the exhibits, a part's label and the count of what is not named.
_WORDING_BYTES = 300
# Below this, a part would hold too little to be worth a request.
_SMALLEST_PART = 1000


@dataclass(frozen=True)
class Request:
    label: str
    message: str
    exhibits: list[Exhibit]


@dataclass(frozen=True)
class Plan:
    requests: list[Request]
    # The subject as it is really sent, with what did not fit among the omitted.
    subject: list[Exhibit]


def plan(
    subject: Subject,
    *,
    focus: str,
    reminder: str,
    extra: Sequence[Exhibit],
    related: bool,
    room: int,
) -> Plan:
    """`room` is what one request can take. A small one keeps a share for the later rounds."""
    message = _message(subject, focus)
    free = room - text.size(message + reminder) - _WORDING_BYTES - _weight(extra)
    briefing = _as_many_as_fit(subject.briefing, free // 4)
    listing_bytes = min(_LISTING_BYTES, free // 10)
    free -= _weight(briefing) + listing_bytes
    if free < _SMALLEST_PART and subject.sent:
        hint = "Attach less, or raise the seat's context_tokens if the model holds more."
        raise text.too_large("What goes with the change", room, hint)
    split, left_out = parts.split(subject.exhibits, min(parts.PART_BYTES, free * 3 // 4))
    nameable = sorted((one for one in left_out if one.may_be_named), key=lambda one: not one.gap)
    listed = _as_many_as_fit(nameable, listing_bytes)
    if len(nameable) > len(listed):
        message += f"\n{len(nameable) - len(listed):,} more files are left out than are named."
    requests = []
    for number, part in enumerate(split, 1):
        label = f"part {number} of {len(split)}"
        lead = f"{message}\nThis is {label}; others review the rest." if len(split) > 1 else message
        around = (
            subject.related_to(part, extra, most=(free - _weight(part)) // 2) if related else []
        )
        requests.append(
            Request(label, lead + reminder, [*extra, *briefing, *part, *around, *listed])
        )
    return Plan(requests, subject=[one for part in split for one in part] + left_out)


def _message(subject: Subject, focus: str) -> str:
    lines = ["Review the subject exhibits."]
    if focus.strip():
        lines.append(f"Focus on: {focus}")
    if installed := libraries.installed(subject.revision):
        lines.append(f"You may ask for files of installed libraries, below: {', '.join(installed)}")
    return "\n".join(lines)


def _weight(exhibits: Iterable[Exhibit]) -> int:
    return sum(one.weight for one in exhibits)


def _as_many_as_fit(exhibits: Iterable[Exhibit], room: int) -> list[Exhibit]:
    kept = []
    for one in exhibits:
        if one.weight <= room:
            kept.append(one)
            room -= one.weight
    return kept
