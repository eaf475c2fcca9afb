"""Run git so that none of a repository's helpers runs and no setting reshapes the output.

The Stop hook imports this after every turn, so it stays light.
"""

import os
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from advisor.core.errors import AdvisorError
from advisor.system import process

_KEPT = ("GIT_CONFIG_GLOBAL", "GIT_CONFIG_SYSTEM", "GIT_CONFIG_NOSYSTEM", "GIT_INDEX_FILE")
_ENCRYPTING = ("crypt", "sops", "strongbox", "secret", "vault", "gpg")
_SETTINGS = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.attributesFile": os.devnull,
    "core.quotePath": "true",
    "core.bigFileThreshold": "512m",
    "core.safecrlf": "false",
    "diff.suppressBlankEmpty": "false",
    "submodule.recurse": "false",
}


class Blob(NamedTuple):
    """`content` is None if it was too large to read."""

    size: int
    content: bytes | None


def work_tree(folder: str) -> str | None:
    """The nearest folder at or above this one that holds `.git`."""
    while not os.path.exists(os.path.join(folder, ".git")):
        folder, name = os.path.split(folder)
        if not name:
            return None
    return folder


def main_work_tree(root: str) -> str | None:
    """The work tree that this one was added from, if it was."""
    if not os.path.isfile(pointer := os.path.join(root, ".git")):
        return None
    with open(pointer, "rb") as stream:
        named = os.fsdecode(stream.read(4096).removeprefix(b"gitdir:").replace(b"\0", b"").strip())
    common, found, _ = os.path.realpath(os.path.join(root, named)).rpartition("/worktrees/")
    return common.removesuffix("/.git") if found else None


class Repository:
    def __init__(self, root: str) -> None:
        self.root = root
        self._settings = dict(_SETTINGS)
        # No flag turns clean filters off; each driver has to be emptied by name.
        keys = self.names("config", "-z", "--name-only", "--get-regexp", r"^filter\.", ok=(0, 1))
        self._drivers = {key.rpartition(".")[0] for key in keys}
        for driver in self._drivers:
            self._settings |= {f"{driver}.{key}": "" for key in ("clean", "process", "required")}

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
            env=self._environment(),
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

    def names(
        self, *arguments: str, ok: Sequence[int] = (0,), about: Iterable[str] = ()
    ) -> list[str]:
        """Run a command that prints NUL-terminated names, and may read some too."""
        done = self.run(*arguments, ok=ok, stdin=os.fsencode("".join(f"./{n}\0" for n in about)))
        if done.overflowed:
            raise AdvisorError("input_too_large", "git listed too many files.", "Name less.")
        return os.fsdecode(bytes(done.stdout)).split("\0")[:-1]

    def blobs(self, names: Iterable[str], limit: int) -> dict[str, Blob]:
        """Those of these objects that are files. Only what is within `limit` bytes is read."""
        asked = [name for name in names if "\n" not in name and not name.endswith("\r")]
        if not asked:
            return {}
        listed = bytes(self.run("cat-file", "--batch-check", stdin=_lines(asked)).stdout)
        sizes: dict[str, int] = {}
        for name, row in zip(asked, listed.split(b"\n"), strict=False):
            *_, kind, size = row.split(b" ")
            if kind == b"blob" and size.isdigit():
                sizes[name] = int(size)
        found = {name: Blob(size, None) for name, size in sizes.items()}
        wanted = [name for name, size in sizes.items() if size <= limit]
        output = self.run("cat-file", "--batch", stdin=_lines(wanted)).stdout if wanted else b""
        position = 0
        for name in wanted:
            # Each is a line of header, the content, and a line feed.
            start = output.find(b"\n", position) + 1
            position = start + sizes[name] + 1
            if not start or position > len(output):
                break
            found[name] = Blob(sizes[name], bytes(output[start : position - 1]))
        return found

    def ignored(self, names: Collection[str]) -> list[str]:
        """A tracked file is not ignored, but a look at the index is slow, so it comes second."""
        for flags in (["--no-index"], []):
            if names:
                found = self.names("check-ignore", *flags, "-z", "--stdin", ok=(0, 1), about=names)
                names = [name[2:] for name in found]
        return list(names)

    def encrypted(self, names: Collection[str]) -> list[str]:
        """With their filter off, these would be read as the plain text that git never stores."""
        drivers = {d for d in self._drivers if any(word in d.lower() for word in _ENCRYPTING)}
        found = self.names("check-attr", "-z", "--stdin", "filter", about=names) if drivers else []
        pairs = zip(found[::3], found[2::3], strict=True)
        return [name[2:] for name, driver in pairs if f"filter.{driver}" in drivers]

    def is_clean(self) -> bool:
        status = ("status", "--porcelain", "--untracked-files=normal", "--ignore-submodules=dirty")
        return not self.run(*status, "--no-renames", limit=1).stdout

    def _environment(self) -> dict[str, str]:
        env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or k in _KEPT}
        env |= {
            "LC_ALL": "C",
            "GIT_OPTIONAL_LOCKS": "0",
            "GIT_NO_REPLACE_OBJECTS": "1",
            # A partial clone would fetch missing objects through its configured transport.
            "GIT_NO_LAZY_FETCH": "1",
            "GIT_ALLOW_PROTOCOL": "none",
            "GIT_CONFIG_COUNT": str(len(self._settings)),
        }
        for number, (key, value) in enumerate(self._settings.items()):
            env |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
        return env


def _lines(names: Iterable[str]) -> bytes:
    return os.fsencode("".join(f"{name}\n" for name in names))
