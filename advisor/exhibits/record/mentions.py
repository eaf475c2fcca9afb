"""The files that a command names, or that its output shows itself to come from."""

import glob
import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from advisor.exhibits.private_names import is_private
from advisor.exhibits.record import habits
from advisor.exhibits.record.shell import SHELLS, Script, Step

_MOST_MATCHES = 2000
_MOST_FOLDERS = 8
_MOST_WILDCARDS = 6
_WILDCARD = re.compile(r"[*?\[]")
# What may be a path inside a longer word: `--file=x`, `HEAD:x`, `open("x")`.
_PIECE = re.compile(r"""[^\s'"`=:,;|&<>(){}\[\]@!\\]{1,1024}""")
# `row.key` and `process.env` are more often code than the names of files.
_ATTRIBUTE = re.compile(r"\w+(?:\.\w+)*\.(?:key|env|secret)")
_PATTERN_IN_CODE = re.compile(r"[\w.~][\w./~-]*/[\w.-]*\*")
_PATH = re.compile(r"(?!/dev/)[\w.~-]*(?:/[\w.-]+)+")
# These say where programs or their scratch files are, as `GOCACHE=/tmp/go` does.
_SETS_UP = re.compile(r"(?!GIT_)\w+=|--[\w-]{0,20}(?:cache|temp)[\w-]*=")
_BRACES = re.compile(r"(?P<before>[^{}]*)\{(?P<choices>[^{},]*,[^{}]*)\}(?P<after>[^{}]*)")
_PATCH_HEADER = re.compile(
    r"""^(?: (?:---|\+\+\+)\ "?(?:[abciw]/)? | diff\ --(?:cc|combined)\ "? | ==>\ )
        (?P<path>[^\t\n"]{1,1024}?) (?:"|\t.*|\ <==)?$""",
    re.MULTILINE | re.VERBOSE,
)
# `path:text`, `path:12:text`, `REVISION:path:text`, `path-12-text`, or the path as a heading.
_SEARCH_LINE = re.compile(
    r"^(?P<first>[^:\s][^:\n]{0,1024})(?::(?P<second>[^:\n]{1,1024}):)?", re.M
)
_LOCATED_LINE = re.compile(r"^(?P<path>[^:\s]{1,1024}):", re.MULTILINE)


@dataclass(frozen=True)
class Mentions:
    """Absolute paths. A command may show what it `read`, and hold what it `wrote`."""

    folders: list[str]
    read: list[str]
    wrote: list[str]
    # Every word that could be a path, whether or not there is such a file.
    named: list[str]
    private: list[str]
    # As `ls ../other` and `git --git-dir=../other/.git log` do.
    names_outside_folder: bool


def of(script: Script, folder: str, output: str, root: str) -> Mentions:
    folders = _folders(script, folder)
    headings = _sources(script, output)
    read = [path for path in _resolved(headings, list({*folders, root})) if os.path.isfile(path)]
    read += _resolved(_searched_folders(script), folders)
    names: list[str] = []
    # What the command itself has just put in a file is no older secret.
    own_output: set[str] = set()
    for step in script.steps:
        spelt = _words(step) + _patterns_in_code(step)
        words = [match for word in spelt for match in _expanded(word, folders, root)]
        read += _read_by(step, words, folders) - own_output
        own_output.update(_resolved(step.overwrites, folders))
        names += words + [word for word in _inner_words(step) if not _ATTRIBUTE.fullmatch(word)]
    wrote = [name for step in script.steps for name in _written(step)]
    suspects = {*names, *wrote, *map(os.path.realpath, set(read)), *_located(output, headings)}
    return Mentions(
        folders=folders,
        read=read,
        wrote=_resolved(wrote, folders),
        named=_resolved(names + wrote, folders),
        private=sorted(name for name in suspects if _is_private(name, root)),
        names_outside_folder=any(
            _is_outside_folder(word, folders, root) for word in _places(script)
        ),
    )


def _read_by(step: Step, words: list[str], folders: list[str]) -> set[str]:
    paths = {path for path in _resolved(words, folders) if _may_have_been_file(path)}
    # Its whole folder may have gone since, as a build's or a temporary clone's does.
    paths |= {path for path in _resolved(_printed(step), folders) if not os.path.isdir(path)}
    paths |= {path for path in _resolved(_inner_words(step), folders) if os.path.isfile(path)}
    paths -= set(_resolved(_programs(step), folders))
    return paths if habits.prints_files(step) else {path for path in paths if not _is_tool(path)}


def _folders(script: Script, start: str) -> list[str]:
    """Every folder that a part of the command may have run in."""
    folders = [start]
    for step in script.steps:
        moves = step.arguments[-1:] or ["~"] if step.program in ("cd", "pushd") else []
        pairs = zip(step.arguments, step.arguments[1:], strict=False)
        moves += [word for flag, word in pairs if flag == "-C" and step.program in ("git", "make")]
        folders += _resolved(moves, folders[-1:])
    return list(dict.fromkeys(folders))[-_MOST_FOLDERS:]


def _words(step: Step) -> list[str]:
    return [word for word in step.arguments + step.reads if word and "\n" not in word]


def _inner_words(step: Step) -> list[str]:
    # Text that is only being written to a file opens nothing.
    fed = "" if step.program in ("cat", "tee") and "$(" not in step.heredoc else step.heredoc
    return list(dict.fromkeys(_PIECE.findall(" ".join([*step.words, *step.reads, fed]))))


