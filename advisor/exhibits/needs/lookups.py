"""Serve a search, or a definition by its name."""

import re
from collections.abc import Iterator
from itertools import islice

from advisor.exhibits import exhibit, file_types
from advisor.exhibits.files import Room
from advisor.exhibits.needs import places
from advisor.exhibits.needs.need import BELOW, PARTLY, Reply
from advisor.exhibits.needs.places import Place
from advisor.exhibits.related import excerpts, mentions, nearness, search
from advisor.exhibits.related.excerpts import Excerpt
from advisor.exhibits.related.selection import Selection
from advisor.exhibits.related.shelf import is_noise
from advisor.exhibits.related.source import Source
from advisor.exhibits.revision import Revision

_LONGEST_SEARCH = 500
_MOST_MATCHES = 200
_MOST_DEFINITIONS = 12
_UNPARSED_DEFINITION = 40
_LONGEST_LINE = 5000
_MOST_READ = 64 << 20
_BATCH = 50
_MOST_NAMED = 5
_MOST_USES = 8
_NO_DEFINITION = (
    "no definition was found, and any first uses are below; "
    "to look in an installed library, give its name as the path"
)


class _Reading:
    """The screened files that hold a text, code first, until too much has been read.

    Matching comes after masking, so that a search cannot spell out a secret bit by bit.
    """

    def __init__(self, revision: Revision, literal: str, place: Place | None) -> None:
        self._revision = revision
        self._literal = literal
        self._is_named = place is not None and place.entries is None
        names = place.files if place else revision.files_holding([literal])
        self._names = sorted(names, key=file_types.rank)
        self._noise: list[str] = []
        self.is_whole = True

    def code(self) -> Iterator[Source]:
        marked = set() if self._is_named else self._revision.noise(self._names)
        for name, text in self._texts(self._names):
            if not self._is_named and (name in marked or is_noise(name, text)):
                self._noise.append(name)
            else:
                yield Source(name, text)

    def noise(self) -> Iterator[Source]:
        """What `code` passed over."""
        sources = (Source(name, text) for name, text in self._texts(self._noise))
        return (source for source in sources if self._literal in source.text)

    def _texts(self, names: list[str]) -> Iterator[tuple[str, str]]:
        bytes_left = _MOST_READ
        for start in range(0, len(names), _BATCH):
            if bytes_left < 0:
                self.is_whole = False
                return
            batch = names[start : start + _BATCH]
            texts = self._revision.read_many(batch)
            bytes_left -= sum(map(len, texts.values()))
            yield from ((n, texts[n]) for n in batch if self._literal in texts.get(n, ""))


def matches(revision: Revision, literal: str, place: Place | None, room: Room) -> Reply:
    """Noise is shown if nothing else matches, and is otherwise only named."""
    if len(literal) > _LONGEST_SEARCH or not literal.replace("\t", " ").isprintable():
        note = f"refused (a search is one line of at most {_LONGEST_SEARCH} characters)"
        return Reply(note, is_met=False)
    reading = _Reading(revision, literal, place)
    pattern = re.compile(re.escape(literal))
    span = place.span if place else None
    found = list(islice(_matching(reading.code(), pattern, span), _MOST_MATCHES + 1))
    also = ""
    if not found:
        found = list(islice(_matching(reading.noise(), pattern, span), _MOST_MATCHES + 1))
    elif noise := [exhibit.quoted(one.path) for one in islice(reading.noise(), _MOST_NAMED)]:
        also = f"; also in {', '.join(noise)}, which you may search by path"
    if not found and reading.is_whole:
        return Reply("no match")
    shown = [excerpts.around_use(source, number) for source, number in found[:_MOST_MATCHES]]
    can_show = all(len(source.line(number)) <= _LONGEST_LINE for source, number in found)
    exhibits, fitted = _fit(shown, room)
    is_met = fitted and can_show and reading.is_whole and len(found) <= _MOST_MATCHES
    return Reply((BELOW if is_met else PARTLY) + also, exhibits, is_met)


