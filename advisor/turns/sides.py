"""One repository's files at a turn's start and at its end, as far as they may be read."""

from dataclasses import replace
from functools import cached_property
from pathlib import Path

from advisor.exhibits import exhibit
from advisor.exhibits.files import Omitted
from advisor.exhibits.privacy import Privacy
from advisor.exhibits.workspace import Workspace
from advisor.system import git
from advisor.turns import copies, state, versions
from advisor.turns.history import History
from advisor.turns.notes import Note, Notes
from advisor.turns.scratch import LARGEST_FILE, Scratch
from advisor.turns.state import Checkout
from advisor.turns.versions import Version

_BYTES_OF_ALL_FILES = 64 << 20


class Sides:
    """Paths are relative to the checkout at `prefix`. What cannot be had raises Omitted."""

    def __init__(
        self,
        *,
        workspace: Workspace,
        prefix: str,
        notes: Notes,
        note: Note,
        end: Checkout,
        scratch: Scratch,
    ) -> None:
        self._workspace = workspace
        self._prefix = prefix
        self._notes = notes
        self._scratch = scratch
        self._folder: Path = workspace.root / prefix
        self.repository = git.Repository(str(self._folder))
        # A submodule that the turn checked out had no dirt before.
        self.start = note.start.get(prefix) or end.without_dirt()
        self.end = end
        self.history = History(self.repository, self.start, end, note.started)
        self.start_files = self.history.files(self.start.head)
        same_commit = end.head == self.start.head
        self.end_files = self.start_files if same_commit else self.history.files(end.head)
        self._room = _BYTES_OF_ALL_FILES

    def is_untouched(self, path: str) -> bool:
        stamp = self.start.dirty.get(path)
        if stamp is None:
            return False
        return stamp in (state.NESTED, state.stamp(str(self._folder / path)))

    def at_start(self, path: str) -> Version | None:
        committed = self.start_files.get(path)
        if path not in self.start.dirty:
            return committed
        if self.start.dirty[path] == state.NESTED:
            return None
        return self._as_git_has_it(path, self.copy(path), committed)

    def copy(self, path: str) -> Version | None:
        return copies.read(self._notes, self.start.dirty[path])

    def now(self, path: str) -> Version | None:
        committed = self.end_files.get(path)
        stamp = self.end.dirty.get(path)
        if stamp is None:
            if committed is None and path in self.start.dirty and (self._folder / path).is_file():
                # It was untracked, and the turn has not deleted it but told git to ignore it.
                raise Omitted(exhibit.IGNORED)
            return committed
        if stamp == state.NESTED:
            raise Omitted(exhibit.NESTED_WORK)
        if stamp == state.ABSENT:
            return None
        if reason := self._reasons[path]:
            raise Omitted(reason)
        if committed is None:
            self._refuse_if_it_was_withheld(path, stamp)
        limit = min(LARGEST_FILE, self._room)
        version = versions.on_disk(self._workspace, self._prefix + path, limit)
        self._room -= len(version.content) if version else 0
        return self._as_git_has_it(path, version, committed)

    def _refuse_if_it_was_withheld(self, path: str, stamp: str) -> None:
        """Neither a new name nor an edit of .gitignore lets out a file that was kept back."""
        parts = path.split("/")
        folders = ["/".join(parts[:depth]) + "/" for depth in range(1, len(parts))]
        if not self._ignored_at_start.isdisjoint([path, *folders]):
            raise Omitted(exhibit.IGNORED)
        if old_stamp := self._stamps_by_identity.get(state.identity(stamp)):
            copies.read(self._notes, old_stamp)  # Raises if no copy was allowed.

    def _as_git_has_it(
        self, path: str, version: Version | None, committed: Version | None
    ) -> Version | None:
        """With the line endings and the mode that it would have in a commit."""
        if version is None or not isinstance(version.content, bytes):
            return version
        content = version.content
        if b"\r\n" in content and self._drops_carriage_returns(path, committed):
            version = replace(version, content=content.replace(b"\r\n", b"\n"))
        if committed and not self._trusts_modes:
            version = replace(version, mode=committed.mode)
        return version

    def _drops_carriage_returns(self, path: str, committed: Version | None) -> bool:
        hashing = ("hash-object", "--stdin", f"--path={path}")
        with_return = self.repository.run(*hashing, stdin=b"a\r\n").stdout
        without = self.repository.run(*hashing, stdin=b"a\n").stdout
        return with_return == without and b"\r\n" not in self._scratch.content(committed)

    @cached_property
    def _trusts_modes(self) -> bool:
        setting = self.repository.run("config", "--type=bool", "core.fileMode", ok=(0, 1))
        return setting.stdout.strip() != b"false"

    @cached_property
    def _reasons(self) -> dict[str, str | None]:
        names = [self._prefix + path for path in self.end.dirty if not self.is_untouched(path)]
        reasons = Privacy(self._workspace, base=self.start.head).reasons(names)
        return {name.removeprefix(self._prefix): reason for name, reason in reasons.items()}

    @cached_property
    def _ignored_at_start(self) -> set[str]:
        return set(self.start.ignored)

    @cached_property
    def _stamps_by_identity(self) -> dict[str, str]:
        return {state.identity(stamp): stamp for stamp in self.start.dirty.values()}
