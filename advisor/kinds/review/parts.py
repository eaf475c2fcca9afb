"""Split a large subject into parts."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Exhibit

PART_BYTES = 400_000
MOST_PARTS = 12


def split(found: Sequence[Exhibit], part_bytes: int) -> tuple[list[list[Exhibit]], list[Exhibit]]:
    """Parts in the subject's own order, which puts code first, and what is left out."""
    parts: list[list[Exhibit]] = []
    left_out = [one for one in found if one.omitted]
    room = 0
    for piece in (piece for one in found if not one.omitted for piece in _pieces(one, part_bytes)):
        if room < piece.weight <= part_bytes and len(parts) < MOST_PARTS:
            parts.append([])
            room = part_bytes
        if piece.weight <= room:
            parts[-1].append(piece)
            room -= piece.weight
        else:
            left_out.append(replace(exhibit.omit(piece.path, exhibit.TOO_LARGE), role=piece.role))
    return parts, list(dict.fromkeys(left_out))


def _pieces(whole: Exhibit, part_bytes: int) -> Iterator[Exhibit]:
    """A file too large for one part is cut between lines. A line that large is a piece alone."""
    if whole.weight <= part_bytes:
        yield whole
        return
    note = f"{whole.note}, in pieces" if whole.note else "in pieces"
    piece = replace(whole, note=note, body="")
    most = max(part_bytes - piece.weight, 0)
    data = whole.body.encode()
    start = 0
    while start < len(data):
        last_break = data.rfind(b"\n", start, start + most)
        end = (last_break if last_break >= 0 else data.index(b"\n", start)) + 1
        yield replace(piece, body=data[start:end].decode())
        # The file's secrets are counted with its first piece.
        piece = replace(piece, masked=0, exposed=())
        start = end
