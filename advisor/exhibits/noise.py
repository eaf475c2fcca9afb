"""Files that a reviewer would not read: lock files, bulk data, and what a program wrote.

A change cannot excuse itself, so the marks of noise count as they stand in the base revision.
"""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

from advisor.exhibits import decoding, file_types, git_rules
from advisor.system import git

_LOCK_FILE = re.compile(
    r"""(?:^|/)(?:
        [^/]+\.lock(?:file|b)?                 # Cargo, Poetry, uv, Yarn, Bundler, Gradle, Bun...
      | (?:package|pnpm)-lock\.(?:json|yaml) | npm-shrinkwrap\.json
      | go(?:\.work)?\.sum | packages\.lock\.json | Package\.resolved
      | \.terraform\.lock\.hcl | pylock(?:\.[\w-]+)?\.toml
    )$""",
    re.VERBOSE,
)
_SOURCE_MAP = re.compile(r"\.(?:[cm]?[jt]s|css)\.map$")
_MINIFIED_NAME = re.compile(r"[.-]min\.(?:[cm]?js|css)$")
_MINIFIABLE = ("js", "mjs", "cjs", "css")
_MINIFIED_LINE = 1000
_LARGE_DOCUMENT = 100_000
# People write these by hand, however long they grow.
_BUILD_FILE = re.compile(r"(?:^|/)(?:(?:pom|build)\.xml|(?:package|composer)\.json)$")
_MANY_RECORDS = 32_000
_HEADER_LINES = 30
# A generator holds the same words further down, in the text that it writes.
_OPENING_COMMENTS = re.compile(
    r"""(?: \s+
      | /\*.*?(?:\*/|\Z) | <!--.*?(?:-->|\Z) | \"{3}.*?(?:\"{3}|\Z) | \{-.*?-\} | \(\*.*?\*\)
      | (?://|\#|--|;|%)[^\n]*
      | (?:<\?|['"]use[ ]|package[ ])[^\n]*    # what may have to come first
    )*+""",
    re.VERBOSE | re.DOTALL,
)
_SAYS_GENERATED = re.compile(
    r"\b(?:code|auto|automatically|is|was|been)[ -]?generated\b"
    r"|\bgenerated(?: (?:by|from|with|using|file|code|automatically)\b| ?[,.:;!-])",
    re.IGNORECASE,
)
_SAYS_HANDS_OFF = re.compile(
    r"\b(?:do not|don't|never|not be) (?:\w+ )?(?:edit|modif|change)", re.IGNORECASE
)
_ATTRIBUTES = {"linguist-generated": "generated", "linguist-vendored": "vendored"}
_GENERATED = "generated"
_MINIFIED = "minified"


@dataclass(frozen=True)
class Sample:
    """What the start of a file shows. `mark` is the kind of noise that it looks like."""

    size: int
    not_text: str | None = None
    mark: str | None = None

    @classmethod
    def of(cls, path: str, size: int, start: bytes) -> "Sample":
        not_text = decoding.why_not_text(path, start)
        return cls(size, not_text, None if not_text else _mark_in(path, start))


@dataclass(frozen=True, eq=False)
class File:
    """`old_path` is its name in the base revision, or None if it is new."""

    path: str
    old_path: str | None
    sample: Sample
    # Git's name for its old content. None if that is not known.
    old_object: str | None = None


@dataclass(frozen=True)
class Noise:
    """It is `unproven` if it is new code that only its own name or header calls noise."""

    kind: str
    unproven: bool = False


