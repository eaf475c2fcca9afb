"""A throwaway home in which the real hosts talk only to the stand-in."""

import os
from collections.abc import Sequence
from pathlib import Path

from advisor import backends, hosts
from advisor.system import programs


def furnish(home: Path, url: str, names: Sequence[str], marker: str = "") -> dict[str, str]:
    """Write the hosts' settings, and return their environment. The first host is the advisor."""
    env = {
        "HOME": str(home),
        "PATH": os.environ.get("PATH", os.defpath),
        "ADVISOR_HOME": str(home / "advisor"),
        # The hosts also call their vendors. As a proxy, the stand-in refuses them.
        "HTTPS_PROXY": url,
        "NO_PROXY": "127.0.0.1",
    }
    files: dict[str, str] = {}
    for name in reversed(names):
        rehearsal = backends.checkup_of(name).rehearsal(home, url, marker)
        files |= rehearsal.files | {"advisor/advisor.toml": rehearsal.settings}
        env |= rehearsal.env | {programs.variable(name): hosts.get(name).program()}
    (home / "project").mkdir(parents=True, exist_ok=True)
    for name, content in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        if content:
            (home / name).write_text(content, "utf-8")
    return env
