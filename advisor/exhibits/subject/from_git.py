"""A subject that is a change in the repository."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from advisor.exhibits import exhibit, file_types, files, filters, noise
from advisor.exhibits.diffs import to_exhibit
from advisor.exhibits.diffs.change import LINK_MODE, SUBMODULE_MODE, Change
from advisor.exhibits.diffs.comparison import Comparison, Entry
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.noise import Sample
from advisor.exhibits.revision import Revision
from advisor.exhibits.scopes import INDEX, Scope
from advisor.exhibits.subject import status, whole_files
from advisor.exhibits.subject.triage import Candidate
from advisor.system import git

_UNDONE = "staged, but undone in the file; a commit would hold it"


class GitChange:
    def __init__(self, revision: Revision, repository: git.Repository, scope: Scope) -> None:
        self._revision = revision
        self._repository = repository
        self._scope = scope
        self._to_tip = Comparison(revision.workspace, repository, scope.base, scope.tip)
        self._to_index = replace(self._to_tip, tip=INDEX)
        # Where each tracked candidate's text comes from.
        self._at_tip: dict[Candidate, Entry] = {}
        self._in_index: dict[Candidate, Entry] = {}
        self._maybe_undone: dict[Candidate, Entry] = {}

    def candidates(self) -> list[Candidate]:
        if self._scope.tip is not None:
            self._at_tip = self._judged(self._to_tip.entries())
            return [*self._at_tip, *self._kept_out_of_snapshot()]
        tree = status.read(self._revision.workspace, self._repository)
        self._read_working_tree(tree)
        return [*self._maybe_undone, *self._in_index, *self._at_tip, *self._beyond_the_index(tree)]

    def load(self, batch: Sequence[Candidate], limit: int) -> Iterator[Exhibit]:
        def among(entries: dict[Candidate, Entry]) -> list[Entry]:
            return [entries[one] for one in batch if one in entries]

        changes = chain(
            self._to_tip.changes(among(self._at_tip)),
            self._to_index.changes(among(self._in_index)),
            self._undone(among(self._maybe_undone)),
        )
        yield from (to_exhibit(change, limit) for change in changes)
        for one in batch:
            if not one.tracked:
                yield whole_files.load(self._revision, one, limit, mark="+")

    def _read_working_tree(self, tree: status.Status) -> None:
        in_index = self._to_index.entries()
        differing = tree.edited | {name for entry in in_index for name in entry.names}
        in_files = [entry for entry in self._to_tip.entries() if entry.names & differing]
        reasons = self._revision.privacy.reasons(differing)
        filtered = {name for name, reason in reasons.items() if reason == exhibit.FILTERED}
        # Of a file behind a filter, the index holds what may be sent.
        settled = filters.as_staged(self._repository, filtered) | (filtered - tree.edited)
        unsettled = [entry for entry in in_files if entry.path not in settled]
        self._at_tip = self._judged([e for e in unsettled if not self._only_ran(e, filtered)])
        self._in_index = self._judged([entry for entry in in_index if entry.path in filtered])
        restaged = (tree.staged & tree.edited) - filtered
        self._maybe_undone = self._judged(
            [entry for entry in in_index if entry.path in restaged and not entry.unmerged]
        )

    def _only_ran(self, entry: Entry, filtered: set[str]) -> bool:
        """Whether a filtered notebook differs from the staged one in nothing but its outputs."""
        if entry.path not in filtered or not file_types.is_notebook(entry.path) or entry.deleted:
            return False
        staged = replace(entry, old_path=entry.path, old_blob=f":0:{entry.path}", new_blob=None)
        change = next(self._to_tip.changes([staged]))
        return not change.hunks and change.unread not in exhibit.GAPS

    def _judged(self, entries: list[Entry]) -> dict[Candidate, Entry]:
        reasons = self._revision.privacy.reasons(name for one in entries for name in one.names)
        blobs = {entry: _blob_to_sample(entry, reasons[entry.path]) for entry in entries}
        paths = {blob: entry.path for entry, blob in blobs.items() if blob}
        samples = noise.samples(self._repository, paths)
        judged = {}
        for entry, blob in blobs.items():
            own, inherited = reasons[entry.path], reasons[entry.old_path or entry.path]
            withheld = self._withheld(entry, own) or self._withheld(entry, inherited)
            if inherited and withheld == inherited and not own:
                self._revision.privacy.withhold(entry.path, inherited)
            try:
                sample = self._sample(entry, samples.get(blob or ""), withheld)
            except files.Omitted as omitted:
                sample, withheld = Sample(0), withheld or omitted.reason
            candidate = Candidate(
                path=entry.path,
                old_path=entry.old_path,
                sample=sample,
                old_object=entry.old_blob,
                withheld=exhibit.DENIED if exhibit.DENIED in (own, inherited) else withheld,
                tracked=True,
                deleted=entry.deleted,
            )
            judged[candidate] = entry
        return judged

    def _withheld(self, entry: Entry, reason: str | None) -> str | None:
        if reason and (reason != exhibit.FILTERED or not self._passed_the_filter(entry)):
            return reason
        if entry.unmerged:
            return exhibit.UNMERGED
        return exhibit.SUBMODULE if entry.mode == SUBMODULE_MODE else None

    def _passed_the_filter(self, entry: Entry) -> bool:
        """What the repository itself holds has. A file, or a snapshot of one, has not."""
        if not entry.new_blob and not entry.deleted:
            return False
        if not self._scope.objects:
            return True
        blobs = {blob for blob in (entry.old_blob, entry.new_blob) if blob}
        return git.Repository(self._repository.root).sizes(blobs).keys() == blobs

    def _sample(self, entry: Entry, stored: Sample | None, withheld: str | None) -> Sample:
        if stored:
            return stored
        if entry.mode == LINK_MODE or withheld not in (None, exhibit.PRIVATE):
            return Sample(0)
        if entry.new_blob or entry.deleted:
            raise files.Omitted(exhibit.UNREADABLE)
        return whole_files.sample(self._revision, entry.path)

    def _undone(self, entries: list[Entry]) -> Iterator[Change]:
        """The staged hunks of which the files show nothing."""
        in_files = [replace(entry, new_blob=None) for entry in entries]
        touched: dict[str, set[int]] = {}
        for change in self._to_tip.changes(in_files):
            touched[change.path] = {place for hunk in change.hunks for place in hunk.old_places()}
        for change in self._to_index.changes(entries):
            places = touched.get(change.path, set())
            hunks = tuple(hunk for hunk in change.hunks if not hunk.old_places() & places)
            if hunks:
                yield replace(change, hunks=hunks).noted(_UNDONE)

    def _beyond_the_index(self, tree: status.Status) -> Iterator[Candidate]:
        for name, reason in self._revision.privacy.reasons(tree.untracked).items():
            if self._is_recent(name):
                yield whole_files.candidate(self._revision, name, reason)
        for name in tree.nested:
            reason = self._revision.workspace.objection(name) or exhibit.NESTED_WORK
            yield whole_files.candidate(self._revision, name, reason)

    def _kept_out_of_snapshot(self) -> Iterator[Candidate]:
        for name, reason in self._scope.withheld.items():
            yield whole_files.candidate(self._revision, name, reason)

    def _is_recent(self, name: str) -> bool:
        since = self._scope.untracked_since
        try:
            return since is None or os.lstat(self._revision.workspace.root / name).st_mtime >= since
        except OSError:
            return False


def _blob_to_sample(entry: Entry, reason: str | None) -> str | None:
    """A withheld file that git has not stored is judged by what it was."""
    if entry.mode == SUBMODULE_MODE:
        return None
    is_unread = reason not in (None, exhibit.PRIVATE)
    return entry.new_blob or (entry.old_blob if entry.deleted or is_unread else None)
