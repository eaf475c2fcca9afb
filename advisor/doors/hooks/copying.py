"""The prompt's hook, when it finds dirty files that it has not seen as they are now."""

from pathlib import Path

from advisor.exhibits.workspace import Workspace
from advisor.system import config
from advisor.turns import copies
from advisor.turns.notes import Note, Notes


def keep(notes: Notes, note: Note) -> None:
    copies.keep(notes, note, Workspace.around(Path(note.root), config.load()))
