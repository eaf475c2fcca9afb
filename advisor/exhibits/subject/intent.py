"""What the author says a change is for: its commit messages, sent as a claim."""

import re
from collections.abc import Sequence
from dataclasses import replace

from advisor.core.text import encodable
from advisor.exhibits import exhibit, secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.system import git

NAME = "(commit messages)"
_LIMIT = 4000
_MOST_COMMITS = 100
_MOST_PATHSPECS = 500
# Trailers such as Signed-off-by hold people's addresses, and say nothing of the change.
_TRAILER = re.compile(r"^(?:[\w-]+-by|Cc|Change-Id): .*\n?", re.MULTILINE | re.IGNORECASE)


def messages(repository: git.Repository, commits: Sequence[str], paths: Sequence[str]) -> list[str]:
    """Oldest first, of the commits that touch these paths. The others may be about private work."""
    if not commits or not paths:
        return []
    command = (
        "rev-list",
        "--no-walk=unsorted",
        "--stdin",
        "--encoding=UTF-8",
        "--format=%x00%B%x00",
    )
    done = repository.run(
        *("--literal-pathspecs", *command, "--", *paths[:_MOST_PATHSPECS]),
        stdin="\n".join([*commits[:_MOST_COMMITS], ""]).encode(),
        limit=1 << 20,
    )
    # Each message stands between two NULs, after its commit's id.
    fields = bytes(done.stdout).decode(errors="replace").split("\0")
    newest_first = fields[1:-1:2]
    return newest_first[::-1]


def claim(said: Sequence[str]) -> list[Exhibit]:
    """Whole messages if they fit. Otherwise every subject line, and the start of each body."""
    tidy = [_TRAILER.sub("", secrets.mask(message)[0]).strip() for message in said]
    tidy = [message for message in tidy if message][-_MOST_COMMITS:]
    if not tidy:
        return []
    if sum(map(len, tidy)) > _LIMIT:
        tidy = [_start_of(message, _LIMIT // len(tidy)) for message in tidy]
    content = re.sub(r"\n\s*\n", "\n", "\n--\n".join(tidy))
    made = exhibit.from_text(NAME, encodable(content), role="claim")
    return [replace(made, masked=secrets.masks_in(made.body))]


def _start_of(message: str, length: int) -> str:
    return message if len(message) <= length else message[:length] + " [cut]"
