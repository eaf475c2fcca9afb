"""Keep the user's skills out of a child.

`$name` or `[$any](path)` in a prompt pulls in a whole skill, and shell code does that by accident.
There is no wildcard, so each one that the prompt could mean is switched off.
"""

import os
import re
from pathlib import Path

from advisor.core.records import Json
from advisor.hosts import codex

# The list is one argument, and Linux caps an argument at 128 KiB.
_ROOM = 60_000


def to_disable(prompt: str) -> list[Json]:
    names = set(re.findall(r"\$([\w:-]{1,256})", prompt, re.ASCII))
    # Older versions end a name at the colon.
    names |= {name.partition(":")[0] for name in names} - {""}
    links = re.findall(r"\[\$[\w:-]{1,256}\]\s{0,256}+\(([^()]{1,4096}+)\)", prompt, re.ASCII)
    paths = {link.strip().removeprefix("skill://") for link in links}
    paths = {path for path in paths if os.path.isfile(path)}
    if sum(len(entry) + 30 for entry in names | paths) > _ROOM:
        names, paths = set(), _installed()
    return [{"name": name, "enabled": False} for name in sorted(names)] + [
        {"path": path, "enabled": False} for path in sorted(paths)
    ]


def _installed() -> set[str]:
    """For a prompt with thousands of names: every skill in the folders that Codex searches."""
    found, seen = set(), set()
    for root in (codex.home() / "skills", Path.home() / ".agents/skills", "/etc/codex/skills"):
        for folder, below, files in os.walk(root, followlinks=True):
            if (real := os.path.realpath(folder)) in seen:
                below.clear()
            seen.add(real)
            if "SKILL.md" in files:
                found.add(os.path.join(real, "SKILL.md"))
    return found