class Base:
    """The revision whose marks count. Outside git there is none, and every file is new."""

    def __init__(self, repository: git.Repository | None, revision: str) -> None:
        self._repository = repository
        self._revision = revision

    def noise_among(self, files: Sequence[File], attributes: bool = True) -> dict[File, Noise]:
        names = {name for file in files for name in (file.path, file.old_path) if name}
        marked = self._marked(names) if attributes else {}
        new_records = sum(
            file.sample.size
            for file in files
            if file_types.holds_records(file.path) and not file.old_path
        )
        suspects = {}
        for file in files:
            records = 0 if file.old_path else new_records
            if file.path not in marked and (kind := _looks_like(file.path, file.sample, records)):
                suspects[file] = kind
        earlier = self._earlier_samples(suspects)
        found = {}
        for file in files:
            kind = marked.get(file.path)
            if kind and marked.get(file.old_path or file.path):
                found[file] = Noise(kind)
            elif file in suspects and _was_noise(file, earlier.get(file.old_object or "")):
                found[file] = Noise(suspects[file])
            elif file in suspects and file.old_path is None:
                is_code = suspects[file] in (_GENERATED, _MINIFIED)
                found[file] = Noise(suspects[file], unproven=is_code)
        return found

    def noise_by_name(self, paths: Collection[str]) -> set[str]:
        marked = self._marked(paths)
        return {path for path in paths if marked.get(path, _kind_by_name(path))}

    def _marked(self, paths: Collection[str]) -> dict[str, str | None]:
        """What the base's attributes call each path. None is an explicit "not generated"."""
        if not self._repository:
            return {}
        rules = git_rules.rule_files(self._repository, self._revision, git_rules.ATTRIBUTES, paths)
        if not any(b"linguist-" in content for content in rules.values()):
            return {}
        marked: dict[str, str | None] = {}
        with git_rules.under(self._repository, rules) as base:
            for attribute, kind in _ATTRIBUTES.items():
                for path, value in base.attribute(attribute, paths).items():
                    if value in ("set", "true"):
                        marked[path] = kind
                    elif value in ("unset", "false") and kind == _GENERATED:
                        marked[path] = None
        return marked

    def _earlier_samples(self, files: Iterable[File]) -> dict[str, Sample]:
        paths = {one.old_object: one.old_path for one in files if one.old_object and one.old_path}
        return samples(self._repository, paths) if self._repository else {}


def samples(repository: git.Repository, paths_by_object: dict[str, str]) -> dict[str, Sample]:
    found = {}
    for blob in repository.blobs(paths_by_object, limit=1 << 20):
        content = blob.content
        if content is None:
            content = repository.start_of(blob.name, decoding.START)
        path = paths_by_object[blob.name]
        found[blob.name] = Sample.of(path, blob.size, content[: decoding.START])
    return found


def _was_noise(file: File, earlier: Sample | None) -> bool:
    """A file that was there before is noise only if it was noise before."""
    if file.old_path is None:
        return False
    if file_types.holds_records(file.old_path):
        return True
    return _looks_like(file.old_path, earlier or Sample(0)) is not None


def _looks_like(path: str, sample: Sample, new_records: int = 0) -> str | None:
    """New records count together, since a data set often comes as many small files."""
    if kind := _kind_by_name(path):
        return kind
    if file_types.holds_records(path) and max(sample.size, new_records) > _MANY_RECORDS:
        return "data"
    if file_types.extension(path) in ("json", "xml") and sample.size > _LARGE_DOCUMENT:
        return None if _BUILD_FILE.search(path) else "data"
    return sample.mark


def _kind_by_name(path: str) -> str | None:
    if _LOCK_FILE.search(path):
        return "a lock file"
    if _SOURCE_MAP.search(path):
        return "a source map"
    return _MINIFIED if _MINIFIED_NAME.search(path) else None


def _mark_in(path: str, start: bytes) -> str | None:
    if file_types.extension(path) in _MINIFIABLE:
        lines = start.count(b"\n") + 1
        if len(start) / lines > _MINIFIED_LINE:
            return _MINIFIED
    if b"generated" not in start.lower():
        return None
    top = b"\n".join(start.split(b"\n", _HEADER_LINES)[:_HEADER_LINES]).decode(errors="replace")
    opening = _OPENING_COMMENTS.match(top.removeprefix("\ufeff"))
    header = " ".join(opening[0].split()) if opening else ""
    is_marked = _SAYS_GENERATED.search(header) and _SAYS_HANDS_OFF.search(header)
    return _GENERATED if is_marked or "@generated" in header else None
