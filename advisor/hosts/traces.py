"""Read the JSON that hosts and servers write, whatever shape it turns out to have."""

import io
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import IO, Any

from advisor.core.errors import no_evidence
from advisor.core.records import Json
from advisor.system.process import OUTPUT_LIMIT


def is_thread_id(value: str) -> bool:
    """Only such a name goes into a path or a command line."""
    return bool(re.fullmatch(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}", value))


def record(line: bytes) -> Json | None:
    try:
        value = json.loads(line)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def events(output: bytes | bytearray) -> Iterator[Json]:
    return _records(io.BytesIO(output), "the host's event stream")


def transcript(found: list[Path]) -> Iterator[Json]:
    """The records of a thread's one transcript."""
    if len(found) != 1:
        raise no_evidence(f"the thread has {len(found)} transcripts")
    try:
        with found[0].open("rb") as stream:
            yield from _records(stream, "the transcript")
    except OSError as error:
        raise no_evidence(f"the transcript cannot be read ({error.strerror})") from None


def table(value: Any, *keys: str) -> Json:
    """The object under these keys, or an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def tables(value: Any) -> list[Json]:
    """The entries of a list, with an empty object for each that is not one."""
    return [table(entry) for entry in items(value)]


def string(value: Any) -> str | None:
    return value if isinstance(value, str) else None


def number(value: Any) -> int:
    """A count, or 0 for what cannot be one."""
    return value if type(value) is int and 0 <= value < 2**48 else 0


def dollars(value: Any) -> float | None:
    return float(value) if type(value) in (int, float) and 0 <= value < 1e9 else None


def _records(stream: IO[bytes], what: str) -> Iterator[Json]:
    # A line that cannot be read could be the one that shows a tool call.
    while line := stream.readline(OUTPUT_LIMIT):
        if not line.strip():
            continue
        parsed = record(line)
        if parsed is None:
            raise no_evidence(f"{what} has a line that is not a JSON object")
        yield parsed
