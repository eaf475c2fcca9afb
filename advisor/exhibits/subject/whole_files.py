"""A subject of whole files: those that a caller names, and the untracked ones of a change."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from advisor.exhibits import attachments, decoding, exhibit, files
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
        in_head = [f"HEAD:{name}" for name in reasons]
        committed = revision.repository.sizes(in_head) if revision.repository else {}
        found = []
        for name, reason in reasons.items():
            one = candidate(revision, name, reason)
            if f"HEAD:{name}" in committed:
                one = replace(one, old_path=name, old_object=f"HEAD:{name}", tracked=True)
            found.append(one)
        return found

    def load(self, batch: Sequence[Candidate]) -> Iterator[Exhibit]:
        for one in batch:
            made = load(self._revision, one)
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


def load(revision: Revision, one: Candidate, mark: str = "") -> Exhibit:
    if one.withheld != exhibit.PRIVATE:
        return attachments.file(revision, one.path, files.FILE_LIMIT, mark=mark)
    # Only its secrets are kept.
    text = revision.texts({one.path: None}, files.FILE_LIMIT)[one.path]
    content = text.content if isinstance(text, decoding.Text) else ""
    exposed = exhibit.from_text(one.path, content).exposed
    return replace(exhibit.omit(one.path, exhibit.PRIVATE), exposed=exposed)
