"""An exhibit: screened text with real line numbers, between delimiters that it cannot forge."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple

from advisor.core import text
from advisor.exhibits import secrets

Role = Literal["subject", "context", "rules", "claim", "record"]

# Why something is left out. The gaps leave reviewable text unseen; the rest are by rule.
TOO_LARGE = "too large"
UNREADABLE = "unreadable"
UNMERGED = "unmerged"
ABSENT = "not in this sparse checkout"
NESTED_WORK = "uncommitted work in a nested repository"
UTF16 = "text in UTF-16, not UTF-8"
GARBLED = "named as source, but not text"
BAD_NOTEBOOK = "a notebook whose cells cannot be read"
NOT_IN_PATCH = "named in the patch, but not shown there"
GAPS = (
    *(TOO_LARGE, UNREADABLE, UNMERGED, ABSENT, NESTED_WORK),
    *(UTF16, GARBLED, BAD_NOTEBOOK, NOT_IN_PATCH),
)
PRIVATE = "an environment or key file"
MISSING = "no such file"
FOLDER = "a folder"
BINARY = "binary"
SUBMODULE = "a submodule or nested repository"
OUTSIDE = "outside the workspace"
ENCRYPTED = "kept encrypted in git"
FILTERED = "behind a git filter or hidden from git, and not staged as it stands"
LFS = "kept in Git LFS"
LINK = "a symbolic link"
EXCLUDED = "excluded"
IGNORED = "git-ignored"
DENIED = "denied by [projects]"
# Not even the names of these are sent.
_UNNAMED = (EXCLUDED, IGNORED, DENIED)

GAP_LINE = "..."
_LEGEND = "Exhibits follow. Each line starts with its number; + is added, - is removed.\n"
# The delimiters, the role and the punctuation around an exhibit take no more than this.
_FRAME_BYTES = 60
_MARK = re.compile(r"^[0-9]+([+-]?)\|", re.MULTILINE)


class Line(NamedTuple):
    """`mark` is + for an added line, - for a removed one (with its old number), else empty."""

    number: int
    mark: str
    text: str


@dataclass(frozen=True)
class Exhibit:
    """A file or a part of one as it is sent, or word that it is not."""

    # The path, with the range of lines if only a range was asked for.
    source: str
    path: str
    note: str = ""
    body: str = ""
    masked: int = 0
    # The certain secrets in a file, or on a change's added lines, for a review to report.
    exposed: tuple[secrets.Hit, ...] = ()
    # Why it is listed and not sent.
    omitted: str | None = None
    role: Role = "context"
    # The name that a renamed file had.
    old_path: str | None = None
    # What a reviewer should have seen of this file, and does not. It stands in the way of `clean`.
    gap: str | None = None

    def render(self) -> str:
        tag = tag_of(self.sha256)
        note = f" ({self.note})" if self.note else ""
        return f"<<<EXHIBIT {tag} {self.role} {quoted(self.path)}{note}\n{self.body}>>>END {tag}\n"

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.body.encode()).hexdigest()

    @cached_property
    def weight(self) -> int:
        """At least the bytes that it adds to a request."""
        if not self.may_be_named:
            return 0
        return text.size(self.body) + len(quoted(self.path)) + len(self.note) + _FRAME_BYTES

    @property
    def may_be_named(self) -> bool:
        return self.omitted not in _UNNAMED

    def lines(self) -> list[Line]:
        return [line for line in lines_of(self.body) if line]

    def changed_lines(self) -> list[Line]:
        return [line for line in self.lines() if line.mark]

    def marks(self) -> list[str]:
        """The mark of each line, found much sooner than the lines themselves."""
        return _MARK.findall(self.body)


def omit(path: str, reason: str) -> Exhibit:
    gap = not_sent(reason) if reason in GAPS else None
    return Exhibit(source=path, path=path, omitted=reason, gap=gap)


def not_sent(reason: str) -> str:
    return f"was not sent: {reason}"


def missing(exhibits: Iterable[Exhibit]) -> list[str]:
    """One sentence for each gap."""
    return list(dict.fromkeys(f"{one.path} {one.gap}" for one in exhibits if one.gap))


def from_text(
    path: str,
    content: str,
    span: tuple[int, int] | None = None,
    *,
    role: Role = "context",
    mark: str = "",
    note: str = "",
) -> Exhibit:
    """The whole text is screened before a range is cut from it: a range may start inside a key."""
    masked, hits = secrets.mask(content, path)
    first, last = span or (1, len(content))
    last = min(last, line_count(content))
    rows = masked.split("\n", last)[first - 1 : last]
    inside = [hit for hit in hits if hit.line <= last and first <= hit.last]
    return Exhibit(
        source=f"{path}:{first}-{last}" if span else path,
        path=path,
        note=note,
        body=numbered(Line(number, mark, row) for number, row in enumerate(rows, first)),
        masked=len(inside),
        exposed=tuple(hit for hit in inside if hit.certain),
        role=role,
    )


def line_count(content: str) -> int:
    """Only a line feed ends a line, as for git and editors."""
    breaks = content.count("\n")
    return breaks + 1 if content and not content.endswith("\n") else breaks


def numbered(lines: Iterable[Line | None]) -> str:
    """None stands for lines that are skipped."""
    return "".join(_row(line) + "\n" for line in lines)


def _row(line: Line | None) -> str:
    if line is None:
        return GAP_LINE
    return f"{line.number}{line.mark}|" + line.text.removesuffix("\r")


def lines_of(body: str) -> Iterator[Line | None]:
    """The reverse of `numbered`."""
    for row in body.split("\n")[:-1]:
        head, _, content = row.partition("|")
        number = head.rstrip("+-")
        mark = head.removeprefix(number)
        yield Line(int(number), mark, content) if number.isdecimal() else None


def render(exhibits: Iterable[Exhibit]) -> str:
    """Exhibits as they follow the caller's text. What was left out is named, never dropped."""
    sent, left_out = [], []
    for exhibit in exhibits:
        if not exhibit.omitted:
            sent.append(exhibit.render())
        elif exhibit.may_be_named:
            left_out.append(f"Not sent: {quoted(exhibit.path)} ({exhibit.omitted})\n")
    if not sent and not left_out:
        return ""
    return "".join(["\n\n", _LEGEND, *sent, *left_out])


def tag_of(sha256: str) -> str:
    """The delimiters hold a hash of the body, so the body cannot hold its own delimiter."""
    return sha256[:12]


@lru_cache(maxsize=4096)
def quoted(path: str) -> str:
    """A name is outgoing text too, and may hold a line break or bytes that are not UTF-8."""
    name = secrets.mask(path)[0]
    return json.dumps(name, ensure_ascii=not name.isprintable())
