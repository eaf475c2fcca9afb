"""Go to the places that were ranked, best first, and show those that the parser confirms."""

from advisor.exhibits.related import excerpts, mentions, ranking
from advisor.exhibits.related.excerpts import Excerpt
from advisor.exhibits.related.ranking import Trail
from advisor.exhibits.related.search import Hit
from advisor.exhibits.related.selection import Selection
from advisor.exhibits.related.shelf import Shelf
from advisor.exhibits.related.source import Source

_GIST_LINES = 20
_FULLER_LINES = 70
_MOST_MISFITS = 3
_SMALLEST_EXCERPT = 200


class Follower:
    def __init__(self, trails: list[Trail], shelf: Shelf, selection: Selection) -> None:
        self._trails = trails
        self._shelf = shelf
        self._selection = selection
        self._gists: list[Excerpt] = []
        shelf.expect(ranking.likely_files(trails))

    def follow(self, least_worth: float, limit: int) -> None:
        misfits = 0
        for trail, hit in ranking.best_first(self._trails, least_worth):
            if self._selection.size + _SMALLEST_EXCERPT > limit:
                return
            if not trail.seeks_definition and self._selection.shows(hit.path, hit.line):
                continue
            source = self._shelf.get(hit.path)
            excerpt = _confirmed(trail, hit, source) if source else None
            if excerpt is None:
                continue
            if not self._selection.add(excerpt, limit):
                misfits += 1
                if misfits > _MOST_MISFITS:
                    return
                continue
            if trail.seeks_definition and trail.lead.is_called and not trail.shown:
                self._gists.append(excerpt)
            trail.shown += 1

    def show_more_of_callees(self, limit: int) -> None:
        for gist in self._gists:
            if gist.inside:
                fuller = excerpts.gist_of_definition(gist.source, gist.inside, _FULLER_LINES)
                self._selection.add(fuller, limit)


def _confirmed(trail: Trail, hit: Hit, source: Source) -> Excerpt | None:
    """The search saw the file before it was screened, and knows neither comments nor strings."""
    name = trail.lead.name
    if not _is_code(name, hit.line, source):
        return None
    if not hit.use.introduces:
        return excerpts.around_use(source, hit.line)
    if not source.is_parsed:
        return excerpts.from_line(source, hit.line, _GIST_LINES)
    definition = source.definition_named(name, hit.line)
    if definition is None:
        return None if trail.seeks_definition else excerpts.around_use(source, hit.line)
    if trail.seeks_definition:
        return excerpts.gist_of_definition(source, definition, _GIST_LINES)
    return None


def _is_code(name: str, number: int, source: Source) -> bool:
    text = source.line(number)
    return any(
        mentions.is_quoted(text, start, end) or not source.is_prose(number, start)
        for start, end in mentions.spans_of(name, text)
    )
