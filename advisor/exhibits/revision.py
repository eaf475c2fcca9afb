"""The files as they are in the revision under review, under every rule that binds an exhibit."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from advisor.exhibits import exhibit, files, listing
from advisor.exhibits.files import Omitted
from advisor.exhibits.scopes import INDEX
from advisor.exhibits.workspace import Workspace
from advisor.system import git

_GREP = ("grep", "-z", "--no-textconv", "--no-color", "--no-column", "--no-full-name")


@dataclass(frozen=True)
class Occurrence:
    """A line that matched. Its text is not yet masked."""

    path: str
    line: int
    text: str


class Revision:
    """`tip` is a commit or a tree, the index, or None for the files as they are.

    Paths are relative to the workspace's root. Text comes back whole, and not yet masked.
    """

    def __init__(self, workspace: Workspace, tip: str | None) -> None:
        self.workspace = workspace
        self.tip = tip
        self._repository = git.Repository(str(workspace.root)) if workspace.in_git else None

    def read(self, path: str, limit: int = files.FILE_LIMIT) -> str:
        """Raises Omitted, with the reason."""
        name = os.path.relpath(self.workspace.root / path, self.workspace.root)
        if name.split("/")[0] == "..":
            raise Omitted(exhibit.OUTSIDE)
        outcome = self._read([name], limit)[name]
        if isinstance(outcome, Omitted):
            raise outcome
        return outcome

    def read_many(self, paths: Iterable[str], limit: int = files.FILE_LIMIT) -> dict[str, str]:
        """Those of the files that may be sent, and are text of at most `limit` bytes each."""
        outcomes = self._read(list(dict.fromkeys(paths)), limit)
        return {name: text for name, text in outcomes.items() if isinstance(text, str)}

    def files_below(self, folder: str = ".") -> listing.Entries:
        """Each file, with the reason to leave it out if there is one."""
        if self.tip is None or not self._repository:
            return listing.below(self.workspace, folder)
        if self.tip == INDEX:
            command = ["ls-files", "-z"]
        else:
            command = ["ls-tree", "-r", "-z", "--name-only", self.tip]
        names = self._repository.names("--literal-pathspecs", *command, "--", folder)
        return listing.judged(self.workspace, names)

    def names(self) -> list[str]:
        """Every path that git has here, whether or not it may be sent. Empty outside git."""
        if not self._repository:
            return []
        if self.tip is None:
            return self._repository.names("ls-files", "-zco", "--exclude-standard")
        if self.tip == INDEX:
            return self._repository.names("ls-files", "-z")
        return self._repository.names("ls-tree", "-r", "-z", "--name-only", self.tip)

    def files_holding(self, literals: Sequence[str]) -> list[str]:
        """The files that may be sent and hold any of these."""
        if not self._repository:
            texts = self.read_many(name for name, _ in self.files_below())
            return [name for name, text in texts.items() if any(one in text for one in literals)]
        patterns = [argument for literal in literals for argument in ("-e", literal)]
        found = self._repository.names(*_GREP, "-lF", *patterns, self._where, "--", ok=(0, 1))
        return self.permitted(name.removeprefix(f"{self.tip}:") for name in found)

    def grep(
        self, options: Sequence[str], pathspecs: Sequence[str] = (), limit: int = 8 << 20
    ) -> list[Occurrence]:
        """`git grep OPTIONS` in files that may be sent, up to `limit` bytes. Empty outside git."""
        if not self._repository:
            return []
        command = (*_GREP, "-nI", *options, self._where, "--", *pathspecs)
        output = self._repository.run(*command, ok=(0, 1), limit=limit).stdout
        found = []
        for row in os.fsdecode(bytes(output)).split("\n")[:-1]:
            if row.count("\0") == 2:
                name, number, text = row.split("\0")
                found.append(Occurrence(name.removeprefix(f"{self.tip}:"), int(number), text))
        permitted = set(self.permitted(one.path for one in found))
        return [one for one in found if one.path in permitted]

    def permitted(self, paths: Iterable[str]) -> list[str]:
        judged = listing.judged(self.workspace, list(dict.fromkeys(paths)))
        return [name for name, reason in judged if not reason]

    def noise(self, paths: Iterable[str]) -> set[str]:
        """Those that a reviewer would not read, going by their names."""
        return {path for path in paths if path.endswith((".lock", ".min.js", ".map"))}

    @property
    def _where(self) -> str:
        if self.tip is None:
            return "--untracked"
        return "--cached" if self.tip == INDEX else self.tip

    def _read(self, names: list[str], limit: int) -> dict[str, str | Omitted]:
        reasons = dict(listing.judged(self.workspace, names))
        blobs = self._blobs([name for name in names if not reasons[name]], limit)
        outcomes: dict[str, str | Omitted] = {}
        for name in names:
            try:
                if reasons[name] or self.tip is None:
                    outcomes[name] = files.load(self.workspace, name, reasons[name], limit)
                else:
                    outcomes[name] = _text_of(blobs.get(name))
            except Omitted as omitted:
                outcomes[name] = omitted
        return outcomes

    def _blobs(self, names: list[str], limit: int) -> dict[str, git.Blob]:
        if self.tip is None or not self._repository:
            return {}
        prefix = ":0:" if self.tip == INDEX else f"{self.tip}:"
        blobs = self._repository.blobs([prefix + name for name in names], limit)
        return {name.removeprefix(prefix): blob for name, blob in blobs.items()}


def _text_of(blob: git.Blob | None) -> str:
    if blob is None:
        raise Omitted(exhibit.MISSING)
    if blob.content is None:
        raise Omitted(exhibit.TOO_LARGE)
    return files.as_text(blob.content)
