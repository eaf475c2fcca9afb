"""Which files may not leave the workspace, by the owner's rules and by git's."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from advisor.exhibits import exhibit, file_types, filters, git_rules
from advisor.exhibits.workspace import Workspace
from advisor.system import git

_ENCRYPTING_FILTERS = ("crypt", "sops", "strongbox", "secret", "vault", "gpg")
# A name that no ignore rule would single out, to ask whether a whole folder is ignored.
_ANY_NAME = "any-name"

# The caller's own reason, if any, to keep a file out of this one consultation.
KeptBack = Callable[[str], str | None]


class Privacy:
    """Git's rules count as they stand in the files, in HEAD and in `base`: any can withhold."""

    def __init__(
        self,
        workspace: Workspace,
        base: str | None = None,
        objects: Sequence[str] = (),
        kept_back: KeptBack | None = None,
    ) -> None:
        self._workspace = workspace
        self._base = base
        self._kept_back = kept_back or (lambda _name: None)
        self._known: dict[str, str | None] = {}
        self._tree_of = cache(workspace.tree)
        self.repository = cache(lambda tree: git.Repository(tree, objects))
        self._tracked_in = cache(lambda tree: set(self.repository(tree).names("ls-files", "-z")))
        self._hidden_in = cache(lambda tree: filters.hidden_edits(self.repository(tree)))

    def reasons(self, names: Iterable[str]) -> dict[str, str | None]:
        """For each name, why it is withheld, or None."""
        names = list(names)
        unknown = [name for name in names if name not in self._known]
        by_git = self._withheld_by_git(unknown)
        for name in unknown:
            by_name = self._workspace.objection(name) or self._kept_back(name)
            self._known[name] = by_name or by_git.get(name)
        return {name: self._known[name] for name in names}

    def withhold(self, name: str, reason: str) -> None:
        """For a file that the change has moved from a name that is withheld."""
        self._known[name] = reason

    def reasons_if_named(self, names: Iterable[str]) -> dict[str, str | None]:
        """An installed library's source may be sent when it is named, though git ignores it."""
        reasons = self.reasons(names)
        ignored = [name for name, reason in reasons.items() if reason == exhibit.IGNORED]
        return reasons | dict.fromkeys(self._in_libraries(ignored))

    def _in_libraries(self, ignored: list[str]) -> Iterator[str]:
        """Those that are ignored for lying in a library, and not for what they are."""
        libraries = {name: file_types.library_folder(name) for name in ignored}
        libraries_only = {name: folder for name, folder in libraries.items() if folder}
        neighbours = map(_beside, [*libraries_only, *libraries_only.values()])
        reasons = self.reasons(neighbours)
        for name, library in libraries_only.items():
            # `vendor` is an ordinary word, so one inside an ignored folder may be anything.
            in_private_folder = library.endswith("vendor") and reasons[_beside(library)]
            is_cache = "/.cache/" in name
            if reasons[_beside(name)] and not in_private_folder and not is_cache:
                yield name

    def _withheld_by_git(self, names: list[str]) -> dict[str, str]:
        """Each repository on the way has its say, since a submodule has rules of its own."""
        reasons: dict[str, str] = {}
        places = {name: os.path.normpath(f"{self._workspace.root}/{name}") for name in names}
        while places:
            by_tree: dict[str, dict[str, str]] = defaultdict(dict)
            for name, place in places.items():
                if tree := self._tree_of(os.path.dirname(place)):
                    by_tree[tree][name] = place.removeprefix(f"{tree}/")
            places = {}
            for tree, paths in by_tree.items():
                said = self._withheld_in(tree, set(paths.values()))
                for name, path in paths.items():
                    if path in said:
                        reasons[name] = said[path]
                    else:
                        places[name] = tree
        return reasons

    def _withheld_in(self, tree: str, paths: set[str]) -> dict[str, str]:
        repository = self.repository(tree)
        reasons = dict.fromkeys(paths & self._hidden_in(tree), exhibit.FILTERED)
        if repository.has_filters:
            for version in self._versions(repository, git_rules.ATTRIBUTES, paths):
                for path, driver in version.filtered(paths).items():
                    encrypts = any(word in driver.lower() for word in _ENCRYPTING_FILTERS)
                    reasons[path] = exhibit.ENCRYPTED if encrypts else exhibit.FILTERED
        for version in self._versions(repository, git_rules.IGNORES, paths):
            for path in version.ignored(paths):
                if path not in self._tracked_in(tree):
                    reasons[path] = exhibit.IGNORED
        return reasons

    def _versions(
        self, repository: git.Repository, file_name: str, paths: Collection[str]
    ) -> Iterator[git.Repository]:
        """The repository as it is, and as it was wherever its rules then differed."""
        yield repository
        seen = [self._rule_files_now(repository, file_name, paths)]
        for revision in ["HEAD", self._base] if self._base else ["HEAD"]:
            rules = git_rules.rule_files(repository, revision, file_name, paths)
            if rules and rules not in seen:
                seen.append(rules)
                with git_rules.under(repository, rules) as earlier:
                    yield earlier

    def _rule_files_now(
        self, repository: git.Repository, file_name: str, paths: Collection[str]
    ) -> dict[str, bytes]:
        rules = {}
        for name in (folder + file_name for folder in git_rules.folders_above(paths)):
            path = f"{repository.root}/{name}"
            if os.path.isfile(path) and not os.path.islink(path):
                with suppress(OSError):
                    rules[name] = Path(path).read_bytes()
        return rules


def _beside(name: str) -> str:
    return os.path.join(os.path.dirname(name), _ANY_NAME)
