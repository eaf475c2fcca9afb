"""What the advisor is told of earlier findings."""

import json
from collections.abc import Sequence

from advisor.core import text
from advisor.exhibits import exhibit, secrets
from advisor.kinds.review.memory.matching import NEW, Earlier

_MOST_BYTES = 6000
_LONGEST_WORDS = 300
_LEAD = f"""

Earlier reviews of this branch found the following. Judge each open one again where its code is \
shown: repeat it, with its id, only if it still holds. The owner has rejected the dismissed ones, \
so do not raise them again. For a different defect in the same lines, give the id "{NEW}".
"""


def fitting(earlier: Sequence[Earlier], room: int) -> list[Earlier]:
    """As many of the first as fit into a small share of a request's `room`."""
    size = 0
    for position, one in enumerate(earlier):
        size += text.size(_line(one))
        if size > min(_MOST_BYTES, room // 10):
            return list(earlier[:position])
    return list(earlier)


def written(earlier: Sequence[Earlier]) -> str:
    return _LEAD + "\n".join(map(_line, earlier)) if earlier else ""


def _line(earlier: Earlier) -> str:
    known = earlier.remembered
    state = "dismissed" if known.is_dismissed else "open"
    where = "in lines that have since changed"
    if earlier.lines:
        where = f"{'removed line' if known.anchor.is_removed else 'line'} {earlier.lines[0]}"
    line = f"- {known.id} {state}, {known.severity}, {exhibit.quoted(earlier.file)} {where}"
    if known.finding:
        line += f": {_quoted(known.finding)}"
    if known.reason:
        line += f" The owner's reason: {_quoted(known.reason)}"
    return line


def _quoted(words: str) -> str:
    return json.dumps(secrets.excerpt(words, _LONGEST_WORDS), ensure_ascii=False)
