"""The files as they are in the revision under review, under every rule that binds an exhibit."""

import copy
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from advisor.exhibits import exhibit, file_types, files, filters, listing, noise, reading
from advisor.exhibits.decoding import Text
from advisor.exhibits.files import Omitted
from advisor.exhibits.privacy import KeptBack, Privacy
from advisor.exhibits.scopes import INDEX
from advisor.exhibits.workspace import Workspace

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

    def __init__(
        self,
        workspace: Workspace,
        tip: str | None = None,
        *,
        base: str | None = None,
        objects: Sequence[str] = (),
        kept_back: KeptBack | None = None,
    ) -> None:
        self.workspace = workspace
        self.tip = tip
        self.privacy = Privacy(workspace, base, objects, kept_back)
        self.repository = self.privacy.repository(str(workspace.root)) if workspace.in_git else None
        self.base = noise.Base(self.repository, base or "HEAD")
        self._is_snapshot = bool(objects)

    def at(self, tip: str | None) -> "Revision":
        """Another revision, under the same rules."""
        other = copy.copy(self)
        other.tip = tip
        return other

    def read(self, path: str, limit: int = files.FILE_LIMIT) -> str:
        """A file that was asked for by name. Raises Omitted, with the reason."""
        name = self.real_name(path)
        outcome = self.texts(self.privacy.reasons_if_named([name]), limit)[name]
        if isinstance(outcome, Omitted):
            raise outcome
        return outcome.content

    def real_name(self, path: str) -> str:
        """Links are followed in the files as they are, and so in libraries, as pnpm's need."""
        name = os.path.relpath(self.workspace.root / path, self.workspace.root)
        if name.split("/")[0] == "..":
            raise Omitted(exhibit.OUTSIDE)
        if self.tip is None or file_types.library_folder(name):
            return self.follow(self.workspace.root / name)
        return name

    def read_many(self, paths: Iterable[str], limit: int = files.FILE_LIMIT) -> dict[str, str]:
        """Those of the files that may be sent, and are text of at most `limit` bytes each."""
        outcomes = self.texts(self.privacy.reasons_if_named(paths), limit)
        return {name: text.content for name, text in outcomes.items() if isinstance(text, Text)}

    def follow(self, path: Path) -> str:
        """The name of what a path leads to. Both that and a link's own name must pass."""
        name = self.workspace.resolve(path)
        if name is None:
            raise Omitted(exhibit.OUTSIDE)
        is_folder = os.path.isdir(path)
        spellings = [f"{name}/" if is_folder else name]
        if os.path.islink(path) and (parent := self.workspace.resolve(path.parent)):
            spellings.append(os.path.join(parent, path.name))
        for spelling in spellings:
            if reason := self.workspace.objection(spelling):
                raise Omitted(reason)
        if is_folder and self.is_installed_folder(name):
            return name
        reason = self.privacy.reasons_if_named([name])[name]
        # These two are dealt with when the file is read.
        if reason and reason not in (exhibit.FILTERED, exhibit.EXCLUDED):
            raise Omitted(reason)
        return name

    def files_below(self, folder: str = ".") -> listing.Entries:
        """Each file, with the reason to leave it out if there is one."""
        if self.tip is None or not self.repository or self.is_installed_folder(folder):
            entries = listing.below(self.workspace, self.privacy, self._followed(folder))
        else:
            stored = ["ls-tree", "-r", "--name-only", "-z", self.tip]
            command = ["ls-files", "-z"] if self.tip == INDEX else stored
            names = self.repository.names("--literal-pathspecs", *command, "--", folder)
            entries = list(self.privacy.reasons(names).items())
        # What is behind a filter is judged when it is read.
        return [(name, None if why == exhibit.FILTERED else why) for name, why in entries]

    def names(self) -> list[str]:
        """Every path that git has here, whether or not it may be sent. Empty outside git."""
        if not self.repository:
            return []
        if self.tip is None:
            return self.repository.names("ls-files", "-z", "-co", "--exclude-standard")
        if self.tip == INDEX:
            return self.repository.names("ls-files", "-z")
        # Before the first commit, HEAD is no revision and has no files.
        return self.repository.names("ls-tree", "-r", "-z", "--name-only", self.tip, ok=(0, 128))

    def files_holding(self, literals: Sequence[str]) -> list[str]:
        """The files that may be sent and hold any of these."""
        if self.repository:
            patterns = [argument for literal in literals for argument in ("-e", literal)]
            found = self.repository.names(*_GREP, "-lF", *patterns, self._where, "--", ok=(0, 1))
            return self.permitted(name.removeprefix(f"{self.tip}:") for name in found)
        return [
            name
            for name, reason in self.files_below()
            if not reason and _holds_any(self.read_many([name]).get(name, ""), literals)
        ]

    def grep(
        self, options: Sequence[str], pathspecs: Sequence[str] = (), limit: int = 8 << 20
    ) -> list[Occurrence]:
        """`git grep OPTIONS` in files that may be sent, up to `limit` bytes. Empty outside git."""
        if not self.repository:
            return []
        command = (*_GREP, "-nI", *options, self._where, "--", *pathspecs)
        output = self.repository.run(*command, ok=(0, 1), limit=limit).stdout
        found = []
        for row in os.fsdecode(bytes(output)).split("\n")[:-1]:
            if row.count("\0") == 2:
                name, number, text = row.split("\0")
                found.append(Occurrence(name.removeprefix(f"{self.tip}:"), int(number), text))
        # Git's lines of a notebook are those of its JSON, outputs included.
        names = {one.path for one in found if not file_types.is_notebook(one.path)}
        permitted = set(self.permitted(names))
        return [one for one in found if one.path in permitted]

    def permitted(self, paths: Iterable[str]) -> list[str]:
        allowed = (None,) if self._is_unfiltered else (None, exhibit.FILTERED)
        return [name for name, reason in self.privacy.reasons(paths).items() if reason in allowed]

    def noise(self, paths: Iterable[str]) -> set[str]:
        """Those that a reviewer would not read, going by their names and the base's attributes."""
        return self.base.noise_by_name(set(paths))

    def is_installed_folder(self, folder: str) -> bool:
        return self._is_installed(f"{folder}/file")

    def texts(self, reasons: Mapping[str, str | None], limit: int) -> dict[str, Text | Omitted]:
        """Read these files, but for those that come with a reason not to."""
        filtered = [name for name, reason in reasons.items() if reason == exhibit.FILTERED]
        in_git = list(self._stored(filtered))
        outcomes: dict[str, Text | Omitted] = {}
        for name, reason in reasons.items():
            if reason:
                outcomes[name] = Omitted(reason)
            elif self.tip is None or self._is_installed(name):
                outcomes[name] = reading.from_file(self.workspace, name, limit)
            else:
                outcomes[name] = Omitted(exhibit.MISSING)
                in_git.append(name)
        if self.repository:
            paths_by_object = {f"{self._prefix}{name}": name for name in in_git}
            outcomes.update(reading.from_objects(self.repository, paths_by_object, limit))
        return outcomes

    @property
    def _is_unfiltered(self) -> bool:
        """A snapshot of the files is made with the filters off, like a look at the files."""
        return self.tip is None or self._is_snapshot

    @property
    def _where(self) -> str:
        if self.tip is None:
            return "--untracked"
        return "--cached" if self.tip == INDEX else self.tip

    @property
    def _prefix(self) -> str:
        return ":0:" if self.tip in (None, INDEX) else f"{self.tip}:"

    def _followed(self, folder: str) -> str:
        name = self.workspace.resolve(self.workspace.root / folder)
        if name is None:
            raise Omitted(exhibit.OUTSIDE)
        return name

    def _is_installed(self, name: str) -> bool:
        """An ignored library is in no commit, so it is read from the files."""
        if not file_types.library_folder(name):
            return False
        is_ignored = self.privacy.reasons([name])[name] == exhibit.IGNORED
        return is_ignored and not self.privacy.reasons_if_named([name])[name]

    def _stored(self, filtered: list[str]) -> Iterable[str]:
        """The filtered files of which git holds this revision, as the filter left it."""
        if not self._is_unfiltered:
            return filtered
        if self.tip is None and self.repository:
            return filters.as_staged(self.repository, filtered)
        return ()


def _holds_any(content: str, literals: Sequence[str]) -> bool:
    return any(literal in content for literal in literals)
