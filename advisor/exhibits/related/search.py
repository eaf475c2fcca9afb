"""Find the lines that hold the leads' names, in widening circles around the change.

A search costs about its files times its names. So each circle is wider than the last, and takes
only names that are still rare: the whole costs a few plain searches, however large the tree.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from advisor.exhibits.related import languages, mentions, nearness, vocabulary
from advisor.exhibits.related.leads import Lead
from advisor.exhibits.related.mentions import Use
from advisor.exhibits.related.nearness import Neighbourhood
from advisor.exhibits.revision import Revision

_NEAR_FILES, _NEAR_NAMES = 100, 150
_WIDER_FILES, _WIDER_NAMES = 1500, 30
_FAR_NAMES = 6
_ENOUGH_USES = 30
_SLIGHT_INTEREST = 0.2
# A name with this many uses, and no definition so far, most likely belongs to a library.
_MOST_HITS = 250
_MAY_BE_A_LIBRARYS = 0.7
_OUTPUT_BYTES = 3 << 20


class Hit(NamedTuple):
    """`company` counts the other names of the change that the line holds."""

    path: str
    line: int
    use: Use
    is_member: bool
    company: int


class Hits:
    """What has been found so far, by name."""

    def __init__(self) -> None:
        self._by_name: dict[str, dict[tuple[str, int], Hit]] = defaultdict(dict)

    def of(self, name: str) -> list[Hit]:
        return list(self._by_name[name].values())

    def note(self, path: str, number: int, text: str, names: re.Pattern[str]) -> None:
        if len(text) > mentions.LONGEST_LINE or mentions.is_comment(text):
            return
        matches = list(names.finditer(text))
        company = len({match[0] for match in matches}) - 1
        for match in matches:
            known = self._by_name[match[0]]
            if (path, number) in known:
                continue
            use = mentions.use_of(text, *match.span())
            if len(known) < _MOST_HITS or use is Use.DEFINES:
                is_member = mentions.is_member(text, match.start())
                known[path, number] = Hit(path, number, use, is_member, company)


def pattern_for(names: Sequence[str]) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(map(re.escape, names))})\b")


def search(
    revision: Revision, leads: Sequence[Lead], around: Mapping[str, Neighbourhood], hits: Hits
) -> None:
    """Add to the hits that the changed files themselves have given."""
    leads = [lead for lead in leads if _may_lead_elsewhere(lead, hits)][:_NEAR_NAMES]
    suffixes = {suffix for lead in leads for suffix in languages.suffixes_sharing_names(lead.path)}
    if not suffixes:
        return
    endings = tuple(suffixes)
    paths = [path for path in revision.names() if path.endswith(endings) and path not in around]
    near = _nearest(paths, around)
    # A file that names the changed module or type is more likely to mean the same thing.
    ties = [tie for lead in leads[:20] for tie in ties_of(lead)]
    _grep(revision, [lead.name for lead in leads] + ties, [f":(literal){p}" for p in near], hits)
    if len(near) == len(paths):
        return
    present = [suffix for suffix in sorted(suffixes) if any(p.endswith(suffix) for p in paths)]
    folders = [""] if len(paths) <= _WIDER_FILES else _wider_folders(paths, around)
    names = _unsettled(leads, hits)[: max(_WIDER_NAMES, len(leads) // 2)]
    rare_ties = [tie for tie in dict.fromkeys(ties) if len(hits.of(tie)) < _ENOUGH_USES]
    if names:
        _grep(revision, names + rare_ties[:5], list(_globs(folders, present)), hits)
    if folders != [""]:
        _grep(revision, _unsettled(leads, hits)[:_FAR_NAMES], list(_globs([""], present)), hits)


def defines(hit: Hit, lead: Lead) -> bool:
    """What is called is not defined by a prototype, or by a variable of the same name."""
    return hit.use is Use.DEFINES if lead.is_called else hit.use.introduces


def ties_of(lead: Lead) -> list[str]:
    return [name for name in (lead.owner, nearness.module_of(lead.path)) if name.isidentifier()]


def _may_lead_elsewhere(lead: Lead, hits: Hits) -> bool:
    """A plain word finds thousands of lines, so it has to matter more to be looked for."""
    least = 0.15 if vocabulary.is_distinctive(lead.name) else 0.42
    is_own = any(hit.path == lead.path and defines(hit, lead) for hit in hits.of(lead.name))
    if is_own and lead.qualifier in ("", "self", "this") and lead.interest.uses < _SLIGHT_INTEREST:
        return False
    return lead.scope is None and lead.interest.greatest >= least


def _grep(revision: Revision, names: list[str], pathspecs: list[str], hits: Hits) -> None:
    names = list(dict.fromkeys(names))
    if not names or not pathspecs:
        return
    # Git passes over a file once for each fixed string, but only once, slowly, for alternatives.
    if len(names) <= _FAR_NAMES:
        options = ["-wF", *(argument for name in names for argument in ("-e", name))]
    else:
        options = ["-wE", "-e", "|".join(names)]
    pattern = pattern_for(names)
    for found in revision.grep(options, pathspecs, _OUTPUT_BYTES):
        hits.note(found.path, found.line, found.text, pattern)


def _unsettled(leads: Sequence[Lead], hits: Hits) -> list[str]:
    """The names for which a wider search is worth most."""
    worth: dict[str, float] = {}
    for lead in leads:
        found = hits.of(lead.name)
        value = lead.interest.uses if len(found) < _ENOUGH_USES else 0
        if len(found) < _MOST_HITS and not any(defines(hit, lead) for hit in found):
            # What is defined nowhere near is as often a library's as the project's.
            value = max(value, lead.interest.definition * _MAY_BE_A_LIBRARYS)
        if not vocabulary.is_distinctive(lead.name):
            value /= 2
        if value > 0.1:
            worth.setdefault(lead.name, value)
    return sorted(worth, key=lambda name: -worth[name])


def _nearest(paths: list[str], around: Mapping[str, Neighbourhood]) -> list[str]:
    """The files that the changed ones import, then those that lie beside them."""
    if len(paths) <= _NEAR_FILES:
        return paths
    modules = {module for one in around.values() for module in one.modules}
    folders = {one.folder for one in around.values()}
    imported = (path for path in paths if nearness.plain(nearness.module_of(path)) in modules)
    beside = (path for path in paths if path.rpartition("/")[0] in folders)
    candidates = dict.fromkeys([*islice(imported, 1000), *islice(beside, 1000)])
    weightiest = list(around.values())[:5]
    ranked = sorted(candidates, key=lambda path: -max(one.nearness(path) for one in weightiest))
    return ranked[:_NEAR_FILES]


def _wider_folders(paths: list[str], around: Mapping[str, Neighbourhood]) -> list[str]:
    """For each changed file, the largest folder above it that there is still time to search."""
    sizes: Counter[str] = Counter()
    for folder, count in Counter(path.rpartition("/")[0] for path in paths).items():
        sizes.update(dict.fromkeys(nearness.folders_above(folder + "/"), count))
    chosen: list[str] = []
    room = _WIDER_FILES
    for one in around.values():
        above = list(nearness.folders_above(one.path))
        fitting = [folder for folder in above if sizes[folder] <= room]
        if fitting and not any(folder in chosen for folder in above):
            chosen.append(fitting[-1])
            room -= sizes[fitting[-1]]
    return chosen


def _globs(folders: list[str], suffixes: list[str]) -> Iterator[str]:
    for folder in folders:
        escaped = re.sub(r"[][*?\\]", r"\\\g<0>", folder + "/") if folder else ""
        yield from (f":(top){escaped}*{suffix}" for suffix in suffixes)