def _patterns_in_code(step: Step) -> list[str]:
    """As in `glob("conf/*")`."""
    return [word for word in _inner_words(step) if _PATTERN_IN_CODE.match(word)]


def _printed(step: Step) -> list[str]:
    """The paths with a folder in them that this step prints."""
    if not habits.prints_files(step):
        return []
    plain = [word for word in step.arguments if not word.startswith("-")]
    files = plain[1:] if habits.takes_pattern(step) else plain
    return [word for word in files + step.reads if _PATH.fullmatch(word)]


def _places(script: Script) -> set[str]:
    """Each word, or its value if it is an option."""
    words = [word for step in script.steps for word in step.words if not _SETS_UP.match(word)]
    values = {word.rpartition("=")[2] for word in words}
    return {value for value in values if value.strip("/") and not _is_tool(f"{value}/")}


def _is_outside_folder(word: str, folders: list[str], root: str) -> bool:
    """After a `cd`, `..` may well be the workspace."""
    found = [os.path.realpath(path) for path in _resolved([word], folders) if os.path.isdir(path)]
    return bool(found) and all(os.path.commonpath([path, root]) != root for path in found)


def _written(step: Step) -> list[str]:
    teed = step.arguments if step.program == "tee" else []
    return [name for name in step.overwrites + step.appends + teed if not name.isdecimal()]


def _programs(step: Step) -> list[str]:
    """A file that is run, or built, is not thereby shown."""
    run = step.invocation[:1]
    # As in `uv run python check.py`.
    words = step.arguments[1:] if step.arguments[:1] == ["run"] else step.invocation
    name = os.path.basename(words[0]) if words else ""
    if habits.INTERPRETER.fullmatch(name) or name in SHELLS:
        run += words[:2]
    pairs = zip(step.arguments, step.arguments[1:], strict=False)
    builds = step.program in ("cc", "gcc", "g++", "clang", "clang++", "go", "rustc", "java")
    return run + [word for flag, word in pairs if builds and flag in ("-o", "-jar")]


def _expanded(word: str, folders: list[str], root: str) -> Iterator[str]:
    braces = _BRACES.fullmatch(word)
    choices = braces["choices"].split(",")[:20] if braces else []
    spellings = [braces["before"] + choice + braces["after"] for choice in choices if braces]
    for spelling in spellings or [word]:
        yield spelling
        if _WILDCARD.search(spelling):
            for pattern in _resolved([spelling], [glob.escape(folder) for folder in folders]):
                yield from _matches(pattern, root)


def _matches(pattern: str, root: str) -> Iterator[str]:
    """Outside the workspace no file may be sent, so the first match there is enough."""
    most = _MOST_MATCHES if pattern.startswith(glob.escape(root) + "/") else 1
    if pattern.count("*") <= _MOST_WILDCARDS:
        yield from islice(filter(os.path.isfile, glob.iglob(pattern)), most)


def _searched_folders(script: Script) -> list[str]:
    """Folders that a search was pointed at. The first plain word is its pattern."""
    searches = filter(habits.searches_tree, script.steps)
    plain = ([word for word in step.arguments if not word.startswith("-")] for step in searches)
    return [word for words in plain for word in words[1:] if word.startswith(("/", "~", ".."))]


def _sources(script: Script, output: str) -> list[str]:
    names = [match["path"] for match in _PATCH_HEADER.finditer(output)]
    if any(map(habits.searches_tree, script.steps)):
        for line in _SEARCH_LINE.finditer(output):
            names += [line["first"], line["second"] or ""]
    return list(dict.fromkeys(filter(None, names)))


def _located(output: str, headings: list[str]) -> list[str]:
    """Names that head lines of the output. A file that is gone, or in history, is among them."""
    names = [match["path"] for match in _LOCATED_LINE.finditer(output)]
    return [name for name in names + headings if " " not in name]


def _resolved(names: list[str], folders: list[str]) -> list[str]:
    usable = [name for name in dict.fromkeys(names) if name.isprintable() and len(name) <= 4096]
    paths = []
    for name in usable:
        spelt = re.sub(r"^\$\{?PWD\}?(?=/|$)", ".", re.sub(r"^\$\{?HOME\}?(?=/|$)", "~", name))
        spelt = os.path.expanduser(spelt) if re.match(r"~(?:/|$)", spelt) else spelt
        paths += [os.path.normpath(os.path.join(folder, spelt)) for folder in folders]
    return paths


def _may_have_been_file(path: str) -> bool:
    """It may have been deleted since. Without an extension it is more likely a plain word."""
    if os.path.lexists(path):
        return os.path.isfile(path)
    folder, name = os.path.split(path)
    return bool(re.fullmatch(r"[\w.-]*\.[A-Za-z]\w*", name)) and os.path.isdir(folder)


def _is_tool(path: str) -> bool:
    """Such as an environment's `bin/python` or `bin/activate`."""
    return os.path.basename(os.path.dirname(path)) in ("bin", ".bin", "sbin")


def _is_private(name: str, root: str) -> bool:
    inside = name.removeprefix(root + "/")
    return is_private(inside) or is_private(inside.rstrip("*?")) or is_private(inside + "/")
