"""A repository in which a test plays the user, and then the agent's turn."""

import os
import subprocess
import tempfile
import time
from pathlib import Path

from advisor.exhibits.workspace import Workspace
from advisor.system import config
from advisor.turns import change, copies, state
from advisor.turns.authorship import Authorship
from advisor.turns.notes import Note, Notes

IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "test"), ("EMAIL", "test@example.invalid"))
}


def numbered(count=40, **replaced):
    """Lines l1, l2, …, with some replaced: numbered(l3="other")."""
    names = (f"l{number}" for number in range(1, count + 1))
    return "".join(f"{replaced.get(name, name)}\n" for name in names)


class Tree:
    def __init__(self, home):
        self.home = Path(home).resolve()
        self.root = self.home / "pro ject"
        self.root.mkdir()
        self.notes = Notes(str(self.home / "advisor"))
        self.sh("git init -q -b main")

    def sh(self, script, cwd=None):
        env = {"PATH": os.environ["PATH"], "HOME": str(self.home), "GIT_EDITOR": "true"}
        done = subprocess.run(
            ["sh", "-ec", script], cwd=cwd or self.root, env=env | IDENTITY, capture_output=True
        )
        assert done.returncode == 0, (script, done.stdout, done.stderr)
        return done.stdout.decode()

    def write(self, name, content):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())

    def commit(self, files, message="change"):
        for name, content in files.items():
            self.write(name, content)
        self.sh(f"git add -A && git commit -q --allow-empty -m '{message}'")

    @property
    def workspace(self):
        return Workspace.around(self.root, config.load())

    def begin(self):
        self.note = Note(
            thread="thread",
            turn="turn",
            host="hook",
            transcript="",
            root=str(self.root),
            started=time.time(),
            start=state.observe(str(self.root)),
        )
        self.notes.save(self.note)
        if self.notes.lacks_copies(self.note):
            copies.keep(self.notes, self.note, self.workspace)

    def end(self, authorship=None):
        return change.of_turn(
            workspace=self.workspace,
            notes=self.notes,
            note=self.notes.load("thread"),
            end=state.observe(str(self.root)),
            authorship=authorship or Authorship(),
            folder=Path(tempfile.mkdtemp(dir=self.home)),
        )

    def changed(self, authorship=None):
        """Each file's changed lines, as `+text` and `-text`; or why it was left out."""
        return {
            one.path: one.omitted or [line.mark + line.text for line in one.lines() if line.mark]
            for one in self.end(authorship).subject.exhibits
        }

    def kept(self):
        return b"".join(path.read_bytes() for path in Path(self.notes.copies).iterdir())
