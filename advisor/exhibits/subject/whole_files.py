"""A subject of whole files: those that a caller names, and the untracked ones of a change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from advisor.exhibits import attachments, decoding, exhibit, file_types, files, secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.noise import Sample
from advisor.exhibits.revision import Revision
from advisor.exhibits.subject.triage import Candidate


class Folders:
    def __init__(self, revision: Revision, folders: Sequence[str]) -> None:
        self._revision = revision
        self._folders = folders

    def candidates(self) -> list[Candidate]:
        revision = self._revision
        reasons = dict(entry for folder in self._folders for entry in revision.files_below(folder))
        committed = set(revision.at("HEAD").names()) if reasons else set()
        found = []
        for name, reason in reasons.items():
            one = candidate(revision, name, reason)
            if name in committed:
                one = replace(one, old_path=name, old_object=f"HEAD:{name}", tracked=True)
            found.append(one)
        return found

    def load(self, batch: Sequence[Candidate], limit: int) -> Iterator[Exhibit]:
        for one in batch:
            made = load(self._revision, one, limit)
            is_unseen = made.omitted == exhibit.FILTERED
            yield replace(made, gap=exhibit.not_sent(exhibit.FILTERED)) if is_unseen else made


def candidate(revision: Revision, name: str, withheld: str | None) -> Candidate:
    """Some withheld files are looked at too: for a secret to report, or to see if they are text."""
    if withheld not in (None, exhibit.PRIVATE, exhibit.FILTERED):
        return Candidate(name, old_path=None, sample=Sample(0), withheld=withheld)
    try:
        return Candidate(name, old_path=None, sample=sample(revision, name), withheld=withheld)
    except files.Omitted as omitted:
        return Candidate(name, old_path=None, sample=Sample(0), withheld=withheld or omitted.reason)


def sample(revision: Revision, name: str) -> Sample:
    with files.opened(revision.workspace, name) as (stream, size):
        return Sample.of(name, size, stream.read(decoding.START))


def load(revision: Revision, one: Candidate, limit: int, mark: str = "") -> Exhibit:
    may_fit = one.sample.size <= limit or (limit > 0 and file_types.is_notebook(one.path))
    if may_fit and not one.withheld:
        return attachments.file(revision, one.path, files.FILE_LIMIT, mark=mark)
    # A key file is read here despite its name, and nothing of it is kept but where its secrets are.
    reason = None if one.withheld else revision.privacy.reasons([one.path])[one.path]
    text = revision.texts({one.path: reason}, files.FILE_LIMIT)[one.path]
    _, hits = secrets.mask(text.content if isinstance(text, decoding.Text) else "", one.path)
    left_out = exhibit.omit(one.path, one.withheld or exhibit.TOO_LARGE)
    return replace(left_out, exposed=tuple(hit for hit in hits if hit.certain))
