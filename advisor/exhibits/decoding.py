"""From a file's bytes to the text that an advisor reads."""

import json
from dataclasses import dataclass

from advisor.core.text import encodable
from advisor.exhibits import exhibit, file_types
from advisor.exhibits.files import Omitted

# As much of a file as git itself looks at to tell text from binary.
START = 8000
# A notebook is mostly outputs, so its size says little about that of its source.
NOTEBOOK_LIMIT = 64 << 20
NOTEBOOK_NOTE = "the source of its cells"
NOT_UTF8 = "has lines that are not UTF-8, and were sent garbled"
_SHOWN_NUL = "\u2400"
UTF16_MARKS = (b"\xff\xfe", b"\xfe\xff")
_LFS_POINTER = b"version https://git-lfs.github.com/spec/"


@dataclass(frozen=True)
class Text:
    """It is `garbled` if bytes that are not UTF-8 had to be replaced."""

    content: str
    garbled: bool = False


def why_not_text(path: str, start: bytes) -> str | None:
    """Git calls a file binary for one NUL, which would let source hide from a review."""
    if start.startswith(_LFS_POINTER):
        return exhibit.LFS
    if start.startswith(UTF16_MARKS):
        return exhibit.UTF16
    nuls = start.count(b"\0")
    if not nuls:
        return None
    if file_types.should_be_text(path) or start.startswith(b"#!"):
        return None if nuls <= max(2, len(start) // 20) else exhibit.GARBLED
    # The sample may end in the middle of one character.
    is_utf8 = start.decode(errors="replace").count("\ufffd") <= 1
    has_lines = start.count(b"\n") >= nuls
    return None if is_utf8 and has_lines and nuls <= 2 else exhibit.BINARY


def as_text(path: str, data: bytes) -> Text:
    """Raises Omitted for what is not text."""
    if reason := why_not_text(path, data[:START]):
        raise Omitted(reason)
    if file_types.is_notebook(path):
        return Text(cell_source(data))
    try:
        return Text(without_nul(data.decode("utf-8-sig")))
    except UnicodeDecodeError:
        if b"\0" in data and not file_types.should_be_text(path):
            raise Omitted(exhibit.BINARY) from None
        return Text(without_nul(data.decode("utf-8-sig", errors="replace")), garbled=True)


def without_nul(content: str) -> str:
    return content.replace("\0", _SHOWN_NUL)


def cell_source(notebook: bytes) -> str:
    """A notebook as a script: no outputs, attachments or metadata."""
    if not notebook.strip():
        return ""
    try:
        script = "".join(map(_cell, json.loads(notebook)["cells"]))
    except (ValueError, LookupError, TypeError, RecursionError):
        raise Omitted(exhibit.BAD_NOTEBOOK) from None
    return without_nul(encodable(script))


def _cell(cell: dict[str, str | list[str]]) -> str:
    kind = cell["cell_type"]
    heading = "# %%" if kind == "code" else f"# %% [{kind}]"
    source = "".join(cell["source"]).removesuffix("\n")
    return f"{heading}\n{source}\n"
