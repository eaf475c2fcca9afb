"""The record: what the host wrote down about the root's thread, as an exhibit."""

import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from advisor.core.records import Parent, Seat
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.record import digest, facts, layout, sharing
from advisor.exhibits.workspace import Workspace, denial
from advisor.roots import history
from advisor.roots.events import History, Unread
from advisor.roots.reading import MEGABYTE

_NO_PARENT = "There was no record: this was not asked from a Codex or Claude Code thread."
_NO_TRANSCRIPT = "There was no record: the host has no readable transcript of the thread."
_DENIED = "The record was withheld: the thread began in a folder that [projects] excludes."


@dataclass(frozen=True)
class Record:
    """`exhibits` holds the one exhibit; if it is empty, `withheld` tells a person why.

    The rest is known even if the record is withheld, since it does not leave the machine.
    """

    exhibits: list[Exhibit] = field(default_factory=list)
    withheld: str | None = None
    # The exhibit's lines that say what happened, as against what was asked for.
    evidence: frozenset[int] = frozenset()
    facts: list[str] = field(default_factory=list)
    called_tools: bool | None = None
    started: float | None = None


def of_thread(parent: Parent | None, workspace: Workspace, seat: Seat) -> Record:
    if not parent or parent.host not in history.READERS:
        return Record(withheld=_NO_PARENT)
    return of_history(history.of_thread(parent), parent.host, workspace, seat)


def of_history(past: History | None, host: str, workspace: Workspace, seat: Seat) -> Record:
    if past is None:
        return Record(withheld=_NO_TRANSCRIPT)
    known = Record(called_tools=past.called_tools, started=past.started)
    if _began_in_denied_folder(past, workspace):
        return replace(known, withheld=_DENIED)
    entries = digest.entries(past, workspace)
    if not entries:
        return replace(known, withheld=_NO_TRANSCRIPT)
    known = replace(known, facts=facts.of(entries, lists_commands=past.lists_commands))
    if objection := sharing.objection(workspace.settings, seat, host, past.provider):
        return replace(known, withheld=objection)
    page = layout.page(entries, _remarks(past))
    return replace(known, exhibits=[page.exhibit], evidence=page.evidence)


def _began_in_denied_folder(past: History, workspace: Workspace) -> bool:
    if not past.folder or not past.folder.isprintable():
        return False
    return bool(denial(Path(os.path.realpath(past.folder)), workspace.settings))


def _remarks(past: History) -> list[str]:
    remarks = []
    if unread := sum(event.size for event in past.events if isinstance(event, Unread)):
        megabytes = max(1, round(unread / MEGABYTE))
        remarks.append(f"The thread is long: about {megabytes:,} MB of it was not read in full.")
    if not past.lists_commands:
        remarks.append("The host kept no list of this thread's commands.")
    return remarks
