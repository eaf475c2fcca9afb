"""Related code: what a reviewer would look up before judging a change.

The changed lines give leads (names), a search finds where each stands, the places are ranked, and
a parser confirms the best and says which lines belong to them. No index is kept.
"""

from collections.abc import Sequence

from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.related import excerpts, languages, leads, mentions, ranking, search
from advisor.exhibits.related.edits import Edit, edits_in
from advisor.exhibits.related.following import Follower
from advisor.exhibits.related.nearness import Neighbourhood
from advisor.exhibits.related.ranking import Trail
from advisor.exhibits.related.search import Hits
from advisor.exhibits.related.selection import Selection
from advisor.exhibits.related.shelf import Shelf
from advisor.exhibits.related.source import Source
from advisor.exhibits.revision import Revision

LEAST_BUDGET = 12_000
# Screening and parsing take most of the time, so what is read is limited, in step with the budget.
_BYTES_READ_FOR_EACH_SENT = 70
_MOST_EDITS = 300
_MOST_LEADS = 250
# How much an edit weighs, or a place is worth.
_ESSENTIAL, _WEIGHTY, _SLIGHT = 0.45, 0.3, 0.1
# How many lines of the function around an edit are shown.
_GLIMPSE, _SHORT_FUNCTION, _LONG_FUNCTION = 6, 50, 160


def budget_for(subjects: Sequence[Exhibit]) -> int:
    return max(LEAST_BUDGET, sum(subject.weight for subject in subjects) // 2)


def find(
    revision: Revision, subjects: Sequence[Exhibit], budget: int, known: Sequence[Exhibit] = ()
) -> list[Exhibit]:
    """Context for the subjects, best first, in at most `budget` bytes.

    No line of a subject is repeated, nor of the `known` exhibits, which are sent anyway.
    """
    shelf = Shelf(revision, budget * _BYTES_READ_FOR_EACH_SENT)
    edits = [edit for edit in edits_in(subjects)[:_MOST_EDITS] if edit.weight >= _SLIGHT]
    changed = _changed_files(shelf, subjects, edits)
    trails = _trails(revision, edits, changed)
    shelf.allow(budget * _BYTES_READ_FOR_EACH_SENT)
    selection = Selection([*subjects, *known], mentions.LONGEST_LINE)
    follower = Follower(trails, shelf, selection)

    def enclose(least_weight: float, longest: int, limit: int) -> None:
        for edit in edits:
            source = changed[edit.path]
            if edit.weight >= least_weight and edit.lines != source.numbers:
                selection.add(excerpts.around_change(source, edit.lines, longest), limit)

    # A little of everything that matters comes before more of anything.
    enclose(_WEIGHTY, _GLIMPSE, limit=budget // 3)
    enclose(_WEIGHTY, _SHORT_FUNCTION, limit=budget * 2 // 5)
    follower.follow(_ESSENTIAL, limit=budget * 5 // 6)
    enclose(_WEIGHTY, _SHORT_FUNCTION, limit=budget)
    follower.follow(_WEIGHTY, limit=budget * 5 // 6)
    enclose(_WEIGHTY, _LONG_FUNCTION, limit=budget)
    follower.show_more_of_callees(limit=budget)
    follower.follow(ranking.WORTHLESS, limit=budget)
    enclose(_SLIGHT, _SHORT_FUNCTION, limit=budget)
    return selection.exhibits()


def _changed_files(
    shelf: Shelf, subjects: Sequence[Exhibit], edits: list[Edit]
) -> dict[str, Source]:
    """Each as it is after the change, the weightiest first."""
    by_path = {subject.path: subject for subject in subjects}
    paths = list(dict.fromkeys(edit.path for edit in edits))
    shelf.expect(paths)
    changed = {}
    for path in paths:
        source = shelf.get(path)
        if source and source.agrees_with(by_path[path]):
            changed[path] = source
        else:
            # It is gone, or a patch has not been applied to it. Its names still lead somewhere.
            shelf.withdraw(path)
            changed[path] = Source(path, "")
    return changed


def _trails(revision: Revision, edits: list[Edit], changed: dict[str, Source]) -> list[Trail]:
    code = [edit for edit in edits if not languages.is_document(edit.path)]
    best = leads.leads_in(code, changed)[:_MOST_LEADS]
    if not best:
        return []
    hits = Hits()
    names = search.pattern_for([lead.name for lead in best])
    around = {}
    for path, source in changed.items():
        around[path] = Neighbourhood(source, [lead.name for lead in best if lead.path == path])
        for number in source.lines_with(names):
            hits.note(path, number, source.line(number), names)
    search.search(revision, best, around, hits)
    return [trail for lead in best for trail in ranking.trails_of(lead, hits, around[lead.path])]
