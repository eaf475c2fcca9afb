"""Whose edit it was, when somebody else works in the same tree during a turn.

The tree cannot say, so the records are asked. In doubt, a file counts as the turn's.
"""

import os
import re

from advisor.exhibits.record import shell
from advisor.roots.events import Command, Edit, History, ToolCall, Unread

_READING_PROGRAMS = (
    *("cat", "head", "tail", "nl", "wc", "grep", "rg", "ls", "stat", "file", "diff", "cut"),
    *("cd", "pwd", "which", "echo", "printf", "true", "sleep", "date"),
    *("tr", "jq", "du", "test", "[", "basename", "dirname", "realpath", "readlink", "column"),
)
_GIT_THAT_READS = re.compile(
    r"""(?:--no-pager\ |-C\ \S+\ )*
        (?:status|diff|log|show|blame|grep|ls-files|ls-tree|rev-parse|rev-list|shortlog|describe
          |merge-base|branch|remote|stash\ list)(?:\ |$)""",
    re.VERBOSE,
)
_SED_THAT_PRINTS = re.compile(r"-n (?:(?:[0-9,$]|/[^/\\]*/)+p;? ?)+(?: [^-\s]\S*)*")
_FIND_THAT_ACTS = re.compile(r"-(?:exec|ok|delete|f)")
_NO_FILE = re.compile(r"[0-9]|/dev/\w+")
# Codex lists a command only once it has ended, but the call that began it at once.
_STARTS_COMMANDS = ("exec", "exec_command", "shell", "shell_command")


class Account:
    """What one agent's record says that it wrote. It is `complete` if it wrote nothing else."""

    def __init__(self, turn: History) -> None:
        events = turn.events
        commands = [event for event in events if isinstance(event, Command)]
        edits = [event for event in events if isinstance(event, Edit)]
        calls = [event for event in events if isinstance(event, ToolCall)]
        self._edited = {os.path.realpath(edit.path) for edit in edits}
        self._writing = "\n".join(one.text for one in commands if not _only_reads(one.text))
        begun = [call for call in calls if call.name in _STARTS_COMMANDS]
        self.complete = (
            turn.called_tools is not None
            and turn.lists_commands
            and len(begun) <= len(commands) + len(edits)
            and not self._writing
            and not any(call.may_write for call in calls)
            and not any(isinstance(event, Unread) for event in events)
        )

    def names(self, path: str) -> bool:
        if os.path.realpath(path) in self._edited:
            return True
        name = os.path.basename(path)
        # `test_app.py` does not name `app.py`.
        whole_name = rf"(?<![\w.-]){re.escape(name)}(?![\w-])"
        return name in self._writing and bool(re.search(whole_name, self._writing))

    def edited_below(self, folder: str) -> bool:
        return any(path.startswith(folder) for path in self._edited)


class Authorship:
    def __init__(self, ours: History | None = None, others: tuple[History, ...] = ()) -> None:
        self._ours = Account(ours) if ours else None
        self._others = [Account(turn) for turn in others]

    def is_someone_elses(self, path: str) -> bool:
        if self._ours is None or self._ours.names(path):
            return False
        return self._ours.complete or any(other.names(path) for other in self._others)

    def edited_below(self, folder: str) -> bool:
        return self._ours is not None and self._ours.edited_below(folder)


def _only_reads(command: str) -> bool:
    return all(_step_only_reads(step) for step in shell.parse(command).steps)


def _step_only_reads(step: shell.Step) -> bool:
    written = [name for name in step.overwrites + step.appends if not _NO_FILE.fullmatch(name)]
    if written or step.substitutes:
        return False
    if step.program in shell.SHELLS:
        # What follows -c is judged as steps of its own. A script could do anything.
        return step.arguments[:1] in (["-c"], ["-lc"])
    if step.program == "git":
        reads = bool(_GIT_THAT_READS.match(" ".join(step.arguments)))
        return reads and not any(word.startswith("--output") for word in step.arguments)
    if step.program == "sed":
        return bool(_SED_THAT_PRINTS.fullmatch(" ".join(step.arguments)))
    if step.program in ("sort", "uniq"):
        # With a file named, either may write it.
        return all(re.fullmatch(r"-[a-np-zA-Z0-9]+", word) for word in step.arguments)
    if step.program == "find":
        return not any(map(_FIND_THAT_ACTS.match, step.arguments))
    return step.program in _READING_PROGRAMS
