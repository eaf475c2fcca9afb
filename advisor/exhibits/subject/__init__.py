"""The subject of a review: a change, a patch or files, with what a reviewer needs beside it."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from advisor.core.errors import AdvisorError
from advisor.exhibits import attachments, exhibit, git_rules, related
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.files import Room
from advisor.exhibits.revision import Revision
from advisor.exhibits.scopes import Scope
from advisor.exhibits.subject import extent, intent, rules, triage
from advisor.exhibits.subject.extent import Extent
from advisor.exhibits.subject.from_git import GitChange
from advisor.exhibits.subject.from_patch import SuppliedPatch
from advisor.exhibits.subject.selection import Selection
from advisor.exhibits.subject.whole_files import Folders
from advisor.exhibits.workspace import Workspace
from advisor.system import git

LIMIT = 4_800_000


@dataclass(frozen=True)
class Subject:
    # Code first. Those that are `omitted` are only listed.
    exhibits: list[Exhibit]
    scope: Extent
    revision: Revision
    # The commit messages, and the project's rules.
    briefing: list[Exhibit]

    @property
    def sent(self) -> list[Exhibit]:
        return [one for one in self.exhibits if not one.omitted]

    @property
    def left_out(self) -> list[Exhibit]:
        return [one for one in self.exhibits if one.omitted]

    @property
    def missing(self) -> list[str]:
        return exhibit.missing(self.exhibits)

    @property
    def fingerprint(self) -> str:
        traits = [
            (one.path, one.note, one.sha256, one.omitted, one.exposed) for one in self.exhibits
        ]
        return hashlib.sha256(ascii(traits).encode()).hexdigest()

    def related_to(
        self, part: Sequence[Exhibit], known: Sequence[Exhibit] = (), most: int = LIMIT
    ) -> list[Exhibit]:
        """The code around these exhibits, without what the `known` ones already show."""
        budget = min(related.budget_for(part), most)
        return related.find(self.revision, part, budget, known=[*self.briefing, *known])


def of_change(
    workspace: Workspace,
    scope: Scope,
    paths: Sequence[str] = (),
    exclude: Sequence[str] = (),
    limit: int = LIMIT,
) -> Subject:
    """The part of a change below `paths`. It may be empty."""
    selection = Selection(workspace, paths, exclude)

    def kept_back(name: str) -> str | None:
        return selection.kept_back(name) or scope.withheld.get(name)

    revision = Revision(
        workspace, scope.tip, base=scope.base, objects=scope.objects, kept_back=kept_back
    )
    repository = revision.repository or git.Repository(str(workspace.root))
    source = GitChange(revision, repository, scope)
    found = _as_subject(triage.exhibits(source, selection, revision.base, Room(limit)))
    sent = _paths_sent(found)
    briefing = []
    if sent:
        said = intent.claim(intent.messages(repository, scope.commits, sent))
        briefing = said + rules.governing(revision.at(scope.base), sent)
    return Subject(
        exhibits=found,
        scope=extent.of_change(scope, paths).of(found),
        revision=revision,
        briefing=briefing,
    )


def of_patch(
    workspace: Workspace,
    patch: bytes,
    paths: Sequence[str] = (),
    exclude: Sequence[str] = (),
    limit: int = LIMIT,
) -> Subject:
    """HEAD stands for the patch's base, except in the files that the patch itself changes."""
    selection = Selection(workspace, paths, exclude)
    revision = Revision(workspace, kept_back=selection.kept_back)
    source = SuppliedPatch(revision, patch)
    if patch.strip() and not source.changes:
        raise AdvisorError(
            "usage",
            "What was piped in is not a unified diff.",
            "Pipe in `git diff` or `diff -u`. To review the repository instead, add `< /dev/null`.",
        )
    changed = {change.path for change in source.changes}
    trusted = not any(path.endswith(git_rules.ATTRIBUTES) for path in changed)
    found = _as_subject(triage.exhibits(source, selection, revision.base, Room(limit), trusted))
    sent = _paths_sent(found)
    governing = rules.governing(_committed(revision), sent, distrusted=changed)
    return Subject(
        exhibits=found,
        scope=Extent(name=extent.PATCH, paths=tuple(paths)).of(found),
        revision=revision,
        briefing=intent.claim(source.messages(sent)) + governing,
    )


def of_files(
    workspace: Workspace, paths: Sequence[str], exclude: Sequence[str] = (), limit: int = LIMIT
) -> Subject:
    """Whole files, ranges and folders. A file that is named is never noise."""
    selection = Selection(workspace, exclude=exclude)
    revision = Revision(workspace, kept_back=selection.kept_back)
    room = Room(limit)
    named = [attachments.resolve(revision, spec) for spec in dict.fromkeys(paths)]
    found = []
    for one in named:
        if one.is_folder:
            continue
        if selection.excludes(one.name):
            found.append(exhibit.omit(one.name, exhibit.EXCLUDED))
        else:
            found.append(room.fit(attachments.named_file(revision, one, room.left)))
    folders = Folders(revision, [one.name for one in named if one.is_folder])
    already = {one.source for one in found}
    met = triage.exhibits(folders, selection, revision.base, room)
    found = _as_subject(found + [one for one in met if one.source not in already])
    sent = _paths_sent(found)
    return Subject(
        exhibits=found,
        scope=Extent(name=extent.FILES, paths=tuple(paths)).of(found),
        revision=revision,
        briefing=rules.governing(_committed(revision), sent, distrusted=sent),
    )


def _committed(revision: Revision) -> Revision:
    return revision.at("HEAD") if revision.repository else revision


def _as_subject(exhibits: Iterable[Exhibit]) -> list[Exhibit]:
    return [replace(one, role="subject") for one in exhibits]


def _paths_sent(exhibits: Iterable[Exhibit]) -> list[str]:
    return list(dict.fromkeys(one.path for one in exhibits if not one.omitted))
