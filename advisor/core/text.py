"""Rules that keep other people's text from acting as anything but text."""

import re

from advisor.core.errors import AdvisorError, Code

# Controls, lone surrogates, and the invisible marks that reorder or hide what a reader sees.
_UNSAFE = (
    r"\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u2028-\u202e\u2060-\u2069\ud800-\udfff\ufeff"
)
_HIDDEN = re.compile(f"[{_UNSAFE}]")


def printable(text: str) -> str:
    """Text that cannot drive a terminal. Line feeds and tabs stay."""
    return _HIDDEN.sub(" ", text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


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


def too_large(what: str, limit: int, hint: str = "Send less, or split it.") -> AdvisorError:
    return AdvisorError("input_too_large", f"{what} is over the limit of {limit:,} bytes.", hint)
