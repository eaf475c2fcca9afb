"""The secrets that a subject exposes. The advisor never sees them, so the wrapper reports them."""

from collections import defaultdict
from collections.abc import Iterable

from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.secrets import Hit
from advisor.kinds.review.findings import Finding

# A dump of tokens is one mistake, and thousands of findings would bury the others.
_MOST_IN_A_FILE = 20


def in_exhibits(exhibits: Iterable[Exhibit]) -> dict[Finding, list[Hit]]:
    """Each finding, with the secrets that it stands for."""
    found = defaultdict(list)
    for file in exhibits:
        alone, rest = file.exposed[: _MOST_IN_A_FILE - 1], file.exposed[_MOST_IN_A_FILE - 1 :]
        for hit in alone:
            found[_finding(file.path, hit, more=0)].append(hit)
        if rest:
            found[_finding(file.path, rest[0], more=len(rest) - 1)].extend(rest)
    return dict(found)


def _finding(path: str, hit: Hit, more: int) -> Finding:
    said = f"This line holds a secret ({hit.kind})."
    return Finding(
        severity="high",
        file=path,
        line=hit.line,
        quote=f"[masked {hit.kind}]",
        finding=f"{said} The file holds {more:,} more after it." if more else said,
        recommendation="Take it out, and revoke it if it is real.",
        confidence=1.0,
        verified=True,
    )
