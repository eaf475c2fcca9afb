"""A subject that is a patch which the caller supplies."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from advisor.exhibits import decoding, diffs, exhibit, file_types, files, noise
from advisor.exhibits.diffs import patch
from advisor.exhibits.diffs.change import SUBMODULE_MODE, Change, between_notebooks
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.noise import Sample
from advisor.exhibits.revision import Revision
from advisor.exhibits.subject.triage import Candidate

_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_COLOURED_HEADER = re.compile(r"^(?:\x1b\[[0-9;]*m)+(?:@@|diff|commit) ", re.MULTILINE)
_MAIL = re.compile(
    r"^Subject: (?:\[[^\]\n]*\] )?(?P<subject>.*(?:\n[ \t].*)*)\n(?:[\w-]+: .*\n)*"
    r"(?P<body>(?:(?!---|diff |Index: |@@ |Subject: ).*\n)*)",
    re.MULTILINE,
)
_LOG = re.compile(
    r"^commit [0-9a-f]{7,}.*\n(?:\w+: .*\n)+\n(?P<body>(?:(?:    .*)?\n)+)", re.MULTILINE
)


def readable(data: bytes) -> str:
    """Without colours. PowerShell saves what is redirected as UTF-16."""
    if data.startswith(decoding.UTF16_MARKS):
        text = data.decode("utf-16", errors="replace")
    else:
        text = diffs.decode(data).removeprefix("\ufeff")
    if "\n" not in text:
        text = text.replace("\r", "\n")
    return _COLOUR.sub("", text) if _COLOURED_HEADER.search(text) else text


class SuppliedPatch:
    def __init__(self, revision: Revision, data: bytes) -> None:
        self._revision = revision
        self._text = readable(data)
        self.changes = [self._placed(change) for change in patch.changes(self._text)]
        self._by_candidate: dict[Candidate, Change] = {}

    def messages(self, paths: Iterable[str]) -> list[str]:
        """From `git format-patch`, `git show` or `git log -p`: the commits that touch `paths`."""
        text = self._text.replace("\r\n", "\n")
        said = {one.start(): f"{one['subject']}\n{one['body']}" for one in _MAIL.finditer(text)}
        said |= {one.start(): re.sub(r"(?m)^    ", "", one["body"]) for one in _LOG.finditer(text)}
        wanted = set(paths)
        return [
            said[start]
            for start, end in pairwise([*sorted(said), len(text)])
            if any(self._placed(one).path in wanted for one in patch.changes(text[start:end]))
        ]

    def candidates(self) -> list[Candidate]:
        spellings = {id(change): self._spellings(change) for change in self.changes}
        everything = {name for names in spellings.values() for name in names}
        reasons = self._revision.privacy.reasons(filter(_is_inside, everything))
        workspace, repository = self._revision.workspace, self._revision.repository
        old_blobs = {one.old_blob: one.path for one in self.changes if one.old_blob.strip("0")}
        earlier = noise.samples(repository, old_blobs) if repository else {}
        for change in self.changes:
            names = spellings[id(change)]
            found = [workspace.objection(name) or reasons.get(name) for name in names]
            if withheld := _strongest(found):
                self._revision.privacy.withhold(change.path, withheld)
            candidate = Candidate(
                path=change.path,
                old_path=change.old_path,
                sample=_sample(change, earlier.get(change.old_blob, Sample(0))),
                old_object=change.old_blob or None,
                withheld=withheld or _not_shown(change),
                tracked=True,
                deleted=change.deleted,
            )
            self._by_candidate[candidate] = change
        return list(self._by_candidate)

    def load(self, batch: Sequence[Candidate], limit: int) -> Iterator[Exhibit]:
        changes = [self._by_candidate[one] for one in batch]
        for change in self._with_old_texts(changes):
            is_notebook = any(map(file_types.is_notebook, (change.path, change.old_path or "")))
            shown = self._cells(change) if is_notebook and change.hunks else change
            yield diffs.to_exhibit(shown, limit)

    def _with_old_texts(self, changes: list[Change]) -> list[Change]:
        """What makes a value a secret may stand above its hunk. Git has the file, or the tree."""
        changes = list(diffs.with_old_texts(self._revision.repository, changes))
        unknown = [one.path for one in changes if _lacks_old_text(one) and _is_inside(one.path)]
        texts = self._revision.read_many(unknown, diffs.SCREENED_WHOLE)
        return [
            one.placed_in(texts[one.path]) if _lacks_old_text(one) and one.path in texts else one
            for one in changes
        ]

    def _placed(self, change: Change) -> Change:
        """With its names relative to the root, where they lie in the workspace."""
        old_path = change.old_path and self._from_root(change.old_path)
        return replace(change, path=self._from_root(change.path), old_path=old_path)

    def _from_root(self, name: str) -> str:
        """`diff -u` and `git diff --relative` name a file from the caller's folder."""
        root, folder = self._revision.workspace.root, self._revision.workspace.folder
        is_relative = os.path.lexists(folder / name) and not os.path.lexists(root / name)
        return os.path.normpath(folder / name if is_relative else name).removeprefix(f"{root}/")

    def _spellings(self, change: Change) -> set[str]:
        """Every file that its names could mean, seen from the root or from the caller's folder."""
        workspace = self._revision.workspace
        names = {change.path, change.old_path or change.path}
        # Git's own a/ and b/ are no folders.
        names |= {name for name in change.spellings if not re.match(r"[abciow]/", name)}
        return {
            os.path.relpath(folder / name.strip(), workspace.root)
            for name in names
            for folder in (workspace.root, workspace.folder)
        }

    def _cells(self, change: Change) -> Change:
        """A hunk does not show whether it is source or output, so the whole notebook is needed."""
        repository = self._revision.repository
        change = next(diffs.with_old_texts(repository, [change], decoding.NOTEBOOK_LIMIT))
        after = change.after()
        if after is None:
            return replace(change, unread=exhibit.BAD_NOTEBOOK)
        old, new = (text.encode(errors="replace") for text in (change.before or "", after))
        try:
            return between_notebooks(change, old, new)
        except files.Omitted as omitted:
            return replace(change, unread=omitted.reason)


