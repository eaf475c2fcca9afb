"""What an advisor was sent. Quotations are checked against this, and against nothing else."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from typing import NamedTuple

from advisor.exhibits import research
from advisor.exhibits.exhibit import Exhibit, Line, Role
from advisor.exhibits.quotations.passages import Match, Passage
from advisor.exhibits.quotations.readings import readings

_FRAMED = re.compile(r"^<<<EXHIBIT (?P<tag>[0-9a-f]{12}) .*\n", re.MULTILINE)
_LINE_SUFFIX = re.compile(r"(?::|#L)[0-9]+(?:[-:]L?[0-9]+)?$")


class Entry(NamedTuple):
    """An exhibit that was sent, without its text."""

    path: str
    role: Role
    sha256: str
    old_path: str | None = None


class Place(NamedTuple):
    """Where a quotation stands. `around` is its lines as they were sent, with their neighbours."""

    path: str
    line: int
    role: Role
    around: tuple[Line, ...] = ()


class Manifest:
    def __init__(self) -> None:
        self._passages: dict[Entry, Passage] = {}
        self._evidence: dict[str, list[Entry]] = defaultdict(list)
        self._joined = cache(Passage.joined)

    @classmethod
    def recovered(cls, entries: Iterable[Entry], prompts: Iterable[str]) -> "Manifest":
        """A thread's manifest again. The prompts give only bodies, each known by its hash."""
        bodies = {_sha256(body): body for prompt in prompts for body in _framed_bodies(prompt)}
        manifest = cls()
        for entry in entries:
            if entry.sha256 in bodies:
                manifest._keep(entry, bodies[entry.sha256])
        return manifest

    def add(self, exhibits: Iterable[Exhibit]) -> None:
        for sent in exhibits:
            if not sent.omitted:
                self._keep(Entry(sent.path, sent.role, sent.sha256, sent.old_path), sent.body)

    def entries(self) -> list[Entry]:
        return list(self._passages)

    def locate(self, file: str, line: int, quote: str) -> Place | None:
        """Where the quotation really stands in that file; the place nearest `line` if several."""
        paths = self._paths_called(file)
        entries = [entry for path in paths for entry in self._evidence[path]]
        apart = {entry: self._passages[entry] for entry in entries}
        place = _place_in(apart, line, quote)
        if place or len(paths) > 1 or len(entries) < 2:
            return place
        # Related code goes on where a hunk ends, and a quotation may run from one into the other.
        return _place_in({entries[0]: self._joined(tuple(apart.values()))}, line, quote)

    def _keep(self, entry: Entry, body: str) -> None:
        if entry in self._passages:
            return
        self._passages[entry] = Passage(body)
        # A claim is what is being tested, and anyone can write on the web. Neither proves a thing.
        if entry.role != "claim" and not research.is_web_text(entry.path, entry.role):
            self._evidence[entry.path].append(entry)

    def _paths_called(self, file: str) -> list[str]:
        """The paths that a model may mean by this name."""
        bare = _LINE_SUFFIX.sub("", file.strip(" `'\"")).replace("\\", "/").removeprefix("./")
        for name in (file, bare, bare.removeprefix("a/"), bare.removeprefix("b/")):
            if name in self._evidence:
                return [name]
            if renamed := [entry.path for entry in self._passages if entry.old_path == name]:
                return renamed[:1]
        if bare.startswith(("/", "file://")):
            endings = [path for path in self._evidence if bare.endswith(f"/{path}")]
            return [max(endings, key=len)] if endings else []
        return [path for path in self._evidence if path.endswith(f"/{bare}")]


def _place_in(passages: dict[Entry, Passage], line: int, quote: str) -> Place | None:
    for reading in readings(quote):
        found = [
            (entry, match)
            for entry, passage in passages.items()
            if (match := passage.find(reading, line))
        ]
        if len({entry.path for entry, _ in found}) == 1:
            return _nearest(found, line)
    return None


def _nearest(found: list[tuple[Entry, Match]], line: int) -> Place:
    """Where related code repeats a line under review, the subject is what was quoted."""
    entry, match = min(
        found, key=lambda pair: (abs(pair[1].line - line), pair[0].role != "subject")
    )
    return Place(path=entry.path, line=match.line, role=entry.role, around=match.around)


def _framed_bodies(prompt: str) -> Iterator[str]:
    """Whatever looks like an exhibit. No line of a body starts with a delimiter."""
    headers = list(_FRAMED.finditer(prompt))
    limits = [header.start() for header in headers[1:]] + [len(prompt)]
    for header, limit in zip(headers, limits, strict=False):
        end = prompt.find(f">>>END {header['tag']}", header.end(), limit)
        if end >= 0:
            yield prompt[header.end() : end]


def _sha256(body: str) -> str:
    return hashlib.sha256(body.encode(errors="replace")).hexdigest()
