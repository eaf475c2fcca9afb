"""Read files and git's objects as text. Whether they may be sent has been judged before."""

from collections.abc import Iterator, Mapping

from advisor.exhibits import decoding, exhibit, file_types, files
from advisor.exhibits.decoding import Text
from advisor.exhibits.files import Omitted
from advisor.exhibits.workspace import Workspace
from advisor.system import git


def from_file(workspace: Workspace, name: str, limit: int) -> Text | Omitted:
    try:
        with files.opened(workspace, name) as (stream, size):
            start = stream.read(decoding.START)
            if reason := decoding.why_not_text(name, start):
                return Omitted(reason)
            if size > _limit_for(name, limit):
                return Omitted(exhibit.TOO_LARGE)
            return decoding.as_text(name, start + stream.read())
    except Omitted as omitted:
        return omitted


def from_objects(
    repository: git.Repository, paths_by_object: Mapping[str, str], limit: int
) -> Iterator[tuple[str, Text | Omitted]]:
    """The path and text of each that exists."""
    largest = max((_limit_for(path, limit) for path in paths_by_object.values()), default=limit)
    for blob in repository.blobs(paths_by_object, largest):
        path = paths_by_object[blob.name]
        if blob.content is None or blob.size > _limit_for(path, limit):
            yield path, Omitted(exhibit.TOO_LARGE)
            continue
        try:
            yield path, decoding.as_text(path, blob.content)
        except Omitted as omitted:
            yield path, omitted


def _limit_for(name: str, limit: int) -> int:
    return decoding.NOTEBOOK_LIMIT if file_types.is_notebook(name) else limit
