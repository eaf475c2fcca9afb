"""The names that a change touches, and what a reviewer would want to see of each."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from advisor.exhibits.exhibit import Line
from advisor.exhibits.related import languages, mentions, vocabulary
from advisor.exhibits.related.edits import Edit
from advisor.exhibits.related.mentions import Use
from advisor.exhibits.related.source import Source
from advisor.exhibits.related.syntax import Definition, Sort


@dataclass(frozen=True)
class Interest:
    """How much a name's definition matters, and how much its other uses do."""

    definition: float
    uses: float

    def times(self, factor: float) -> "Interest":
        return Interest(self.definition * factor, self.uses * factor)

    def or_more(self, other: "Interest") -> "Interest":
        return Interest(max(self.definition, other.definition), max(self.uses, other.uses))

    @property
    def greatest(self) -> float:
        return max(self.definition, self.uses)


# Other definitions of a changed function are its prototype, its interface and its overrides.
_REDEFINED = Interest(definition=0.7, uses=1.3)
_NO_LONGER_IMPORTED = Interest(definition=0, uses=3)
_NEWLY_DEFINED = Interest(definition=0.4, uses=0.5)
_BODY_CHANGED = Interest(definition=0.3, uses=0.9)
_MEMBERS_CHANGED = Interest(definition=0.1, uses=0.35)
_BUILT_IN = Interest(definition=0.5, uses=0)
_CALLED = Interest(definition=1.2, uses=0.15)
_FIELD_WRITTEN = Interest(definition=0.6, uses=0.9)
_FIELD_READ = Interest(definition=0.6, uses=0.65)
_CONSTANT = Interest(definition=0.8, uses=0.5)
_TYPE = Interest(definition=0.5, uses=0)
_KEY = Interest(definition=0.2, uses=0.5)
_LOCAL = Interest(definition=0.6, uses=0.6)
_OTHER = Interest(definition=0.55, uses=0.3)
# A name that is on both sides of an edit matters less than one that came or went.
_ON_BOTH_SIDES = 0.75
_ON_NEXT_LINE = 0.3
# So many changed lines give more names than can be followed. The edits share them.
_MOST_LINES = 900
_FEWEST_OF_AN_EDIT = 6


@dataclass(frozen=True)
class Lead:
    """`path` and `line` say where the change has the name, and `owner` in which type.

    `scope` is set for a name that means nothing outside those lines, such as a local variable.
    """

    name: str
    path: str
    line: int
    interest: Interest
    owner: str = ""
    is_member: bool = False
    is_called: bool = False
    qualifier: str = ""
    is_redefined: bool = False
    scope: range | None = None


