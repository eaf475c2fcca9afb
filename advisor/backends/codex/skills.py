"""Keep the user's skills out of a child.

`$name` or `[$any](path)` in a prompt pulls in a whole skill, and shell code does that by accident.
There is no wildcard, so each one that the prompt could mean is switched off.
"""

import os
import re
from pathlib import Path

from advisor.core.records import Json
from advisor.hosts import codex

_MENTION = re.compile(r"\$(?P<name>[\w:-]{1,256})", re.ASCII)
_LINK = re.compile(r"\[\$[\w:-]{1,256}\]\s{0,256}+\((?P<target>[^()]{1,4096}+)\)", re.ASCII)
# The list is one argument, and Linux caps an argument at 128 KiB.
_ROOM = 60_000
_BYTES_AROUND_ENTRY = 30


def to_disable(prompt: str) -> list[Json]:
    names = _mentioned_names(prompt)
    paths = _linked_paths(prompt)
    if sum(len(entry) + _BYTES_AROUND_ENTRY for entry in names | paths) > _ROOM:
        names = set()
        paths = _installed()
    by_name = [{"name": name, "enabled": False} for name in sorted(names)]
    by_path = [{"path": path, "enabled": False} for path in sorted(paths)]
    return by_name + by_path


def _mentioned_names(prompt: str) -> set[str]:
    names = {mention["name"] for mention in _MENTION.finditer(prompt)}
    # Older versions end a name at the colon.
    shortened = {name.partition(":")[0] for name in names}
    return (names | shortened) - {""}


def _linked_paths(prompt: str) -> set[str]:
    targets = {link["target"].strip().removeprefix("skill://") for link in _LINK.finditer(prompt)}
    return {target for target in targets if os.path.isfile(target)}


def _installed() -> set[str]:
    """For a prompt with thousands of names: every skill in the folders that Codex searches."""
    found = set()
    visited = set()
    for root in (codex.home() / "skills", Path.home() / ".agents/skills", "/etc/codex/skills"):
        for folder, subfolders, files in os.walk(root, followlinks=True):
            real_folder = os.path.realpath(folder)
            if real_folder in visited:
                subfolders.clear()
            visited.add(real_folder)
            if "SKILL.md" in files:
                found.add(os.path.join(real_folder, "SKILL.md"))
    return found
