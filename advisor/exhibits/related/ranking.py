"""Put the places that a search found in the order in which a reviewer would want them."""

import heapq
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count

from advisor.exhibits.related import languages, nearness, search, vocabulary
from advisor.exhibits.related.leads import Lead
from advisor.exhibits.related.mentions import Use
from advisor.exhibits.related.nearness import Neighbourhood
from advisor.exhibits.related.search import Hit, Hits

# Below this, a place is more likely to distract than to help, and the room stays empty.
WORTHLESS = 0.09
_MOST_TRIED = 25
_SHAPES = {
    Use.CALLS: 1.0,
    Use.WRITES: 1.2,
    Use.READS: 0.85,
    Use.DEFINES: 0.6,
    Use.DECLARES: 0.6,
    Use.IMPORTS: 0.0,
}
_MAY_BE_ANOTHER_THING = 0.3
_THE_ONLY_ONE = 0.85
_WITHOUT_BODY = 0.4
_NAMES_THE_MODULE = 1.2
_SAME_FILE_AGAIN = 0.85
_EACH_COMPANION = 0.2


@dataclass
class Trail:
    """The places that may define one name, or use it, with their worth, best first.

    Each place that is shown makes the rest worth less, by `fading`.
    """

    lead: Lead
    seeks_definition: bool
    places: list[tuple[float, Hit]]
    fading: float
    shown: int = 0

    @property
    def worth(self) -> float:
        return self.places[0][0] * self.fading**self.shown if self.places else 0


def trails_of(lead: Lead, hits: Hits, around: Neighbourhood) -> list[Trail]:
    found = _in_reach(lead, hits.of(lead.name))
    ties = {hit.path for tie in search.ties_of(lead) for hit in hits.of(tie)} - {lead.path}
    defining = {hit.path for hit in found if search.defines(hit, lead)}
    rivals = len([path for path in defining if not languages.is_peripheral(path)])
    is_ambiguous = rivals > 2 or (lead.is_member and not vocabulary.is_distinctive(lead.name))
    rarity = (1 + len(found) / 15) ** -0.35

    definitions, uses = [], []
    for hit in found:
        near = around.nearness(hit.path) * _closeness(lead, hit)
        is_tied = hit.path == lead.path or near > nearness.SAME_FOLDER
        doubt = _MAY_BE_ANOTHER_THING if is_ambiguous and not is_tied else 1
        if hit.use.introduces:
            if _is_named_by_qualifier(lead, hit):
                likelihood = 1.0
            elif hit.path in defining and rivals == 1 and not languages.is_peripheral(hit.path):
                likelihood = max(near, _THE_ONLY_ONE * doubt**0.5)
            else:
                likelihood = near if is_tied else near * doubt / max(rivals, 1) ** 0.5
            shape = 1 if search.defines(hit, lead) else _WITHOUT_BODY
            definitions.append((lead.interest.definition * likelihood * shape, hit))
        if lead.interest.uses * rarity >= WORTHLESS:
            likelihood = near * (_NAMES_THE_MODULE if hit.path in ties else doubt)
            uses.append((lead.interest.uses * rarity * likelihood * _shape(lead, hit), hit))
    return [
        Trail(lead, seeks_definition=True, places=_best(definitions), fading=0.25),
        Trail(lead, seeks_definition=False, places=_best(uses), fading=0.55),
    ]


def best_first(trails: Sequence[Trail], least_worth: float) -> Iterator[tuple[Trail, Hit]]:
    """The caller counts what it shows in `Trail.shown`, and that changes what comes next."""
    ticket = count()
    waiting = [(-trail.worth, next(ticket), trail) for trail in trails]
    heapq.heapify(waiting)
    while waiting and waiting[0][2].worth >= least_worth:
        _, _, trail = heapq.heappop(waiting)
        _, hit = trail.places.pop(0)
        yield trail, hit
        heapq.heappush(waiting, (-trail.worth, next(ticket), trail))


def likely_files(trails: Sequence[Trail]) -> list[str]:
    """The files that `best_first` would come to if every place were shown, in that order."""
    places = [
        (worth * trail.fading**rank, hit.path)
        for trail in trails
        for rank, (worth, hit) in enumerate(trail.places)
    ]
    return list(dict.fromkeys(path for _, path in sorted(places, reverse=True)))


def _in_reach(lead: Lead, hits: list[Hit]) -> list[Hit]:
    if lead.scope:
        own = (hit for hit in hits if hit.path == lead.path and hit.line in lead.scope)
        return [hit for hit in own if lead.is_called or not hit.is_member]
    endings = tuple(languages.suffixes_sharing_names(lead.path))
    return [hit for hit in hits if hit.path == lead.path or hit.path.endswith(endings)]


def _is_named_by_qualifier(lead: Lead, hit: Hit) -> bool:
    """`util.parse` is defined in util.py, or in a file of the folder util."""
    names = (nearness.module_of(hit.path), hit.path.rpartition("/")[0].rpartition("/")[2])
    return bool(lead.qualifier) and nearness.plain(lead.qualifier) in map(nearness.plain, names)


def _shape(lead: Lead, hit: Hit) -> float:
    if hit.use is Use.IMPORTS and lead.is_redefined:
        return 0.5  # It fails if the name is gone.
    shape = _SHAPES[hit.use] * (1 + _EACH_COMPANION * min(hit.company, 3))
    return shape * _MAY_BE_ANOTHER_THING if lead.is_member and not hit.is_member else shape


def _closeness(lead: Lead, hit: Hit) -> float:
    """Of two places in the changed file, the nearer is more often in the same type."""
    return 1 - min(abs(hit.line - lead.line) / 4000, 0.15) if hit.path == lead.path else 1


def _best(places: list[tuple[float, Hit]]) -> list[tuple[float, Hit]]:
    """One place in each of several files says more than several in one."""
    seen: Counter[str] = Counter()
    spread = []
    for worth, hit in sorted(places, key=lambda place: -place[0]):
        spread.append((worth * _SAME_FILE_AGAIN ** seen[hit.path], hit))
        seen[hit.path] += 1
    spread.sort(key=lambda place: -place[0])
    return [place for place in spread[:_MOST_TRIED] if place[0] >= WORTHLESS]
