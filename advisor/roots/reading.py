"""Read what matters of a transcript of any size, in bounded time and memory.

The end is read first, backwards. Once enough has been taken, only requests are looked for, and
beyond a fixed reach not even those. Last comes the beginning, which holds the first request.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import IO, Generic, TypeVar

from advisor.core.records import Json
from advisor.hosts import traces
from advisor.roots.events import Request, TurnStart, Unread

T = TypeVar("T")

MEGABYTE = 1 << 20
# A request that carries a picture may be nearly this long.
LONGEST_LINE = 8 * MEGABYTE
_HEAD = 8 * MEGABYTE
_HEAD_RECORDS = 300
_CHUNK = MEGABYTE
_MOST_SUBAGENTS = 10


@dataclass(frozen=True)
class Format(Generic[T]):
    """How to read one host's lines. The two tests spare the parsing of most of them."""

    may_matter: Callable[[bytes], bool]
    may_be_request: Callable[[bytes], bool]
    parse: Callable[[Json], Iterable[T]]


@dataclass
class Allowance:
    """What may still be read, over all the files of one thread."""

    reach: int = 96 * MEGABYTE
    lines: int = 60_000
    records: int = 2000
    record_bytes: int = 12 * MEGABYTE
    requests: int = 500
    request_bytes: int = 8 * MEGABYTE

    @property
    def takes_records(self) -> bool:
        return self.records > 0 and self.record_bytes > 0

    @property
    def takes_requests(self) -> bool:
        return min(self.reach, self.lines, self.requests, self.request_bytes) > 0


def thread(
    path: Path, form: Format[T], allowance: Allowance, end: int | None = None
) -> list[T | Unread]:
    """What the transcript holds, or its first `end` bytes."""
    with path.open("rb") as stream:
        size = path.stat().st_size
        tail, stop = _tail(stream, min(size, size if end is None else end), form, allowance)
        return [*_head(stream, stop, form), *tail]


def latest_turn(path: Path, form: Format[T]) -> list[T | Unread]:
    with path.open("rb") as stream:
        tail, stop = _tail(stream, path.stat().st_size, form, Allowance(), until=TurnStart())
    return tail if TurnStart() in tail or not stop else [Unread(stop), *tail]


def with_subagents(
    found: list[T], last_heard: dict[str, int], work_of: Callable[[str], list[T]]
) -> list[T]:
    """A subagent's work, from its own transcript, stands where the subagent was last heard of."""
    whole = list(found)
    latest_first = sorted(last_heard, key=lambda agent: -last_heard[agent])
    for agent in latest_first[:_MOST_SUBAGENTS]:
        whole[last_heard[agent] : last_heard[agent]] = work_of(agent)
    return whole


def opening(path: Path) -> Iterator[Json]:
    """The first records."""
    with path.open("rb") as stream:
        for line in _forwards(stream, _HEAD):
            if record := traces.record(line):
                yield record


def moment(timestamp: object) -> float | None:
    try:
        return datetime.fromisoformat(traces.string(timestamp) or "").timestamp()
    except (ValueError, OverflowError):
        return None


def _tail(
    stream: IO[bytes],
    end: int,
    form: Format[T],
    allowance: Allowance,
    until: TurnStart | None = None,
) -> tuple[list[T | Unread], int]:
    """What was found, in order, and the offset at which the reading stopped."""
    newest_first: list[T | Unread] = []
    stop, skimmed = end, 0
    for start, line in _backwards(stream, end, allowance.reach):
        size, stop = stop - start, start
        allowance.reach -= size
        allowance.lines -= 1
        found: list[T | Unread] = []
        if line is None:
            found = [Unread(size)]
        elif not allowance.takes_records:
            skimmed += size
            if form.may_be_request(line):
                found = _parsed(line, form)
        elif form.may_matter(line):
            found = _parsed(line, form)
            allowance.records -= 1
            allowance.record_bytes -= size
        for event in reversed(found):
            newest_first.append(event)
            if isinstance(event, Request):
                allowance.requests -= 1
                allowance.request_bytes -= len(event.text)
        if until in found or not allowance.takes_requests:
            break
    if skimmed:
        newest_first.append(Unread(skimmed))
    return newest_first[::-1], stop


def _head(stream: IO[bytes], end: int, form: Format[T]) -> list[T | Unread]:
    found: list[T | Unread] = []
    records = 0
    stream.seek(0)
    for line in _forwards(stream, min(end, _HEAD)):
        if form.may_matter(line):
            found += _parsed(line, form)
            records += 1
        if records == _HEAD_RECORDS:
            break
    if stream.tell() < end:
        found.append(Unread(end - stream.tell()))
    return found


def _parsed(line: bytes, form: Format[T]) -> list[T | Unread]:
    # The last line may be half written.
    record = traces.record(line)
    return list(form.parse(record)) if record else []


def _forwards(stream: IO[bytes], end: int) -> Iterator[bytes]:
    while stream.tell() < end and (line := stream.readline(LONGEST_LINE)):
        yield line


def _backwards(stream: IO[bytes], end: int, reach: int) -> Iterator[tuple[int, bytes | None]]:
    """Each line with its offset, the last first. One that is too long to hold is None."""
    position = end
    # The pieces, last first, of a line whose beginning has not been reached.
    pieces: list[bytes] = []
    length = 0
    while position > max(0, end - reach):
        size = min(_CHUNK, position)
        position -= size
        stream.seek(position)
        chunk = stream.read(size)
        stop = len(chunk)
        while (start := chunk.rfind(b"\n", 0, stop) + 1) or not position:
            line = chunk[start:stop]
            if length + len(line) > LONGEST_LINE:
                yield position + start, None
            else:
                yield position + start, b"".join([line, *pieces[::-1]]) if pieces else line
            if not start:
                return
            pieces, length, stop = [], 0, start - 1
        length += stop
        pieces = [*pieces, chunk[:stop]] if length <= LONGEST_LINE else []
