"""Which file gives the tiers that the owner has not set."""

import hashlib
from pathlib import Path

from advisor.system import paths, programs

# Of advisor.toml as it is released.
_RELEASED_SHA256 = "7fc57e4735d55a8fc218c5410b9e95cee4b581dd46c7b7b7b6a21aae53f0521e"


def file() -> Path:
    """The shipped advisor.toml, unless it names a Codex that this machine does not have."""
    if programs.only_claude_is_installed() and not shipped_is_edited():
        return Path(__file__).with_name("claude_seats.toml")
    return paths.shipped("advisor.toml")


def shipped_is_edited() -> bool:
    try:
        content = paths.shipped("advisor.toml").read_bytes()
    except OSError:
        return True
    return hashlib.sha256(content).hexdigest() != _RELEASED_SHA256
