"""How closely a file is tied to a changed one, judged without reading it."""

import os
import re
from collections.abc import Iterable, Iterator

from advisor.exhibits.related import languages, mentions
from advisor.exhibits.related.source import Source

SAME_FILE = 1.0
IMPORTED = 0.9
SAME_FOLDER = 0.7
_ELSEWHERE = 0.6
_EACH_STEP = 0.9
_FARTHEST = 0.35
_PERIPHERAL = 0.35
# These stand for their folder.
_INDEXES = ("__init__", "index", "mod", "lib", "main")
_WORD = re.compile(r"[\w-]+")
# The rest of an import that takes several lines, in JavaScript and in Go.
_IMPORT_GOES_ON = re.compile(r"""\} from |\s+(?:\w+ )?"[\w./-]+"$""")


class Neighbourhood:
    """The files around one changed file. `names` are those on its changed lines."""

    def __init__(self, source: Source, names: Iterable[str]) -> None:
        self.path = source.path
        self.folder = os.path.dirname(source.path)
        self._above = set(folders_above(source.path))
        head = map(source.line, source.numbers[:400])
        imports = [text for text in head if mentions.is_import(text) or _IMPORT_GOES_ON.match(text)]
        words = [*_WORD.findall(" ".join(imports)), *names, module_of(source.path)]
        self.modules = {plain(word) for word in words}
        self._known = {source.path: SAME_FILE}

    def nearness(self, path: str) -> float:
        if path not in self._known:
            is_aside = languages.is_peripheral(path) and not languages.is_peripheral(self.path)
            self._known[path] = self._by_place(path) * (_PERIPHERAL if is_aside else 1)
        return self._known[path]

    def _by_place(self, path: str) -> float:
        steps = len(self._above ^ set(folders_above(path)))
        if plain(module_of(path)) in self.modules:
            return IMPORTED - min(steps, 10) / 100
        if steps == 0:
            return SAME_FOLDER
        return max(_ELSEWHERE * _EACH_STEP ** (steps - 1), _FARTHEST)


def folders_above(path: str) -> Iterator[str]:
    """From the file's own folder upward, without the root."""
    while path := path.rpartition("/")[0]:
        yield path


def module_of(path: str) -> str:
    """What other code calls a file when it imports it."""
    folder, _, name = path.rpartition("/")
    stem = name.partition(".")[0]
    if stem in _INDEXES or name.endswith(".go"):
        return folder.rpartition("/")[2] or stem
    return stem


def plain(name: str) -> str:
    """`RateLimit` lives in rate_limit.rb, or in rate-limit.js."""
    return name.replace("_", "").replace("-", "").lower()
