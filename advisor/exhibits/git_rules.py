"""Ask git what its ignore and attribute files said in an earlier revision."""

import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from advisor.system import git

IGNORES = ".gitignore"
ATTRIBUTES = ".gitattributes"
_LONGEST_RULE_FILE = 4 << 20


def folders_above(paths: Iterable[str]) -> list[str]:
    """Each with its closing slash, and the root as an empty name."""
    folders = {""}
    for path in paths:
        folder = path.rpartition("/")[0]
        while folder and f"{folder}/" not in folders:
            folders.add(f"{folder}/")
            folder = folder.rpartition("/")[0]
    return sorted(folders)


def rule_files(
    repository: git.Repository, revision: str, file_name: str, paths: Iterable[str]
) -> dict[str, bytes]:
    """The content, in that revision, of each file of that name that governs these paths."""
    folders = [folder for folder in folders_above(paths) if _is_inside(folder)]
    asked = [f"{revision}:{folder}{file_name}" for folder in folders]
    blobs = repository.blobs(asked, _LONGEST_RULE_FILE)
    return {blob.name.removeprefix(f"{revision}:"): blob.content or b"" for blob in blobs}


@contextmanager
def under(repository: git.Repository, rules: Mapping[str, bytes]) -> Iterator[git.Repository]:
    """The repository with these rule files in place of its own.

    `check-ignore` cannot read a revision, nor can `check-attr` before git 2.40.
    """
    with tempfile.TemporaryDirectory(prefix="advisor-rules-") as folder:
        for name, content in rules.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        yield repository.with_files_from(folder)


def _is_inside(folder: str) -> bool:
    return not folder.startswith("/") and not {".", ".."} & set(folder.split("/"))
