"""The secret screen. It masks freely and accuses rarely.

Whatever could be a secret is masked, while names, references and placeholders stay, since the
advisor must still read the code. Only a real vendor token or private key is `certain`, and only
that may refuse a consultation or become a finding. The time taken grows in step with the text.
"""

import hashlib
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from advisor.core.errors import AdvisorError
from advisor.core.text import shortened
from advisor.exhibits.secrets import (
    assignments,
    calls,
    commands,
    keys,
    logins,
    tables,
    vendors,
    yaml,
)
from advisor.exhibits.secrets.places import Place
from advisor.exhibits.secrets.spans import Span

# Our own mark, and those of gitleaks, detect-secrets and TruffleHog.
_ALLOW_MARKS = ("advisor:allow", "gitleaks:allow", "allowlist secret", "trufflehog:ignore")


class Hit(NamedTuple):
    """The first and last line of a secret. Only a `certain` one may be held against anyone."""

    kind: str
    line: int
    last: int
    certain: bool
    # Masked, every secret looks the same. This tells certain ones apart, and is empty for others.
    digest: str


def mask(text: str, path: str = "") -> tuple[str, list[Hit]]:
    """Replace each secret in place. Every line keeps its number. `path` hints at the syntax."""
    return _replace(text, _find(text, Place.of(path)))


def mask_fragment(text: str, path: str) -> tuple[str, list[Hit]]:
    """As `mask`, for a diff's hunks, which may lack a key's first line or a table's headings."""
    place = Place.of(path)
    partial = [*keys.find_bodies(text), *tables.find_without_headings(text, place)]
    return _replace(text, [*_find(text, place), *partial])


def excerpt(text: str, longest: int) -> str:
    """One screened line, of at most that many characters and an ellipsis."""
    masked, _ = mask(text)
    return shortened(masked, longest)


def masks_in(screened: str) -> int:
    """For text that was cut after it was masked, so that the hits no longer say."""
    return screened.count("[masked ")


def screen_caller_text(text: str, what: str) -> tuple[str, int]:
    """Refuse a certain secret. Otherwise, the masked text and how many values were masked."""
    masked, hits = mask(text)
    for hit in hits:
        if hit.certain:
            raise AdvisorError(
                "secret_detected",
                f"{what} holds a secret on line {hit.line}: {hit.kind}. Nothing was sent.",
                "Take it out, or put advisor:allow on its line to have it sent masked.",
            )
    return masked, len(hits)


def _find(text: str, place: Place) -> Iterator[Span]:
    yield from keys.find(text, place)
    yield from vendors.find(text)
    yield from logins.find(text, place)
    yield from commands.find(text, place)
    yield from calls.find(text, place)
    yield from assignments.find(text, place)
    yield from yaml.kubernetes_secrets(text)
    yield from tables.find(text, place)


def _replace(text: str, spans: Iterable[Span]) -> tuple[str, list[Hit]]:
    merged = _merged(spans)
    allowed = _allowed_lines(text) if any(span.certain for span in merged) else set()
    pieces, hits = [], []
    position, line = 0, 1
    for span in merged:
        line += text.count("\n", position, span.start)
        breaks = text.count("\n", span.start, span.end)
        is_allowed = not allowed.isdisjoint(range(line, line + breaks + 1))
        certain = span.certain and not is_allowed
        digest = _digest(text[span.start : span.end]) if certain else ""
        hits.append(Hit(span.kind, line, line + breaks, certain, digest))
        pieces += [text[position : span.start], f"[masked {span.kind}]", "\n" * breaks]
        position, line = span.end, line + breaks
    return "".join([*pieces, text[position:]]), hits


def _digest(secret: str) -> str:
    squeezed = "".join(secret.split())
    return hashlib.sha256(squeezed.encode(errors="replace")).hexdigest()[:16]


def _merged(spans: Iterable[Span]) -> list[Span]:
    """Spans that overlap become one, named for the certain one among them, or else the first."""
    merged: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if not merged or span.start >= merged[-1].end:
            merged.append(span)
            continue
        earlier = merged[-1]
        telling = span if span.certain and not earlier.certain else earlier
        merged[-1] = telling._replace(start=earlier.start, end=max(earlier.end, span.end))
    return merged


def _allowed_lines(text: str) -> set[int]:
    rows = enumerate(text.split("\n"), start=1)
    return {number for number, row in rows if any(mark in row for mark in _ALLOW_MARKS)}
