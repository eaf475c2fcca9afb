"""Rules that keep other people's text from acting as anything but text."""

import re
from collections.abc import Sequence

from advisor.core.errors import AdvisorError, Code

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff]")
_INVISIBLE = re.compile(
    r"""
      [\u061c\u200e\u200f\u202a-\u202e]     # marks that reorder what a reader sees
    | [\u2060-\u206f]                       # isolates, and invisible operators
    | [\u00ad\u180e\u200b\ufeff]            # breaks that take no room
    | [\u115f\u1160\u3164\uffa0]            # blank fillers
    | [\ufff9-\ufffb]                       # annotations
    | [\U000e0000-\U000e01ef]               # tags and selectors, which can spell a hidden message
    """,
    re.VERBOSE,
)


def printable(text: str) -> str:
    """Text that cannot drive a terminal, nor hide anything. Line feeds and tabs stay."""
    visible = _INVISIBLE.sub("", text.replace("\r\n", "\n"))
    return _CONTROLS.sub(" ", visible)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def shortened(text: str, longest: int) -> str:
    """One line, of at most that many characters and an ellipsis."""
    line = one_line(text)
    return line if len(line) <= longest else line[:longest] + "..."


def labelled(label: str, words: str) -> str:
    return f"{label}: {words}" if label else words


def encodable(text: str) -> str:
    """Without lone surrogates, which JSON and file names can bring in and UTF-8 cannot hold."""
    return text.encode(errors="replace").decode()


def decode(data: bytes, what: str, code: Code) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise AdvisorError(
            code, f"{what} is not UTF-8 (line {line}).", "Save it as UTF-8 and try again."
        ) from None
    if "\0" in text:
        message = f"{what} holds a NUL byte, so it is not UTF-8 text. It may be UTF-16."
        raise AdvisorError(code, message, "Save it as UTF-8 and try again.")
    return text


def size(text: str) -> int:
    return len(text.encode(errors="replace"))


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" + ("" if number == 1 else "s")


def listed(names: Sequence[str], most: int) -> str:
    first = ", ".join(names[:most])
    return f"{first} and {len(names) - most:,} more" if len(names) > most else first


def too_large(what: str, limit: int, hint: str = "Send less, or split it.") -> AdvisorError:
    return AdvisorError("input_too_large", f"{what} is over the limit of {limit:,} bytes.", hint)