def definitions(revision: Revision, given: str, place: Place | None, room: Room) -> Reply:
    """`given` is a name, after its type or module if it has one: `Cart.total`, `net::dial`."""
    *owners, name = _words(given) or [""]
    if not name or len(name) > _LONGEST_SEARCH:
        return Reply("refused (a definition is asked for by its name)", is_met=False)
    if owners and place is None:
        place = places.installed_package(revision, owners[0])
    reading = _Reading(revision, name, place)
    found = _defining(reading.code(), name, owners) or _defining(reading.noise(), name, owners)
    if not found:
        uses = islice(_matching(reading.code(), search.pattern_for([name]), None), _MOST_USES)
        exhibits, _ = _fit([excerpts.around_use(source, number) for source, number in uses], room)
        return Reply(_NO_DEFINITION, exhibits, is_met=reading.is_whole)
    exhibits, fitted = _fit(found[:_MOST_DEFINITIONS], room)
    is_met = fitted and len(found) <= _MOST_DEFINITIONS
    return Reply(BELOW if is_met else PARTLY, exhibits, is_met)


def name_in(given: str) -> str:
    return "".join(_words(given)[-1:])


def _words(given: str) -> list[str]:
    """Models also write `def parse(text)` and `List<T>`."""
    return re.findall(r"\w+", re.sub(r"(?<=\w)[(<][^()]*[)>]?[^.:#]*$", "", given[:1000]))


def _matching(
    sources: Iterator[Source], pattern: re.Pattern[str], span: tuple[int, int] | None
) -> Iterator[tuple[Source, int]]:
    for source in sources:
        for number in source.lines_with(pattern):
            if span is None or span[0] <= number <= span[1]:
                yield source, number


def _defining(sources: Iterator[Source], name: str, owners: list[str]) -> list[Excerpt]:
    """Those in the type that was named; failing that, in such a module; failing that, all."""
    pattern = search.pattern_for([name])
    owner = nearness.plain(owners[-1]) if owners else ""
    in_type: list[Excerpt] = []
    others: list[Excerpt] = []
    for source, number in _matching(sources, pattern, None):
        if excerpt := _definition_at(source, number, name):
            is_owned = not owner or owner in _owners_of(source, number)
            (in_type if is_owned else others).append(excerpt)
        if len(in_type) > _MOST_DEFINITIONS:
            break
    in_module = [x for x in others if nearness.plain(nearness.module_of(x.source.path)) == owner]
    return in_type or in_module or others


def _definition_at(source: Source, number: int, name: str) -> Excerpt | None:
    text = source.line(number)[: mentions.LONGEST_LINE]
    uses = {mentions.use_of(text, start, end) for start, end in mentions.spans_of(name, text)}
    # Parsing every file that only calls the name would take far longer than the search.
    if uses <= {mentions.Use.CALLS, mentions.Use.IMPORTS} or mentions.is_comment(text):
        return None
    if definition := source.definition_named(name, number):
        return excerpts.whole_definition(source, definition)
    is_code = file_types.is_code(source.path) and not source.is_prose(number)
    if mentions.Use.DEFINES in uses and is_code and not source.parses:
        return excerpts.from_line(source, number, _UNPARSED_DEFINITION)
    return None


def _owners_of(source: Source, number: int) -> set[str]:
    """In Go and C++ a method's type stands on its own line, and not around it."""
    around = [definition.name for definition in source.enclosing(number)]
    on_line = re.findall(r"\w+", source.line(number)[: mentions.LONGEST_LINE])
    return set(map(nearness.plain, around + on_line))


def _fit(found: list[Excerpt], room: Room) -> tuple[list[exhibit.Exhibit], bool]:
    selection = Selection(known=(), longest_line=_LONGEST_LINE)
    fitted = [selection.add(excerpt, room.left) for excerpt in found]
    room.left -= selection.size
    return selection.exhibits(), all(fitted)
