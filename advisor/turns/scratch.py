"""A repository of our own that reads the user's objects, so that nothing is written to theirs."""

import hashlib
import os
from collections import Counter
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Literal

from advisor.exhibits import exhibit
from advisor.exhibits.files import Omitted
from advisor.system import git
from advisor.turns.versions import Pair, Version

LARGEST_FILE = 16 << 20
_MERGE_FAILED = 255

# Which lines stand where two changes overlap: the file's, the change's, or both.
Overlap = Literal["--ours", "--theirs", "--union"]


class Scratch:
    def __init__(self, folder: Path, sources: list[git.Repository]) -> None:
        self._folder = folder
        self._hash_name = sources[0].line("rev-parse", "--show-object-format")
        self.objects = folder / ".git/objects"
        self._repository = git.Repository(str(folder))
        self._repository.run(
            *(f"--git-dir={folder}/.git", "init", "--quiet", "--template="),
            f"--object-format={self._hash_name}",
        )
        borrowed = [
            os.path.join(source.root, source.line("rev-parse", "--git-path", "objects"))
            for source in sources
        ]
        alternates = b"".join(_quoted(path) + b"\n" for path in borrowed)
        (self.objects / "info/alternates").write_bytes(alternates)

    def same(self, one: Version | None, other: Version | None) -> bool:
        if one is None or other is None:
            return one is other
        return one.mode == other.mode and self._blob_id(one) == self._blob_id(other)

    def content(self, version: Version | None) -> bytes:
        if version is None:
            return b""
        if isinstance(version.content, bytes):
            return version.content
        blob = next(self._repository.blobs([version.content], LARGEST_FILE), None)
        if blob is None or blob.content is None:
            raise Omitted(exhibit.TOO_LARGE if blob else exhibit.UNREADABLE)
        return blob.content

    def apply(self, change: Pair, file: Version | None, overlap: Overlap) -> Version | None:
        """Make a change to a file that may have moved on since: a three-way merge."""
        before, after = change
        if self.same(file, before) or self.same(file, after):
            return after
        if self.same(before, after):
            return file
        if file and after and (merged := self._merge(file, before, after, overlap)) is not None:
            mode_changed = before is not None and before.mode != after.mode
            return Version(after.mode if mode_changed else file.mode, merged)
        if overlap == "--union":
            return after or file
        return file if overlap == "--ours" else after

    def nearest(self, candidates: list[Version | None], target: Version | None) -> Version | None:
        """The first of those that differ from the target in the fewest lines."""
        if all(self.same(candidates[0], other) for other in candidates):
            return candidates[0]
        wanted = Counter(self.content(target).splitlines())

        def distance(candidate: Version | None) -> int:
            if self.same(candidate, target):
                return -1
            lines = Counter(self.content(candidate).splitlines())
            return (lines - wanted).total() + (wanted - lines).total()

        return min(candidates, key=distance)

    def tree(self, commits: Mapping[str, str], files: Mapping[str, Version | None]) -> str:
        """A tree with each commit's files below its prefix, and then these files."""
        stream = b"".join(self._commands(commits, files))
        # Unpacking would touch those of the user's objects that it found to exist already.
        importing = ("-c", "fastimport.unpackLimit=0", "fast-import", "--quiet", "--force")
        self._repository.run(*importing, stdin=stream)
        return self._repository.line("rev-parse", "refs/heads/turn^{tree}")

    def _commands(
        self, commits: Mapping[str, str], files: Mapping[str, Version | None]
    ) -> Iterator[bytes]:
        yield b"commit refs/heads/turn\ncommitter <> 0 +0000\ndata 0\n"
        for prefix, commit in sorted(commits.items()):
            tree = self._repository.line("rev-parse", f"{commit}^{{tree}}")
            yield f"M 040000 {tree} ".encode() + _quoted(prefix.rstrip("/")) + b"\n"
        # Deletions first, since a folder may have taken a file's place.
        for path in (path for path, version in files.items() if version is None):
            yield b"D " + _quoted(path) + b"\n"
        for path, version in files.items():
            if version and isinstance(version.content, str):
                yield f"M {version.mode} {version.content} ".encode() + _quoted(path) + b"\n"
            elif version and isinstance(version.content, bytes):
                yield f"M {version.mode} inline ".encode() + _quoted(path) + b"\n"
                yield b"data %d\n%b\n" % (len(version.content), version.content)

    def _merge(
        self, file: Version, before: Version | None, after: Version, overlap: Overlap
    ) -> bytes | None:
        """None if they are not text."""
        sides = {"file": file, "before": before, "after": after}
        for name, version in sides.items():
            (self._folder / name).write_bytes(self.content(version))
        done = self._repository.run("merge-file", "-p", overlap, *sides, ok=(0, _MERGE_FAILED))
        return None if done.status else bytes(done.stdout)

    def _blob_id(self, version: Version) -> str:
        if isinstance(version.content, str):
            return version.content
        header = b"blob %d\0" % len(version.content)
        return hashlib.new(self._hash_name, header + version.content).hexdigest()


def _quoted(path: str) -> bytes:
    """As git quotes a path, with every byte in octal."""
    return b'"' + b"".join(b"\\%03o" % byte for byte in os.fsencode(path)) + b'"'
