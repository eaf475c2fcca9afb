"""Split a large change into parts."""

from collections.abc import Iterator, Sequence

from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Exhibit

PART_BYTES = 400_000
MOST_PARTS = 12


def split(found: Sequence[Exhibit]) -> tuple[list[list[Exhibit]], list[Exhibit]]:
    """Parts in the files' own order, which keeps neighbours together, and what is left out."""
    parts: list[list[Exhibit]] = []
    left_out, room = [], 0
    for piece in (piece for one in found for piece in _pieces(one)):
        weight = piece.weight
        if not piece.omitted and weight > room and len(parts) < MOST_PARTS:
            parts.append([])
            room = PART_BYTES
        if piece.omitted:
            left_out.append(piece)
        elif weight > room:
            left_out.append(exhibit.omit(piece.path, exhibit.TOO_LARGE))
        else:
            parts[-1].append(piece)
            room -= weight
    return parts, list(dict.fromkeys(left_out))


def _pieces(whole: Exhibit) -> Iterator[Exhibit]:
    """A file too large for one part is cut between lines. A line that large is left out."""
    if whole.weight <= PART_BYTES:
        yield whole
        return
    data, start = whole.body.encode(), 0
    most = PART_BYTES - whole._replace(body="").weight - 20
    piece = whole._replace(note=f"{whole.note}, in pieces".lstrip(", "))
    while start < len(data):
        if end := data.rfind(b"\n", start, start + most) + 1:
            yield piece._replace(body=data[start:end].decode())
            piece = piece._replace(masked=0, exposed=())
        else:
            end = data.index(b"\n", start) + 1
            yield exhibit.omit(whole.path, exhibit.TOO_LARGE)
        start = end
