"""What a file is, going by its name."""

import re
from enum import IntEnum


def _set_of(words: str) -> frozenset[str]:
    return frozenset(words.split())


_CODE = _set_of(
    """
    asm astro awk bash bat bzl c cc cjs clj cljs cmake cmd cpp cr cs css cts cu cxx d dart el elm
    erl ex exs f f90 fish fs go gradle groovy h hh hpp hs htm html hxx ipynb java jl js jsx kt kts
    less lisp lua m mjs mk ml mm mts nim nix php pl pm proto ps1 psm1 py pyi pyx r rake rb rs s
    scala scss sh sol sql svelte swift tcl tf ts tsx v vb vbs vue zig zsh
    cshtml ejs erb hbs ino j2 jinja jsp razor twig
    """
)
_CODE_NAMES = _set_of("containerfile dockerfile gemfile jenkinsfile justfile makefile rakefile")
_SETTINGS = _set_of("cfg conf hcl ini json properties toml xml yaml yml")
_PROSE = _set_of("adoc md mdx po rst txt")
# One record to a line, or a dump: nobody reads these in bulk.
_RECORDS = _set_of("csv dat geojson har jsonl log ndjson psv snap svg tsv")
_LIBRARY_FOLDERS = _set_of("dist-packages node_modules site-packages vendor")
_TEST = re.compile(
    r"""(?:^|/)(?:tests?|specs?|__tests__|testdata|fixtures)/
      | (?:^|/)test_[^/]*$
      | (?:[._](?:test|spec)|[a-z]Tests?)\.\w+$""",
    re.VERBOSE,
)


class Rank(IntEnum):
    """The order in which files get room."""

    CODE = 0
    OTHER = 1
    TEST = 2
    PROSE = 3
    BULK = 4


def extension(path: str) -> str:
    _, dot, ending = path.rpartition("/")[2].lower().rpartition(".")
    return ending if dot else ""


def is_code(path: str) -> bool:
    return extension(path) in _CODE or path.rpartition("/")[2].lower() in _CODE_NAMES


def should_be_text(path: str) -> bool:
    return is_code(path) or extension(path) in _SETTINGS


def holds_records(path: str) -> bool:
    return extension(path) in _RECORDS


def is_notebook(path: str) -> bool:
    """A backup or a merge's leftover holds the same outputs."""
    return ".ipynb" in path.rpartition("/")[2].lower()


def library_folder(path: str) -> str | None:
    """The folder of installed libraries that the path lies in."""
    parts = path.split("/")
    for depth, part in enumerate(parts[:-1], 1):
        if part in _LIBRARY_FOLDERS:
            return "/".join(parts[:depth])
    return None


def rank(path: str) -> Rank:
    if library_folder(path) or holds_records(path):
        return Rank.BULK
    if _TEST.search(path):
        return Rank.TEST
    if is_code(path):
        return Rank.CODE
    return Rank.PROSE if extension(path) in _PROSE else Rank.OTHER
