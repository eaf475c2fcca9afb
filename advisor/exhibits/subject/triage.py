"""Decide what of a subject is sent, what is only listed, and what counts as missing."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from advisor.exhibits import exhibit, file_types, files, noise
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.files import Room
from advisor.exhibits.subject.selection import Selection

# Of new code that calls itself noise, this much is sent from one file, and this much in all.
SMALL = 16_000
_SMALL_IN_ALL = 64_000
# A file above this size gets its room last; if it is deleted, its name says enough.
_HUGE = 400_000
# What is not sent is still screened for secrets, up to this much in all.
_SCREENED_IN_ALL = 64 << 20
# Once this much has been read and found not to fit, the rest is not read.
_READ_IN_VAIN = 32 << 20
_BATCH_FILES = 200
_BATCH_BYTES = 8 << 20
_UNPROVEN = "new code that only its own name or header calls noise; name it to have it reviewed"


@dataclass(frozen=True, eq=False)
class Candidate(noise.File):
    """A file of the subject, before its text is read."""

    withheld: str | None = None
    tracked: bool = False
    deleted: bool = False


class Source(Protocol):
    def candidates(self) -> list[Candidate]: ...

    def load(self, batch: Sequence[Candidate], limit: int) -> Iterable[Exhibit]:
        """Their exhibits. A file that turns out not to have changed has none.

        One that is known to be over `limit` bytes may come back omitted, with only its secrets.
        """


def exhibits(
    source: Source, selection: Selection, base: noise.Base, room: Room, attributes: bool = True
) -> list[Exhibit]:
    """What is sent, code first; then what is left out."""
    everything = source.candidates()
    selection.check_spelling(name for one in everything for name in _names(one))
    chosen = [one for one in everything if selection.keeps(*_names(one))]
    listed = {one: why for one in chosen if (why := _left_out_by_rule(one, selection))}
    readable = [one for one in chosen if one not in listed]
    unnamed = [one for one in readable if not selection.names(one.path)]
    found = base.noise_among(unnamed, attributes)
    noisy = dict(_noise_to_leave_out((one, found[one]) for one in unnamed if one in found))
    wanted = sorted((one for one in readable if one not in noisy), key=_precedence)
    private = [one for one in listed if listed[one].omitted == exhibit.PRIVATE]
    left_out = {one.path: made for one, made in (listed | noisy).items()}
    for screened in _screened(source, [*private, *noisy]):
        entry = left_out[screened.path]
        left_out[screened.path] = replace(entry, exposed=entry.exposed + screened.exposed)
    return [*_loaded(source, wanted, room), *left_out.values()]


def _names(candidate: Candidate) -> list[str]:
    return [name for name in (candidate.path, candidate.old_path) if name]


def _precedence(candidate: Candidate) -> tuple[file_types.Rank, bool, str]:
    return file_types.rank(candidate.path), candidate.sample.size > _HUGE, candidate.path


def _left_out_by_rule(candidate: Candidate, selection: Selection) -> Exhibit | None:
    path, sample = candidate.path, candidate.sample
    if selection.excludes(path):
        return exhibit.omit(path, exhibit.EXCLUDED)
    if reason := candidate.withheld or sample.not_text:
        if candidate.deleted and not candidate.withheld:
            return exhibit.omit(path, exhibit.BINARY)
        made = exhibit.omit(path, reason)
        return replace(made, gap=exhibit.not_sent(reason)) if _is_source(candidate) else made
    if candidate.deleted and sample.size > _HUGE:
        return exhibit.omit(path, f"deleted, {sample.size:,} bytes")
    return None


def _is_source(candidate: Candidate) -> bool:
    """Whether a reviewer would have read this file, were it not kept back."""
    if candidate.withheld == exhibit.IGNORED and not candidate.tracked:
        return False
    if candidate.withheld in (exhibit.SUBMODULE, exhibit.LINK):
        return False
    if any(map(file_types.is_code, _names(candidate))):
        return True
    if candidate.withheld == exhibit.ENCRYPTED:
        return file_types.should_be_text(candidate.path)
    if candidate.sample.not_text:
        return False
    if candidate.withheld == exhibit.FILTERED:
        return not file_types.holds_records(candidate.path)
    return candidate.tracked and candidate.withheld in (exhibit.DENIED, exhibit.IGNORED)


def _noise_to_leave_out(
    found: Iterable[tuple[Candidate, noise.Noise]],
) -> Iterator[tuple[Candidate, Exhibit]]:
    small_left = _SMALL_IN_ALL
    for candidate, verdict in found:
        size = candidate.sample.size
        made = exhibit.omit(candidate.path, f"noise: {verdict.kind}, {size:,} bytes")
        if not verdict.unproven or candidate.deleted:
            yield candidate, made
        elif size > min(SMALL, small_left):
            yield candidate, replace(made, gap=exhibit.not_sent(_UNPROVEN))
        else:
            small_left -= size


def _screened(source: Source, unsent: list[Candidate]) -> Iterator[Exhibit]:
    """Adding a secret is reported even where the advisor sees nothing of the file."""
    screened, bytes_left = [], _SCREENED_IN_ALL
    for one in sorted(unsent, key=lambda one: one.sample.size):
        bytes_left -= one.sample.size
        is_text = not one.sample.not_text
        if is_text and not one.deleted and one.sample.size <= files.FILE_LIMIT and bytes_left > 0:
            screened.append(one)
    paths = {one.path for one in screened}
    for batch in _batches(screened):
        yield from (made for made in source.load(batch, limit=0) if made.path in paths)


def _loaded(source: Source, wanted: list[Candidate], room: Room) -> Iterator[Exhibit]:
    patience = _READ_IN_VAIN
    for batch in _batches(wanted):
        if patience < 0:
            yield from (exhibit.omit(one.path, exhibit.TOO_LARGE) for one in batch)
            continue
        order = {one.path: position for position, one in enumerate(batch)}
        loaded = sorted(source.load(batch, room.left), key=lambda made: order.get(made.path, 0))
        fitted = [room.fit(made) for made in loaded]
        too_large = {made.path for made in fitted if made.omitted == exhibit.TOO_LARGE}
        read_in_vain = [one.sample.size for one in batch if one.path in too_large]
        patience -= sum(size for size in read_in_vain if size <= files.FILE_LIMIT)
        yield from fitted


def _batches(candidates: list[Candidate]) -> Iterator[list[Candidate]]:
    batch: list[Candidate] = []
    batch_bytes = 0
    for candidate in candidates:
        size = candidate.sample.size
        if batch and (len(batch) == _BATCH_FILES or batch_bytes + size > _BATCH_BYTES):
            yield batch
            batch, batch_bytes = [], 0
        batch.append(candidate)
        batch_bytes += size
    if batch:
        yield batch
