"""The values in a project's environment files, which any program that loads them may print."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from advisor.exhibits.private_names import is_private

_MASK = "[masked value of an environment file]"
_LARGEST_FILE = 64 << 10
_MOST_FILES = 20
# A shorter value would be found in ordinary text, as these words are.
_SHORTEST = 8
_ORDINARY = ("development", "production", "localhost", "127.0.0.1")
_SETTING = re.compile(
    r"""^[ \t]*+(?:export[ \t]++)?[\w.-]++[ \t]*+=[ \t]*+
        (?: "(?P<double>[^"]*+)" | '(?P<single>[^']*+)' | (?P<bare>.*) )""",
    re.MULTILINE | re.VERBOSE,
)


def values_in(folders: Iterable[str]) -> list[str]:
    """Longest first, since one may hold another."""
    values: set[str] = set()
    for path in [path for folder in folders for path in _files_in(folder)][:_MOST_FILES]:
        with suppress(OSError), open(path, encoding="utf-8-sig", errors="replace") as stream:
            for setting in _SETTING.finditer(stream.read(_LARGEST_FILE)):
                bare = (setting["bare"] or "").partition(" #")[0]
                value = setting["double"] or setting["single"] or bare
                values.update(line.strip() for line in value.splitlines())
    telling = [value for value in values if len(value) >= _SHORTEST and value not in _ORDINARY]
    return sorted(telling, key=lambda value: (-len(value), value))


def masked(text: str, values: list[str]) -> str:
    for value in values:
        text = text.replace(value, _MASK)
    return text


def masked_in_message(message: str, root: Path) -> str:
    """An agent that has read these files may quote them in what it writes for the user."""
    return masked(message, values_in([str(root)]))


def _files_in(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    likely = [name for name in names if "env" in name.lower() or name.startswith(".dev.vars")]
    paths = [os.path.join(folder, name) for name in likely if is_private(name)]
    # A password manager may put a pipe there, which would never end.
    return [path for path in paths if os.path.isfile(path)]
