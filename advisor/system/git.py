"""Run git so that none of a repository's helpers runs and no setting reshapes the output."""

import copy
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from advisor.core.errors import AdvisorError
from advisor.system import process, quick_git

_BATCH_BYTES = 16 << 20


class Blob(NamedTuple):
    """`content` is None if it was too large to read."""

    name: str
    size: int
    content: bytes | None


def main_work_tree(root: str) -> str | None:
    """The work tree that this one was added from, if it was."""
    if not os.path.isfile(pointer := os.path.join(root, ".git")):
        return None
    with open(pointer, "rb") as stream:
        named = os.fsdecode(stream.read(4096).removeprefix(b"gitdir:").replace(b"\0", b"").strip())
    common, found, _ = os.path.realpath(os.path.join(root, named)).rpartition("/worktrees/")
    return common.removesuffix("/.git") if found else None


class Repository:
    """`objects` are further folders of objects to read, outside the repository."""

    def __init__(self, root: str, objects: Sequence[str] = ()) -> None:
        self.root = root
        self._places: dict[str, str] = {}
        if objects:
            self._places["GIT_ALTERNATE_OBJECT_DIRECTORIES"] = ":".join(map(_quoted, objects))
        # The first query is made with no filter emptied, and runs none.
        self._filter_keys: list[str] = []
        self._filter_keys = self.names(*quick_git.FILTER_QUERY, ok=(0, 1))
        self._filters = {_driver_of(key) for key in self._filter_keys}

    def run(
        self,
        *arguments: str,
        ok: Sequence[int] = (0,),
        stdin: bytes = b"",
        limit: int = process.OUTPUT_LIMIT,
    ) -> process.Finished:
        program = process.on_path("git")
        if not program:
            raise AdvisorError("exhibit_refused", "git is not on PATH.", "Install git.")
        # An explicit work tree overrides `core.worktree`, which could point anywhere.
        done = process.run(
            [program, f"--work-tree={self.root}", *arguments],
            cwd=self.root,
            env={**quick_git.environment(self._filter_keys), **self._places},
            stdin=stdin,
            limit=limit,
            watch=process.within(120, "git"),
        )
        if done.status not in ok and not done.overflowed:
            raise AdvisorError(
                "exhibit_refused",
                f"git failed in {self.root}: {done.stderr.strip()}",
                "Check that git works there. In a partial clone, fetch the objects first.",
            )
        return done

    def line(self, *arguments: str) -> str:
        """What a query prints that must have an answer."""
        return os.fsdecode(bytes(self.run(*arguments).stdout)).removesuffix("\n")

    def answer(self, *arguments: str) -> str:
        """What a query prints, or nothing if git has no answer to it."""
        done = self.run(*arguments, ok=(0, 1, 128))
        return "" if done.status else os.fsdecode(bytes(done.stdout)).strip()

    def names(
        self, *arguments: str, ok: Sequence[int] = (0,), about: Iterable[str] = ()
    ) -> list[str]:
        """Run a command that prints NUL-terminated names, and may read some too."""
        stdin = os.fsencode("".join(f"./{name}\0" for name in about))
        done = self.run(*arguments, ok=ok, stdin=stdin)
        if done.overflowed:
            raise AdvisorError("input_too_large", "git listed too many files.", "Name less.")
        return os.fsdecode(bytes(done.stdout)).split("\0")[:-1]

    def empty_tree(self) -> str:
        return self.line("hash-object", "-t", "tree", "--stdin")

    def commits(self, revisions: str) -> tuple[str, ...]:
        """Newest first."""
        return tuple(self.answer("rev-list", revisions, "--").split())

    def sizes(self, names: Iterable[str]) -> dict[str, int]:
        """Of those objects that are files. A name is an id, or REVISION:PATH."""
        asked = [name for name in names if "\n" not in name and not name.endswith("\r")]
        if not asked:
            return {}
        rows = bytes(self.run("cat-file", "--batch-check", stdin=_lines(asked)).stdout)
        sizes = {}
        for name, row in zip(asked, rows.split(b"\n"), strict=False):
            *_, kind, size = row.split(b" ")
            if kind == b"blob" and size.isdigit():
                sizes[name] = int(size)
        return sizes

    def blobs(self, names: Iterable[str], limit: int) -> Iterator[Blob]:
        """Those objects that are files, with the content of each that is within `limit` bytes."""
        batch: dict[str, int] = {}
        batch_bytes = 0
        for name, size in self.sizes(names).items():
            if size > limit:
                yield Blob(name, size, None)
                continue
            batch[name] = size
            batch_bytes += size
            if batch_bytes > _BATCH_BYTES:
                yield from self._read_blobs(batch)
                batch, batch_bytes = {}, 0
        if batch:
            yield from self._read_blobs(batch)

    def start_of(self, name: str, length: int) -> bytes:
        return bytes(self.run("cat-file", "blob", name, limit=length).stdout[:length])

    def ignored(self, names: Collection[str]) -> set[str]:
        """Those that an ignore rule matches, whether or not they are tracked."""
        command = ("check-ignore", "--no-index", "-z", "--stdin")
        found = self.names(*command, ok=(0, 1), about=names) if names else []
        return {name.removeprefix("./") for name in found}

    def attribute(self, attribute: str, names: Collection[str]) -> dict[str, str]:
        """Its value for each name: `set`, `unset`, `unspecified` or what was assigned."""
        found = self.names("check-attr", "-z", "--stdin", attribute, about=names) if names else []
        paths = [path.removeprefix("./") for path in found[::3]]
        return dict(zip(paths, found[2::3], strict=True))

    def filtered(self, names: Collection[str]) -> dict[str, str]:
        """The configured filter of each name that has one."""
        assigned = self.attribute("filter", names) if self._filters else {}
        return {name: driver for name, driver in assigned.items() if driver in self._filters}

    @property
    def has_filters(self) -> bool:
        return bool(self._filters)

    def is_clean(self) -> bool:
        status = ("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty")
        return not self.run(*status, "--no-renames", limit=1).stdout

    def with_files_from(self, folder: str) -> "Repository":
        """This repository's settings, with only that folder's ignore and attribute files."""
        other = copy.copy(self)
        other.root = folder
        # With the real index, git would take from it the attribute files that the folder lacks.
        other._places = {
            "GIT_DIR": os.path.join(self.root, ".git"),
            "GIT_INDEX_FILE": os.path.join(folder, ".git", "no-index"),
        }
        return other

    def _read_blobs(self, sizes: Mapping[str, int]) -> Iterator[Blob]:
        # Each is a line of header, the content, and a line feed.
        limit = sum(size + 100 for size in sizes.values())
        output = self.run("cat-file", "--batch", stdin=_lines(sizes), limit=limit).stdout
        end = -1
        for name, size in sizes.items():
            start = output.find(b"\n", end + 1) + 1
            end = start + size
            yield Blob(name, size, bytes(output[start:end]))


def _driver_of(filter_key: str) -> str:
    """The `lfs` of `filter.lfs.clean`."""
    return filter_key.removeprefix("filter.").rpartition(".")[0]


def _quoted(folder: str) -> str:
    """A colon in its name would otherwise separate two folders."""
    return '"' + folder.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))
