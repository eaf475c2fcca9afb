"""An exhibit: screened text with real line numbers, between delimiters that it cannot forge."""

import hashlib
import json
import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from advisor.core import text
from advisor.exhibits import secrets

# Why something is left out. The gaps leave reviewable text unseen; the rest are by rule.
TOO_LARGE = "too large"
UNREADABLE = "unreadable"
UNMERGED = "unmerged"
ABSENT = "not in this sparse checkout"
NESTED_WORK = "uncommitted work in a nested repository"
UTF16 = "text in UTF-16, not UTF-8"
GAPS = (TOO_LARGE, UNREADABLE, UNMERGED, ABSENT, NESTED_WORK, UTF16)
PRIVATE = "an environment or key file"
MISSING = "no such file"
BINARY = "binary"
SUBMODULE = "a submodule or nested repository"
OUTSIDE = "outside the workspace"
ENCRYPTED = "kept encrypted in git"
IGNORED = "git-ignored"
DENIED = "denied by [projects]"
# Not even the names of these are sent.
_UNNAMED = (IGNORED, DENIED)

GAP_LINE = "..."


class Line(NamedTuple):
    """`mark` is + for an added line, - for a removed one (with its old number), else empty."""

    number: int
    mark: str
    text: str


class Exhibit(NamedTuple):
    """`exposed` are the secrets in a file, or on a change's added lines, for a review to report."""

    source: str
    path: str
    note: str = ""
    body: str = ""
    masked: int = 0
    exposed: tuple[secrets.Hit, ...] = ()
    omitted: str | None = None

    def render(self) -> str:
        # The tag is a hash of the content, so the content cannot hold it.
        tag = self.sha256[:12]
        note = f" ({self.note})" if self.note else ""
        return f"<<<EXHIBIT {tag} {quoted(self.path)}{note}\n{self.body}>>>END {tag}\n"

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.body.encode()).hexdigest()

    @property
    def weight(self) -> int:
        """At least the bytes that it adds to a request."""
        if self.omitted in _UNNAMED:
            return 0
        return text.size(self.body) + len(quoted(self.path)) + len(self.note) + 60


def omit(path: str, reason: str) -> Exhibit:
    return Exhibit(path, path, omitted=reason)


def from_text(
    path: str, content: str, span: tuple[int, int] | None = None, mark: str = "", note: str = ""
) -> Exhibit:
    """The whole text is screened before a range is cut from it: a range may start inside a key."""
    masked, hits = secrets.mask(content, path)
    first, last = span or (1, len(content))
    last = min(last, line_count(content))
    lines = masked.split("\n", last)[first - 1 : last]
    body = numbered(Line(number, mark, line) for number, line in enumerate(lines, first))
    inside = tuple(hit for hit in hits if hit.line <= last and first <= hit.last)
    source = f"{path}:{first}-{last}" if span else path
    exposed = tuple(hit for hit in inside if hit.certain)
    return Exhibit(source, path, note, body, len(inside), exposed)


def line_count(content: str) -> int:
    """Only a line feed ends a line, as for git and editors."""
    return content.count("\n") + (not content.endswith("\n") and bool(content))


def numbered(lines: Iterable[Line | None]) -> str:
    """None stands for lines that are skipped."""
    return "".join(
        f"{line.number}{line.mark}|{line.text.removesuffix(chr(13))}\n" if line else GAP_LINE + "\n"
        for line in lines
    )


def render(exhibits: Iterable[Exhibit]) -> str:
    """Exhibits as they follow the caller's text. What was left out is named, never dropped."""
    sent, left_out = [], []
    for exhibit in exhibits:
        if not exhibit.omitted:
            sent.append(exhibit.render())
        elif exhibit.omitted not in _UNNAMED:
            left_out.append(f"Not sent: {quoted(exhibit.path)} ({exhibit.omitted})\n")
    if not sent and not left_out:
        return ""
    legend = "Exhibits follow. Each line starts with its number; + is added, - is removed.\n"
    return "".join(["\n\n", legend, *sent, *left_out])


def parse(prompt: str) -> Iterator[tuple[str, str]]:
    """The path and body of each exhibit in a prompt that was sent."""
    for piece in prompt.split("\n<<<EXHIBIT ")[1:]:
        header, _, rest = piece.partition("\n")
        if match := re.match(r'(\w{12}) ("(?:[^"\\]|\\.)*+")', header):
            body = rest.partition(f">>>END {match[1]}")[0]
            if hashlib.sha256(body.encode(errors="replace")).hexdigest().startswith(match[1]):
                try:
                    yield json.loads(match[2]), body
                except ValueError:
                    continue


def lines_of(body: str) -> Iterator[Line | None]:
    for row in body.split("\n")[:-1]:
        head, _, content = row.partition("|")
        number = head.rstrip("+-")
        yield Line(int(number), head[len(number) :], content) if number.isdecimal() else None


def quoted(path: str) -> str:
    """A name is outgoing text too, and may hold a line break or bytes that are not UTF-8."""
    name = secrets.mask(path)[0]
    return json.dumps(name, ensure_ascii=not name.isprintable())
