"""Files behind a git filter. Only what git has stored of them may be sent."""

import os
import re
from collections.abc import Iterable

from advisor.system import git

_STAT_RECORD = re.compile(
    r"(?P<name>[^\0]+)\0.*\n +mtime: (?P<seconds>\d+):(?P<nanoseconds>\d+)\n"
    r".*\n.*\n +size: (?P<size>\d+).*\n"
)
_MOST_PATHSPECS = 200


def as_staged(repository: git.Repository, names: Iterable[str]) -> set[str]:
    """Those that nothing has written to since they were staged.

    Git cannot say: with the filter off, it finds that any file that it rereads has changed.
    """
    wanted = set(names)
    if not wanted:
        return set()
    pathspecs = wanted if len(wanted) <= _MOST_PATHSPECS else ()
    listed = repository.run("--literal-pathspecs", "ls-files", "-z", "--debug", "--", *pathspecs)
    records = _STAT_RECORD.finditer(os.fsdecode(bytes(listed.stdout)))
    return {
        record["name"]
        for record in records
        if record["name"] in wanted and _still_holds(repository, record)
    }


def hidden_edits(repository: git.Repository) -> set[str]:
    """Files that were edited after git was told not to look, as people do with local passwords."""
    rows = repository.names("ls-files", "-z", "-v")
    # S is --skip-worktree, and a small letter --assume-unchanged.
    marked = {row[2:] for row in rows if row[0] == "S" or row[0].islower()}
    present = {name for name in marked if os.path.lexists(os.path.join(repository.root, name))}
    return present - as_staged(repository, present)


def _still_holds(repository: git.Repository, record: re.Match[str]) -> bool:
    try:
        now = os.lstat(os.path.join(repository.root, record["name"]))
    except OSError:
        return False
    modified = int(record["seconds"]) * 10**9 + int(record["nanoseconds"])
    return (now.st_mtime_ns, now.st_size) == (modified, int(record["size"]))
