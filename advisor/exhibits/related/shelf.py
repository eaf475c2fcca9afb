"""The files that have been read for one search, up to a limit that keeps the search quick."""

from collections.abc import Sequence

from advisor.exhibits import decoding, noise
from advisor.exhibits.related import parsing
from advisor.exhibits.related.source import Source
from advisor.exhibits.revision import Revision

_BATCH = 25


class Shelf:
    """Git is asked for several files at once, but a file is screened only when it is wanted."""

    def __init__(self, revision: Revision, most_bytes: int) -> None:
        self._revision = revision
        self._bytes_left = most_bytes
        self._texts: dict[str, str | None] = {}
        self._sources: dict[str, Source] = {}
        self._expected: Sequence[str] = ()

    def expect(self, paths: Sequence[str]) -> None:
        self._expected = paths

    def allow(self, most_bytes: int) -> None:
        self._bytes_left = most_bytes

    def withdraw(self, path: str) -> None:
        self._texts[path] = None
        self._sources.pop(path, None)

    def get(self, path: str) -> Source | None:
        """None for a file that may not be sent, is noise, or is beyond the limit."""
        if path in self._sources or self._bytes_left <= 0:
            return self._sources.get(path)
        if path not in self._texts:
            unread = [other for other in self._expected if other not in self._texts]
            self._read([path, *unread[:_BATCH]])
        text = self._texts[path]
        if text is None:
            return None
        self._bytes_left -= len(text)
        self._sources[path] = Source(path, text)
        return self._sources[path]

    def _read(self, paths: list[str]) -> None:
        marked = self._revision.noise(paths)
        texts = self._revision.read_many((p for p in paths if p not in marked), parsing.LARGEST)
        self._texts |= dict.fromkeys(paths)
        self._texts |= {path: text for path, text in texts.items() if not is_noise(path, text)}


def is_noise(path: str, text: str) -> bool:
    """Whether its content shows that a program wrote it."""
    start = text[: decoding.START].encode(errors="replace")
    return noise.Sample.of(path, len(text), start).mark is not None
