"""A throwaway home in which the real hosts talk only to the stand-in."""

import os
from collections.abc import Sequence
from pathlib import Path

from advisor import backends, hosts
from advisor.system import programs


def furnish(
    home: Path, url: str, names: Sequence[str], marker: str = "", *, login: str | None = None
) -> dict[str, str]:
    """Write the hosts' settings, and return their environment.

    The first host is the advisor, and `login` is the way in which it is signed in.
    """
    env = {
        "HOME": str(home),
        "PATH": os.environ.get("PATH", os.defpath),
        "ADVISOR_HOME": str(home / "advisor"),
        # The hosts also call their vendors. As a proxy, the stand-in refuses them.
        "HTTPS_PROXY": url,
        "NO_PROXY": "127.0.0.1,localhost",
    }
    (home / "project").mkdir(parents=True, exist_ok=True)
    (home / "advisor").mkdir(exist_ok=True)
    for name in names:
        advises = name == names[0]
        checkup = backends.host_checkup_of(name)
        rehearsal = checkup.rehearsal(home, url, marker, login if advises else None)
        for path, content in rehearsal.files.items():
            (home / path).parent.mkdir(parents=True, exist_ok=True)
            (home / path).write_text(content, "utf-8")
        if advises and rehearsal.settings:
            (home / "advisor/advisor.toml").write_text(rehearsal.settings, "utf-8")
        program = hosts.get(name).program()
        env |= rehearsal.env | {programs.variable(name): program}
        env = programs.environment_for(program, env)
    return env
