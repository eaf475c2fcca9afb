"""Exhibits from the files, line ranges and folders that a caller names."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.exhibits import decoding, exhibit, file_types, files, research
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.files import Omitted, Room
from advisor.exhibits.privacy import KeptBack
from advisor.exhibits.revision import Revision
from advisor.exhibits.workspace import denied


@dataclass(frozen=True)
class Named:
    """A caller's `PATH` or `PATH:A-B`, as it was typed and as the workspace calls it."""

    spec: str
    name: str
    span: tuple[int, int] | None
    is_folder: bool


def attach(revision: Revision, spec: str, room: Room, kept_back: KeptBack) -> Iterator[Exhibit]:
    """What is named and may not be sent is refused. What is met in a folder is left out."""
    if research.is_named(revision.workspace, spec):
        yield room.fit(research.attach(revision.workspace, spec))
        return
    named = resolve(revision, spec)
    if not named.is_folder:
        yield room.fit(named_file(revision, named, room.left))
        return
    for name, reason in revision.files_below(named.name):
        if reason := reason or kept_back(name):
            yield exhibit.omit(name, reason)
        else:
            yield room.fit(file(revision, name, room.left))


def resolve(revision: Revision, spec: str) -> Named:
    workspace = revision.workspace
    workspace.require()
    given, span = files.split(workspace, spec)
    try:
        name = revision.follow(workspace.folder / given)
    except Omitted as omitted:
        raise _refusal(revision, spec, omitted.reason) from None
    return Named(spec, name, span, is_folder=not span and os.path.isdir(workspace.root / name))


def named_file(revision: Revision, named: Named, limit: int) -> Exhibit:
    made = file(revision, named.name, files.FILE_LIMIT if named.span else limit, named.span)
    if made.omitted == exhibit.TOO_LARGE and named.span:
        raise text.too_large(named.spec, files.FILE_LIMIT, "Quote the lines instead.")
    if made.omitted and made.omitted != exhibit.TOO_LARGE:
        raise _refusal(revision, named.spec, made.omitted)
    # A range is cut back to the file's end, which its source then shows.
    if named.span and (last := int(made.source.rpartition("-")[2])) < named.span[1]:
        reason = f"the range goes past the end, at line {last}"
        raise files.refusal(named.spec, reason, "Shorten the range.")
    return made


def file(
    revision: Revision, name: str, limit: int, span: tuple[int, int] | None = None, mark: str = ""
) -> Exhibit:
    """A whole file or a range of it, or why it is left out. With the mark +, it is a new file."""
    outcome = revision.texts(revision.privacy.reasons_if_named([name]), limit)[name]
    if isinstance(outcome, Omitted):
        return exhibit.omit(name, outcome.reason)
    notes = ["new file"] if mark else []
    if file_types.is_notebook(name):
        notes.append(decoding.NOTEBOOK_NOTE)
    made = exhibit.from_text(name, outcome.content, span, mark=mark, note=", ".join(notes))
    if outcome.garbled and "\ufffd" in made.body:
        return replace(made, gap=decoding.NOT_UTF8)
    return made


def _refusal(revision: Revision, spec: str, reason: str) -> AdvisorError:
    if reason == exhibit.DENIED:
        return denied(Path(spec), "is excluded by [projects]", revision.workspace.settings)
    if reason == exhibit.FILTERED:
        return files.refusal(spec, reason, "Run `git add` on it: what git stores can be sent.")
    return files.refusal(spec, reason)