def _lacks_old_text(change: Change) -> bool:
    """A notebook is read as its cells' source, which is not the text that a patch changes."""
    is_edit = bool(change.hunks and change.old_path)
    return is_edit and change.before is None and not file_types.is_notebook(change.path)


def _is_inside(name: str) -> bool:
    return not name.startswith("/") and name.split("/")[0] not in (".", "..")


def _strongest(reasons: list[str | None]) -> str | None:
    """A patch is made from what has passed git's filters, unless one encrypts."""
    binding = sorted(reason for reason in reasons if reason and reason != exhibit.FILTERED)
    for unnamed in (exhibit.DENIED, exhibit.EXCLUDED, exhibit.PRIVATE):
        if unnamed in binding:
            return unnamed
    return binding[0] if binding else None


def _not_shown(change: Change) -> str | None:
    return exhibit.SUBMODULE if change.mode == SUBMODULE_MODE else change.unread


def _sample(change: Change, earlier: Sample) -> Sample:
    """A patch shows only a part of the new file, so the old one stands for the rest."""
    size = max(earlier.size, sum(len(row) for hunk in change.hunks for row in hunk.rows))
    if not change.hunks or max(change.hunks[0].old_start, change.hunks[0].new_start) > 1:
        return Sample(size, mark=earlier.mark)
    hidden = "+" if change.deleted else "-"
    rows = [row[1:] for row in change.hunks[0].rows[: decoding.START] if row[0] != hidden]
    start = "\n".join(rows).encode(errors="replace")[: decoding.START]
    return Sample.of(change.path, size, start)
