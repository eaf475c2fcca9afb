"""The runtime that a marketplace's plugin makes for itself; see scripts/bootstrap_plugin.py."""

import re
import shlex
import sys
from pathlib import Path

_COMMAND = re.compile(r"`advisor(?P<models>-models)?(?= [a-z-])")


def runtime() -> Path | None:
    """Its folder, if this program runs from there and not from a clone or a wheel."""
    folder = Path(sys.prefix).parent
    return folder if folder.parts[-2:] == ("codex-advisor", "runtime") else None


def command() -> str:
    """What the user types to run us. Such a user has no `advisor` on PATH."""
    folder = runtime()
    return shlex.quote(str(folder / "advisor")) if folder else "advisor"


def spell_out(hint: str) -> str:
    """Give the commands in a hint the launcher's full path."""
    if runtime() is None:
        return hint
    advisor = command()
    return _COMMAND.sub(
        lambda word: f"`{advisor} models" if word["models"] else f"`{advisor}", hint
    )


def pin(host: str) -> None:
    """Old releases are swept from the runtime, but not one that a link leads to."""
    if folder := runtime():
        link = folder / f"installed-in-{host}"
        link.unlink(missing_ok=True)
        link.symlink_to(Path(sys.prefix, "bin/advisor"))
