"""Find the file or the folder that an advisor means, and serve it."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass

from advisor.core.errors import AdvisorError
from advisor.exhibits import exhibit, files, libraries
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.files import Omitted, Room
from advisor.exhibits.needs.need import BELOW, PARTLY, Reply
from advisor.exhibits.revision import Revision

_BATCH = 100
_ANY_RANGE = re.compile(r":[-0-9]{1,40}$")


@dataclass(frozen=True)
class Place:
    """A file, with a range of its lines if one was given, or a folder with its `entries`."""

    name: str
    span: tuple[int, int] | None = None
    entries: tuple[tuple[str, str | None], ...] | None = None

    @property
    def files(self) -> list[str]:
        if self.entries is None:
            return [self.name]
        return [name for name, reason in self.entries if not reason]


def locate(revision: Revision, spec: str) -> Place:
    """Raises Omitted if it may not be sent or is not there, and AdvisorError if it is no path."""
    given, span = files.split(revision.workspace, spec)
    root = revision.workspace.root
    name = os.path.relpath(root / given, root)
    if name.split("/")[0] == "..":
        raise Omitted(exhibit.OUTSIDE)
    for candidate in _meanings(revision, name):
        if place := _at(revision, candidate, span):
            return place
    raise Omitted(exhibit.MISSING)


def installed_package(revision: Revision, name: str) -> Place | None:
    """An installed copy of the project's own package may be out of date, and does not count."""
    copies = list(_in_libraries(revision, name))
    if not copies or any(name in path.split("/") for path in revision.names()):
        return None
    return _at(revision, copies[0], None)


def meant_by(revision: Revision, spec: str) -> str:
    """The name of the file or the folder, even if the range after it is no range."""
    path = _ANY_RANGE.sub("", spec[:5000])
    try:
        return locate(revision, path).name
    except (Omitted, AdvisorError):
        return path


def serve(revision: Revision, place: Place, room: Room) -> Reply:
    if place.entries is not None:
        found = list(_folder(revision, place, room))
        is_whole = not exhibit.missing(found)
        return Reply(BELOW if is_whole else PARTLY, found, is_met=is_whole)
    content = revision.read(place.name)
    length = exhibit.line_count(content)
    if not length:
        return Reply("the file is empty", about=[place.name])
    if place.span and place.span[0] > length:
        return Reply(f"the file ends at line {length}")
    made = room.fit(exhibit.from_text(place.name, content, place.span))
    if made.omitted:
        note = f"too large, at {length} lines; ask for a range, a search or a definition"
        return Reply(note, [made], is_met=False)
    return Reply(f"{BELOW}; the file has {length} lines", [made])


def _meanings(revision: Revision, name: str) -> Iterator[str]:
    """An advisor often knows a file only by an import, which gives the end of its path."""
    yield name
    endings = [path for path in revision.names() if path.endswith(f"/{name}")]
    if len(endings := revision.permitted(endings)) == 1:
        yield endings[0]
    yield from _in_libraries(revision, name.rpartition("site-packages/")[2])


def _in_libraries(revision: Revision, inside: str) -> Iterator[str]:
    for library in libraries.installed(revision):
        if os.path.lexists(revision.workspace.root / library / inside):
            yield f"{library}/{inside}"


def _at(revision: Revision, name: str, span: tuple[int, int] | None) -> Place | None:
    name = revision.real_name(name)
    try:
        revision.read(name, limit=0)
    except Omitted as omitted:
        if omitted.reason == exhibit.TOO_LARGE:
            return Place(name, span)
        if omitted.reason not in (exhibit.MISSING, exhibit.FOLDER):
            raise
        if revision.tip and _is_in_submodule(revision, name):
            raise Omitted(exhibit.SUBMODULE) from None
        entries = revision.files_below(name)
        return Place(name, entries=tuple(entries)) if entries else None
    return Place(name, span)


def _is_in_submodule(revision: Revision, name: str) -> bool:
    """A commit does not hold such a file, but it would be wrong to say that there is none."""
    root = revision.workspace.root
    is_nested = revision.workspace.tree(str(root / name)) not in (None, str(root))
    return is_nested and not revision.is_installed_folder(name)


def _folder(revision: Revision, place: Place, room: Room) -> Iterator[Exhibit]:
    """Noise is sent only when the advisor names that very file."""
    noise = revision.noise(place.files)
    reasons = {name: "noise" if name in noise else why for name, why in place.entries or ()}
    names = list(reasons)
    for start in range(0, len(names), _BATCH):
        batch = {name: reasons[name] for name in names[start : start + _BATCH]}
        for name, text in revision.texts(batch, room.left).items():
            if isinstance(text, Omitted):
                yield exhibit.omit(name, text.reason)
            else:
                yield room.fit(exhibit.from_text(name, text.content))
