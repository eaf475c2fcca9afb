"""Say which of a review's findings are ones that were made before, and name the rest."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from advisor.kinds.review.findings import Finding
from advisor.kinds.review.memory.anchors import Code, digest
from advisor.store.findings import Anchor, Remembered

# What the advisor gives as the id of another defect in the lines of an earlier one.
NEW = "new"
_ID_LENGTH = 8
_NEARBY_LINES = 10
_MOSTLY = 0.5


@dataclass(frozen=True)
class Earlier:
    """`file` is its name now, and `lines` where its code stands: None if that has changed."""

    remembered: Remembered
    file: str
    lines: range | None


@dataclass(frozen=True)
class Raised:
    """`lines` is None if the quotation is not in code that can be read."""

    finding: Finding
    code: Code
    anchor: Anchor
    lines: range | None
    # A hash of the secret, if the finding is the wrapper's report of one.
    secret: str | None


def pair(raised: Sequence[Raised], earlier: Sequence[Earlier]) -> dict[int, Earlier]:
    """By the position in `raised`. The surest pairs are made first, and nothing is paired twice."""
    candidates = [
        (position, old)
        for position, new in enumerate(raised)
        for old in earlier
        if _may_be_same(new, old)
    ]
    candidates.sort(key=lambda pair: _sureness(raised[pair[0]], pair[1]), reverse=True)
    pairs: dict[int, Earlier] = {}
    taken = set()
    for position, old in candidates:
        if position not in pairs and old.remembered.id not in taken:
            pairs[position] = old
            taken.add(old.remembered.id)
    return pairs


def named(
    raised: Sequence[Raised], pairs: Mapping[int, Earlier], earlier: Sequence[Earlier]
) -> Iterator[Raised]:
    """Each with its id and status, and without those that are dismissed."""
    taken = {one.remembered.id for one in earlier}
    for position, new in enumerate(raised):
        old = pairs.get(position)
        if old is None:
            unused = next(one for one in _ids_for(new) if one not in taken)
            taken.add(unused)
            yield replace(new, finding=replace(new.finding, id=unused, status="new"))
        elif not old.remembered.is_dismissed:
            yield replace(new, finding=replace(new.finding, id=old.remembered.id, status="open"))


def _ids_for(new: Raised) -> Iterator[str]:
    """An id comes from the code alone, so that it is the same where nothing is remembered."""
    code = (new.finding.file, new.anchor.owner, new.anchor.lines[0])
    return (digest(*code, str(attempt))[:_ID_LENGTH] for attempt in count())


def _may_be_same(new: Raised, old: Earlier) -> bool:
    if new.finding.file != old.file or new.finding.id == NEW:
        return False
    if new.secret or old.remembered.secret:
        return new.secret == old.remembered.secret
    is_claimed = new.finding.id == old.remembered.id
    if new.lines and old.lines and new.anchor.is_removed == old.remembered.anchor.is_removed:
        # A wrong id must not hide a real defect behind a dismissal.
        may_be_far = is_claimed and not old.remembered.is_dismissed
        return may_be_far or _distance(new.lines, old.lines) <= (_NEARBY_LINES if is_claimed else 0)
    if new.lines and old.remembered.is_dismissed:
        return False  # The code that was dismissed has changed.
    is_same_line = new.anchor.lines[0] == old.remembered.anchor.lines[0]
    return is_claimed or is_same_line or _survived_an_edit(new, old)


def _survived_an_edit(new: Raised, old: Earlier) -> bool:
    """The lines were touched, and the advisor says the same of that place without giving the id."""
    if not new.lines or old.lines or not old.remembered.is_verified:
        return False
    is_same_place = all(new.code.likeness(old.remembered.anchor, new.anchor.line))
    return is_same_place and _shared_words(new, old) >= _MOSTLY


def _shared_words(new: Raised, old: Earlier) -> float:
    words = set(new.finding.finding.lower().split())
    earlier_words = set((old.remembered.finding or "").lower().split())
    return len(words & earlier_words) / max(len(words | earlier_words), 1)


def _sureness(new: Raised, old: Earlier) -> tuple[object, ...]:
    return (
        new.finding.id == old.remembered.id,
        new.code.likeness(old.remembered.anchor, new.anchor.line),
        _shared_words(new, old),
        not old.remembered.is_dismissed,
        -abs(new.anchor.line - old.remembered.anchor.line),
    )


def _distance(one: range, other: range) -> int:
    return max(one[0] - other[-1], other[0] - one[-1], 0)
