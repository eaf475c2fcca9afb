"""The entries of HEAD's reflog, as `state.REFLOG_FORMAT` prints them."""

from typing import NamedTuple

from advisor.system import git
from advisor.turns.state import REFLOG_FORMAT

LONGEST_WALK = "--max-count=5000"


class Move(NamedTuple):
    """HEAD went to the commit `target`. `action` is git's words for why."""

    target: str
    second: int
    action: str


def entries(repository: git.Repository) -> list[str]:
    """Newest first."""
    return repository.names("log", *REFLOG_FORMAT, LONGEST_WALK, "HEAD", "--")


def parse(entry: str) -> Move:
    """As in `COMMIT HEAD@{1700000000 +0100} commit: Add a test`."""
    target, selector, _zone, action = entry.split(" ", 3)
    _, _, second = selector.partition("@{")
    return Move(target, int(second), action)
