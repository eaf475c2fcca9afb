"""The note that the hooks keep of each thread's latest turn, in the product's own folder."""

import json
import os
import time

from advisor.turns.state import ABSENT, NESTED, Checkout, State

# How far the gate has come in a turn.
OPEN = "open"
BLOCKED = "blocked"
FIX_CHECKED = "fix checked"

MOST_COPIES = 2000
_KEPT_SECONDS = 2 * 24 * 3600
_SWEEP_EVERY_SECONDS = 3600
_NOTE = ".note"


class Note:
    """`start` is the tree when the prompt arrived, and `judged` when the gate last dealt with it.

    `assumed` says that nobody saw the turn begin, so its start is taken to be the last commit.
    `review` is the id of the turn's latest review. If that blocked it, `if_unfixed` is what the
    user is told should the agent change nothing.
    """

    def __init__(
        self,
        *,
        thread: str,
        turn: str,
        host: str,
        transcript: str,
        root: str,
        started: float,
        start: State,
        earlier_starts: list[float] | None = None,
        assumed: bool = False,
        judged: State | None = None,
        stage: str = OPEN,
        review: str = "",
        if_unfixed: str = "",
        subagent_works_on: bool = False,
        has_subagents_work: bool = False,
    ) -> None:
        self.thread = thread
        self.turn = turn
        self.host = host
        self.transcript = transcript
        self.root = root
        self.started = started
        self.start = start
        # When the thread's turns before this one began.
        self.earlier_starts = earlier_starts or []
        self.assumed = assumed
        self.judged = judged
        self.stage = stage
        self.review = review
        self.if_unfixed = if_unfixed
        # What a sub-agent does after a turn has ended belongs to the turn that its report begins.
        self.subagent_works_on = subagent_works_on
        self.has_subagents_work = has_subagents_work

    @property
    def last_seen(self) -> State:
        return self.judged or self.start

    def covers(self, work_tree: str) -> bool:
        return any(f"{self.root}/{prefix}" == f"{work_tree}/" for prefix in self.start)

    def turns_since(self, moment: float) -> int:
        """How many of the thread's turns reach past that moment, counting one under way then."""
        return 1 + len([one for one in (*self.earlier_starts, self.started) if one > moment])

    def files_to_copy(self) -> dict[str, str]:
        """The stamp and path of each dirty file that this turn, or the thread's next, needs."""
        wanted: dict[str, str] = {}
        for state in (self.start, self.judged or {}):
            dirty = [
                (stamp, prefix + path)
                for prefix, checkout in state.items()
                for path, stamp in checkout.dirty.items()
                if stamp not in (ABSENT, NESTED)
            ]
            wanted.update(dirty[:MOST_COPIES])
        return wanted


class Notes:
    def __init__(self, home: str) -> None:
        self.folder = os.path.join(home, "turns")
        # Each is named by its file's stamp, so turns and threads share them.
        self.copies = os.path.join(self.folder, "copies")

    def load(self, thread: str) -> Note | None:
        return _read(self._path(thread, _NOTE))

    def save(self, note: Note) -> None:
        self._write(self._path(note.thread, _NOTE), json.dumps(note, default=vars))

    def forget(self, note: Note) -> None:
        remove(self._path(note.thread, _NOTE))

    def alongside(self, note: Note) -> list[Note]:
        """The other threads in the same tree whose agents were at work during this turn."""
        return [
            other
            for other in self._all()
            if other.thread != note.thread
            and other.root == note.root
            and _modified(other.transcript) >= note.started
        ]

    def lacks_copies(self, note: Note) -> bool:
        return not note.files_to_copy().keys() <= set(os.listdir(self.copies))

    def plan_was_challenged(self, thread: str, turn: str) -> bool:
        try:
            with open(self._path(thread, ".plan"), encoding="utf-8") as stream:
                return stream.read() == json.dumps(turn)
        except FileNotFoundError:
            return False

    def mark_plan_challenged(self, thread: str, turn: str) -> None:
        """Apart from the note, since Codex runs this hook and the gate at the same time."""
        self._write(self._path(thread, ".plan"), json.dumps(turn))

    def forget_plan(self, thread: str) -> None:
        remove(self._path(thread, ".plan"))

    def sweep_is_due(self) -> bool:
        return _age(os.path.join(self.folder, "swept")) > _SWEEP_EVERY_SECONDS

    def sweep(self) -> None:
        """Remove old notes, and every copy that no note needs."""
        self._write(os.path.join(self.folder, "swept"), "")
        # Listed first: a note is always saved before its copies are made.
        copies = os.listdir(self.copies)
        for entry in os.scandir(self.folder):
            if entry.is_file() and _age(entry.path) > _KEPT_SECONDS:
                remove(entry.path)
        needed = {stamp for note in self._all() for stamp in note.files_to_copy()}
        for name in copies:
            if name.partition(".")[0] not in needed:
                remove(os.path.join(self.copies, name))

    def _all(self) -> list[Note]:
        names = [name for name in os.listdir(self.folder) if name.endswith(_NOTE)]
        notes = [_read(os.path.join(self.folder, name)) for name in names]
        return [note for note in notes if note]

    def _path(self, thread: str, suffix: str) -> str:
        name = thread.encode(errors="replace").hex()[-200:]
        return os.path.join(self.folder, name + suffix)

    def _write(self, path: str, content: str) -> None:
        for folder in (os.path.dirname(self.folder), self.folder, self.copies):
            os.makedirs(folder, mode=0o700, exist_ok=True)
        write_whole(path, content.encode())


def write_whole(path: str, content: bytes) -> None:
    """Another hook sees all of the file or none of it."""
    draft = f"{path}.{os.getpid()}"
    try:
        with open(draft, "wb") as stream:
            stream.write(content)
        os.replace(draft, path)
    finally:
        remove(draft)


def remove(path: str) -> None:
    try:  # noqa: SIM105 - contextlib is one more import
        os.unlink(path)
    except FileNotFoundError:
        pass


def _age(path: str) -> float:
    return time.time() - _modified(path)


def _modified(path: str) -> float:
    try:
        return os.stat(path).st_mtime
    except (OSError, ValueError):
        return 0


def _read(path: str) -> Note | None:
    """A note that is damaged, or that another version wrote, is no note."""
    try:
        with open(path, "rb") as stream:
            fields = json.load(stream)
        for key in ("start", "judged"):
            if fields[key] is not None:
                fields[key] = {prefix: Checkout(**one) for prefix, one in fields[key].items()}
        return Note(**fields)
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return None
