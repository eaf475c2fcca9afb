"""The secret screen: a table of known token shapes.

Each pattern begins with a literal, which makes the search fast, and cannot rescan what it has
passed, which keeps it linear. A group named `value` narrows what is masked.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from advisor.core.errors import AdvisorError
from advisor.core.text import one_line


class Shape(NamedTuple):
    """`starts` are the literals that it can begin with. A `word` cannot follow a letter."""

    kind: str
    starts: tuple[str, ...]
    rest: str
    word: bool = True


@dataclass(frozen=True)
class Hit:
    """The first and last line of a secret. Only a `certain` one may be held against anyone."""

    kind: str
    line: int
    last: int
    certain: bool


_KEY = (
    r"[A-Z0-9 ]{0,30}PRIVATE KEY(?: BLOCK)?-----"
    # Code that only names the marker goes on with a quote or a bracket, and has no key after it.
    r"(?=[ \t]{0,80}(?:[\r\n]|\\+[rn][^\"']|\Z|[A-Za-z0-9+/]{16})|[^-]{0,60}?[A-Za-z0-9+/]{40})"
    r"(?:[^-]{0,16384}+(?:-(?!----)[^-]{0,16384}+){0,24}-----END [A-Z0-9 ]{1,50}-----"
    r"|(?:(?:\\[rn]|[^A-Za-z0-9]){0,40}[A-Za-z0-9][A-Za-z0-9+/=]{15,})*)"
)
_PLACEHOLDER = r"[$%{<*]|(?i:pass(?:word|wd)?|pwd|x+|\.+)@"
_URL = rf"[^\s/:@\"'<>]{{0,128}}+:(?!{_PLACEHOLDER})(?P<value>[^\s/\"'<>]{{1,256}})@[\w\[]"
_ASSIGNED = r"[\"']?\s{0,8}[=:]\s{0,8}[\"']?(?P<value>[A-Za-z0-9+/]{40})(?![A-Za-z0-9+/])"
_AWS_NAMES = ("secret_access_key", "SECRET_ACCESS_KEY", "ecretAccessKey")
SHAPES = (
    Shape("private key", ("-----BEGIN ",), _KEY, word=False),
    Shape("AWS access key", ("AKIA", "ASIA"), r"[0-9A-Z]{16}(?![0-9A-Za-z])"),
    Shape("AWS secret key", _AWS_NAMES, _ASSIGNED, word=False),
    Shape("Azure storage key", ("AccountKey=",), r"(?P<value>[A-Za-z0-9+/]{40,}=*)"),
    Shape("Google API key", ("AIza",), r"[\w-]{35}"),
    Shape("Google OAuth token", ("ya29.", "GOCSPX-"), r"[\w-]{24,}"),
    Shape("GitHub token", ("gh",), r"[pousr]_[A-Za-z0-9]{30,}"),
    Shape("GitHub token", ("github_pat_",), r"\w{40,}"),
    Shape("GitLab token", ("glpat-",), r"[\w-]{20,}"),
    Shape("Anthropic key", ("sk-ant-",), r"[\w-]{20,}"),
    Shape("OpenAI key", ("sk-",), r"(?:(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    Shape("Stripe key", ("sk_live_", "rk_live_", "whsec_"), r"[A-Za-z0-9]{16,}"),
    Shape("Slack token", ("xox",), r"[abeprs]-[\w-]{10,}"),
    Shape("Slack webhook", ("hooks.slack.com/services/",), r"(?P<value>T\w+/B\w+/\w{16,})"),
    Shape("npm token", ("npm_",), r"[A-Za-z0-9]{36}"),
    Shape("PyPI token", ("pypi-Ag",), r"[\w-]{50,}"),
    Shape("Hugging Face token", ("hf_",), r"[A-Za-z0-9]{34,}"),
    Shape("SendGrid key", ("SG.",), r"[\w-]{22}\.[\w-]{43}"),
    Shape("JWT", ("eyJ",), r"(?<!-eyJ)(?<!_eyJ)[\w-]{8,}+\.eyJ[\w-]{8,}+\.[\w-]{8,}"),
    Shape("password in a URL", ("://",), _URL, word=False),
)
# A hunk can show the inside of a private key without the line that begins it.
KEY_BODY = Shape(
    "part of an encoded block",
    ("\n",),
    r"[ \t\"']{0,40}+(?![0-9a-fA-F]{64})(?=[A-Za-z0-9+/]{0,63}[0-9+/])(?=[A-Za-z0-9+/]{0,63}[A-Z])"
    r"(?=[A-Za-z0-9+/]{0,63}[a-z])(?P<value>[A-Za-z0-9+/]{64}(?:[A-Za-z0-9+/]{6})?)"
    r"(?=(?:\\n)?[\"', +\r]{0,8}(?:\n|\Z))",
    word=False,
)


_UNCERTAIN = (KEY_BODY.kind, "password in a URL", "JWT")


def mask(text: str, path: str = "") -> tuple[str, list[Hit]]:
    """Replace each secret in place. Every line keeps its number."""
    return _mask(text, SHAPES)


def mask_fragment(text: str, path: str) -> tuple[str, list[Hit]]:
    """As `mask`, for a diff's hunks, which may begin inside a key."""
    masked, hits = _mask("\n" + text, (*SHAPES, KEY_BODY))
    return masked[1:], [Hit(hit.kind, hit.line - 1, hit.last - 1, hit.certain) for hit in hits]


def _mask(text: str, shapes: Iterable[Shape]) -> tuple[str, list[Hit]]:
    pieces, hits, done, line = [], [], 0, 1
    for start, end, kind in sorted(_spans(text, shapes)):
        if start >= done:
            line += text.count("\n", done, start)
            last = line + text.count("\n", start, end)
            hits.append(Hit(kind, line, last, certain=kind not in _UNCERTAIN))
            pieces += [text[done:start], f"[masked {kind}]"]
        breaks = text.count("\n", max(start, done), end)
        pieces.append("\n" * breaks)
        line, done = line + breaks, max(done, end)
    return "".join([*pieces, text[done:]]), hits


def excerpt(text: str, longest: int) -> str:
    """One screened line, of at most that many characters and an ellipsis."""
    line = one_line(mask(text)[0])
    return line if len(line) <= longest else line[:longest] + "..."


def screen_caller_text(text: str, what: str) -> tuple[str, int]:
    """Refuse a certain secret. Otherwise, the masked text and how many values were masked."""
    masked, hits = mask(text)
    if sure := [hit for hit in hits if hit.certain]:
        raise AdvisorError(
            "secret_detected",
            f"{what} holds a secret on line {sure[0].line}: {sure[0].kind}. Nothing was sent.",
            "Take it out or describe it in words, then send again.",
        )
    return masked, len(hits)


def _spans(text: str, shapes: Iterable[Shape]) -> Iterable[tuple[int, int, str]]:
    for shape in shapes:
        # Most texts hold none of the literals, and so compile none of the patterns.
        for literal in (re.escape(start) for start in shape.starts if start in text):
            # In source code a token often follows an escape such as \n, or %3D in a URL.
            edge = rf"(?:(?<![A-Za-z0-9]{literal})|(?<=\\[nrt]{literal})|(?<=%\w\w{literal}))"
            pattern = re.compile(literal + (edge if shape.word else "") + shape.rest, re.ASCII)
            for match in pattern.finditer(text):
                yield *match.span("value" if pattern.groupindex else 0), shape.kind
