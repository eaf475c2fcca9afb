"""Count the claims in a debate's text."""

import re

from advisor.core.errors import AdvisorError
from advisor.kinds import fences

MOST_CLAIMS = 50
_CLAIM = re.compile(
    r"""
    (?P<indent> \s{0,40} ) [#*_\s-]{0,8}
    (?: claim \s{0,4} (?P<named> [0-9]{1,4} ) \b [.):]?     # Claim 1:
      | \(? (?P<listed> [0-9]{1,4} ) [.):]                  # 1. or (1)
    )
    [*_]{0,3} (?: \s | $ )
    """,
    re.IGNORECASE | re.VERBOSE,
)
# What may stand above the claims without stating a position.
_MERE_HEADINGS = re.compile(r"\b(?:position|claims)\b|[\W_]", re.IGNORECASE)


def count(text: str) -> int:
    """The input is a position, then claims numbered from 1. A list inside a claim is text."""
    claims = 0
    first_indent = 0
    for line in fences.lines(text):
        match = _CLAIM.match(line.text)
        if not match:
            continue
        if not claims:
            first_indent = len(match["indent"])
            if not _MERE_HEADINGS.sub("", text[: line.offset]):
                raise _invalid("The debate has no position above its first claim")
        if len(match["indent"]) <= first_indent + 1:
            claims += 1
            number = int(match["named"] or match["listed"])
            if number != claims:
                raise _invalid(f"Claim {claims} is numbered {number}")
    if not 0 < claims <= MOST_CLAIMS:
        raise _invalid(f"The debate has {claims} numbered claims; it takes 1 to {MOST_CLAIMS}")
    return claims


def _invalid(problem: str) -> AdvisorError:
    return AdvisorError(
        "packet_invalid", f"{problem}.", "State the position, then the claims as 1., 2., 3. lines."
    )
