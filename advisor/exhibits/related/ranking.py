"""Put the places that a search found in the order in which a reviewer would want them."""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count

from advisor.exhibits.related import languages, nearness, search, vocabulary
from advisor.exhibits.related.leads import Lead
from advisor.exhibits.related.mentions import Use
from advisor.exhibits.related.nearness import Neighbourhood
from advisor.exhibits.related.search import Hit, Hits

# Below this, a place is more likely to distract than to help, and the room stays empty.
_WORTHLESS = 0.07
_MOST_TRIED = 25
_SHAPES = {Use.CALLS: 1.0, Use.WRITES: 1.2, Use.READS: 0.85, Use.DEFINES: 0.6, Use.IMPORTS: 0.0}
_MAY_BE_ANOTHER_THING = 0.3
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


def trails_of(lead: Lead, hits: Hits, around: Mapping[str, Neighbourhood]) -> list[Trail]:
    found = [hit for hit in hits.of(lead.name) if _is_in_reach(lead, hit)]
    ties = {hit.path for tie in search.ties_of(lead) for hit in hits.of(tie)}
    defining = {hit.path for hit in found if hit.use is Use.DEFINES}
    paths = {hit.path for hit in found}
    near = {path: around[lead.path].nearness(path) for path in paths}
    is_plain = not vocabulary.is_distinctive(lead.name)
    is_ambiguous = len(defining) > 2 or (is_plain and lead.is_member)

    definitions = []
    for hit in found:
        if hit.use is Use.DEFINES:
            worth = lead.interest.definition * near[hit.path]
            if near[hit.path] <= nearness.SAME_FOLDER:
                worth /= len(defining) ** 0.5
                worth *= _MAY_BE_ANOTHER_THING if is_ambiguous else 1
            definitions.append((worth * _closeness(lead, hit), hit))

    uses = []
    rarity = (1 + len(found) / 15) ** -0.35
    for hit in found:
        worth = lead.interest.uses * rarity * near[hit.path] * _shape(lead, hit)
        if hit.path in ties and hit.path != lead.path:
            worth *= 1.3
        elif is_ambiguous and near[hit.path] <= nearness.SAME_FOLDER:
            worth *= _MAY_BE_ANOTHER_THING
        uses.append((worth * _closeness(lead, hit), hit))
    return [
        Trail(lead, seeks_definition=True, places=_best(definitions), fading=0.3),
        Trail(lead, seeks_definition=False, places=_best(uses), fading=0.6),
    ]


def best_first(trails: Sequence[Trail]) -> Iterator[tuple[Trail, Hit]]:
    """The caller counts what it shows in `Trail.shown`, and that changes what comes next."""
    ticket = count()
    waiting = [(-trail.worth, next(ticket), trail) for trail in trails]
    heapq.heapify(waiting)
    while waiting and waiting[0][2].worth >= _WORTHLESS:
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


def _is_in_reach(lead: Lead, hit: Hit) -> bool:
    if lead.scope:
        return hit.path == lead.path and hit.line in lead.scope and not hit.is_member
    reach = languages.suffixes_sharing_names(lead.path)
    return hit.path == lead.path or languages.suffix_of(hit.path) in reach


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
    return [place for place in spread[:_MOST_TRIED] if place[0] >= _WORTHLESS]
