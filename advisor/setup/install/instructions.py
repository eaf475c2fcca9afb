"""The marked block in a project's AGENTS.md or CLAUDE.md. Every other byte stays as it was."""

import re
from collections.abc import Iterator
from pathlib import Path

from advisor.core.errors import AdvisorError
from advisor.setup.install.registrar import MANIFEST
from advisor.system import paths

_BEGIN, _END = b"<!-- codex-advisor:begin -->", b"<!-- codex-advisor:end -->"
_BLOCK = re.compile(rb"(\r?\n)?" + _BEGIN + rb".*?" + _END + rb"(?:\r?\n)?", re.DOTALL)


def add(file: Path) -> str:
    before = _read(file)
    if b"\0" in before or file.is_dir():
        raise AdvisorError("usage", f"{file} is not a UTF-8 text file.", "Save it as UTF-8.")
    newline = b"\r\n" if b"\r\n" in before else b"\n"
    block = b"\n".join([_BEGIN, MANIFEST["instructions"].encode() + _END, b""])
    block = block.replace(b"\n", newline)
    if found := _BLOCK.search(before):
        after = before[: found.start()] + (found[1] or b"") + block + before[found.end() :]
    else:
        after = before + (newline if before else b"") + block
    paths.replace_file(file, after)
    return f"{file} says when to consult"


def remove(file: Path) -> Iterator[str]:
    before = _read(file)
    if found := _BLOCK.search(before):
        above, below = before[: found.start()], before[found.end() :]
        if above and below and not above.endswith(b"\n"):
            above += found[1] or b""
        if above or below or file.is_symlink():
            paths.replace_file(file, above + below)
        else:
            file.unlink()
        yield f"removed the block from {file}"


def _read(file: Path) -> bytes:
    content = file.read_bytes() if file.is_file() else b""
    if content.count(_BEGIN) > 1 or (_BEGIN in content and not _BLOCK.search(content)):
        raise AdvisorError(
            "usage",
            f"The codex-advisor markers in {file} do not make one pair.",
            "Remove what is left of the block by hand.",
        )
    return content
