"""The tree at a turn's start, worked out afterwards from the reflog and the files' times.

No hook sees the start of a turn that Codex takes towards a goal, since it has no prompt, nor of a
work tree that the agent enters in mid-turn.
"""

import os

from advisor.system import git
from advisor.turns import reflog, state
from advisor.turns.notes import Note
from advisor.turns.state import Checkout, State


def tree_at(moment: float, root: str, last_seen: State) -> State:
    """`last_seen` is the tree when the thread's previous turn ended, if it had one."""
    return {
        prefix: _checkout_at(moment, os.path.join(root, prefix), now, last_seen.get(prefix))
        for prefix, now in state.observe(root).items()
    }


def worked_only_in(work_tree: str, note: Note, end: State) -> bool:
    """Whether that one was added from the turn's own tree, which is as it was."""
    untouched = state.same(_without_nested(note.start), _without_nested(end))
    return untouched and git.main_work_tree(work_tree) == note.root


def _without_nested(tree: State) -> State:
    """Claude Code puts a work tree inside the one that it is added from."""
    top = tree[""]
    files = {path: stamp for path, stamp in top.dirty.items() if stamp != state.NESTED}
    return tree | {"": Checkout(top.head, top.reflog_top, top.stashes, files, top.ignored)}


def _checkout_at(moment: float, folder: str, now: Checkout, seen: Checkout | None) -> Checkout:
    if now.reflog_top:
        reflog_top = _reflog_until(moment, folder, seen.reflog_top if seen else [])
        head = reflog.parse(reflog_top[0]).target if reflog_top else None
    else:
        reflog_top, head = [], (seen or now).head
    if seen is None or seen.head != head:
        seen = now.without_dirt()
    # A file that has not been touched since then was as it is. Any other was as it was last seen.
    dirty = {}
    for path in seen.dirty | now.dirty:
        known = now if _is_older(os.path.join(folder, path), moment) else seen
        if path in known.dirty:
            dirty[path] = known.dirty[path]
    return Checkout(head, reflog_top, seen.stashes, dirty, seen.ignored)


def _reflog_until(moment: float, folder: str, seen: list[str]) -> list[str]:
    """The reflog counts whole seconds, so in that very second only what was seen is older."""
    entries = reflog.entries(git.Repository(folder))
    older = [one for one in entries if one in seen or reflog.parse(one).second < int(moment)]
    if not older and not reflog.parse(entries[-1]).action.startswith("commit"):
        # The checkout was made during the turn, and its first entry says from which commit.
        return entries[-1:]
    return older[: state.REFLOG_TOP_LENGTH]


def _is_older(path: str, moment: float) -> bool:
    """Of a file that is gone, only the folder that held it has a time."""
    while not os.path.lexists(path):
        path = os.path.dirname(path)
    return os.lstat(path).st_ctime < moment