def leads_in(edits: Sequence[Edit], changed: Mapping[str, Source]) -> list[Lead]:
    """One lead for each name, the most interesting first."""
    edits = edits[: _MOST_LINES // _FEWEST_OF_AN_EDIT]
    lines_left = _MOST_LINES
    found: list[Lead] = []
    by_size = sorted(edits, key=lambda edit: len(edit.added) + len(edit.removed))
    for position, edit in enumerate(by_size):
        share = lines_left // (len(edits) - position)
        removed = edit.removed[: max(share // 2, share - len(edit.added))]
        added = edit.added[: share - len(removed)]
        lines_left -= len(added) + len(removed)
        found += _leads_of(replace(edit, added=added, removed=removed), changed[edit.path])
    return _in_turns(_merged(found))


def _merged(leads: list[Lead]) -> list[Lead]:
    best: dict[object, Lead] = {}
    for lead in sorted(leads, key=lambda lead: -lead.interest.greatest):
        reach = (
            (lead.path, lead.scope) if lead.scope else languages.suffixes_sharing_names(lead.path)
        )
        kept = best.setdefault((lead.name, reach), lead)
        if kept is not lead:
            best[lead.name, reach] = replace(kept, interest=kept.interest.or_more(lead.interest))
    return list(best.values())


def _in_turns(leads: list[Lead]) -> list[Lead]:
    """A long branch calls hundreds of functions, which must not crowd out its own callers."""
    by_definition = sorted(leads, key=lambda lead: -lead.interest.definition)
    by_uses = sorted(leads, key=lambda lead: -lead.interest.uses)
    return list(dict.fromkeys(chain(*zip(by_uses, by_definition, strict=True))))


def _leads_of(edit: Edit, source: Source) -> Iterator[Lead]:
    """`source` is the file after the change, and is empty if the change deleted it."""
    yield from _enclosing(edit, source.enclosing(edit.lines[0]))
    added = [line for line in edit.added if not _is_prose(source, line)]
    on_both_sides = _names(added) & _names(edit.removed)
    neighbours = [Line(n, "", source.line(n)) for n in (edit.lines[0] - 1, edit.lines[-1] + 1)]
    for line in [*added, *edit.removed, *neighbours]:
        for lead in _leads_on(line, edit, source):
            factor = edit.weight
            if not line.mark:
                factor *= _ON_NEXT_LINE
            elif lead.name in on_both_sides and not lead.is_redefined:
                factor *= _ON_BOTH_SIDES
            yield replace(lead, interest=lead.interest.times(factor))


def _enclosing(edit: Edit, around: list[Definition]) -> Iterator[Lead]:
    named = [definition for definition in around if definition.name]
    if named:
        interest = _MEMBERS_CHANGED if named[-1].sort is Sort.TYPE else _BODY_CHANGED
        owner = _owner(around)
        name = owner if named[-1].name in vocabulary.CONSTRUCTORS and owner else named[-1].name
        yield Lead(name, edit.path, edit.lines[0], interest.times(edit.weight), owner)


def _leads_on(line: Line, edit: Edit, source: Source) -> Iterator[Lead]:
    number = edit.lines[0] if line.mark == "-" else line.number
    around = source.enclosing(number)
    function = next((one for one in reversed(around) if one.sort is Sort.FUNCTION), None)
    owner = _owner(around)
    for start, end in mentions.names_in(line.text):
        name, use = line.text[start:end], mentions.use_of(line.text, start, end)
        qualifier = mentions.qualifier(line.text, start)
        lead = Lead(name, edit.path, number, _OTHER, owner, qualifier=qualifier)
        is_member = mentions.is_member(line.text, start)
        if use.introduces and _defines(line, name, source, function):
            if name in vocabulary.CONSTRUCTORS and owner:
                lead = replace(lead, name=owner)
            if line.mark == "-":
                yield replace(lead, interest=_REDEFINED, is_redefined=True)
            else:
                yield replace(lead, interest=_NEWLY_DEFINED)
        elif len(name) < 2 or (name in vocabulary.KEYWORDS and not is_member):
            continue
        elif use is Use.IMPORTS:
            if line.mark == "-" and name not in _names(edit.added):
                yield replace(lead, interest=_NO_LONGER_IMPORTED, scope=source.numbers)
        elif name in vocabulary.BUILT_IN:
            # If this file does not define it, it is the language's own.
            yield replace(lead, interest=_BUILT_IN, is_called=True, scope=source.numbers)
        elif mentions.is_quoted(line.text, start, end):
            yield replace(lead, interest=_KEY)
        elif use is Use.CALLS:
            callee = name if is_member else source.imported_names.get(name, name)
            yield replace(lead, name=callee, interest=_CALLED, is_called=True, is_member=is_member)
        elif name.isupper():
            yield replace(lead, interest=_CONSTANT)
        elif is_member:
            interest = _FIELD_WRITTEN if use is Use.WRITES else _FIELD_READ
            yield replace(lead, interest=interest, is_member=True)
        elif name[0].isupper() and not mentions.is_assigned(line.text, start, end):
            yield replace(lead, interest=_TYPE)
        elif function and _is_local(name, function, source):
            yield replace(lead, interest=_LOCAL, scope=function.lines)
        else:
            yield lead if use is Use.READS else replace(lead, interest=_FIELD_WRITTEN)


def _defines(line: Line, name: str, source: Source, function: Definition | None) -> bool:
    """Whether a line that looks like a definition makes one that other code can use."""
    if line.mark != "-" and source.is_parsed:
        return source.definition_named(name, line.number) is not None
    if name in vocabulary.KEYWORDS:
        return False
    # The parser has not seen a removed line, so its indentation has to tell.
    if function is None:
        return True
    is_inside = _indent(line.text) > _indent(source.line(function.name_line))
    return not is_inside and _stands_first(line, name)


def _stands_first(line: Line, name: str) -> bool:
    """A parameter also looks like a definition, but it follows a bracket."""
    return "(" not in re.sub(r"^func \(.*?\)", "", line.text).partition(name)[0]


def _is_local(name: str, function: Definition, source: Source) -> bool:
    """The first line that has the name decides."""
    for number in function.lines[:1000]:
        text = source.line(number)
        for start, end in mentions.spans_of(name, text[: mentions.LONGEST_LINE]):
            if mentions.is_member(text, start):
                continue
            if number in function.signature or mentions.binds(text, start, end):
                return True
            is_assigned = mentions.use_of(text, start, end) in (Use.WRITES, Use.DECLARES)
            return is_assigned and languages.assignment_declares(source.path)
    return True  # Only the removed lines had it.


def _is_prose(source: Source, line: Line) -> bool:
    end = len(line.text.rstrip()) - 1
    return (
        source.is_prose(line.number)
        and source.is_prose(line.number, end)
        and " " in line.text.strip()
    )


def _names(lines: list[Line]) -> set[str]:
    return {line.text[start:end] for line in lines for start, end in mentions.names_in(line.text)}


def _owner(around: list[Definition]) -> str:
    return next((one.name for one in reversed(around) if one.sort is Sort.TYPE), "")


def _indent(text: str) -> int:
    return len(text) - len(text.lstrip())
