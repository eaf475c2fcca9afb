"""The marked block in a project's AGENTS.md or CLAUDE.md. Every other byte stays as it was."""

import re
from pathlib import Path

from advisor.core.errors import AdvisorError
from advisor.system import manifest, paths

_BEGIN = b"<!-- codex-advisor:begin -->"
_END = b"<!-- codex-advisor:end -->"
# `gap` is the line break that `add` puts between the user's text and the block.
_BLOCK = re.compile(rb"(?P<gap>(?:\r?\n)?)" + _BEGIN + rb".*?" + _END + rb"(?:\r?\n)?", re.DOTALL)


def add(file: Path) -> None:
    content = _read(file)
    if b"\0" in content or file.is_dir():
        raise AdvisorError("usage", f"{file} is not a UTF-8 text file.", "Save it as UTF-8.")
    newline = b"\r\n" if b"\r\n" in content else b"\n"
    lines = [_BEGIN, *manifest.load().instructions.encode().splitlines(), _END]
    block = newline.join(lines) + newline
    if found := _BLOCK.search(content):
        content = content[: found.end("gap")] + block + content[found.end() :]
    elif content:
        content += newline + block
    else:
        content = block
    paths.replace_file(file, content)


def remove(file: Path) -> bool:
    """Whether there was a block to remove."""
    content = _read(file)
    found = _BLOCK.search(content)
    if not found:
        return False
    above = content[: found.start()]
    below = content[found.end() :]
    if above and below and not above.endswith(b"\n"):
        above += found["gap"]
    if above or below or file.is_symlink():
        paths.replace_file(file, above + below)
    else:
        file.unlink()
    return True


def _read(file: Path) -> bytes:
    content = file.read_bytes() if file.is_file() else b""
    unpaired = _BEGIN in content and not _BLOCK.search(content)
    if unpaired or content.count(_BEGIN) > 1:
        raise AdvisorError(
            "usage",
            f"The codex-advisor markers in {file} do not make one pair.",
            "Remove what is left of the block by hand.",
        )
    return content
