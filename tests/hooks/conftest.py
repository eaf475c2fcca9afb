import json
import sys
import threading
import time
from datetime import UTC, datetime

import pytest

from advisor.doors import hooks
from advisor.system import signals


class Thread:
    """An agent's thread as its host shows it to the hooks, which run in this process."""

    def __init__(self, desk, name, run):
        self._desk, self._name, self._run = desk, name, run
        self._turns = 0
        self.transcript = desk.home / f"rollout-{name}.jsonl"
        self._record("session_meta", id=name, cwd=str(desk.project), model_provider="openai")

    def prompt(self, words="Do the job.", **fields):
        self._turns += 1
        self._record("event_msg", type="task_started", turn_id=self.turn)
        self.item(type="UserMessage", content=[{"type": "text", "text": words}])
        return self.send("UserPromptSubmit", prompt=words, **fields)

    def goes_on(self):
        """A turn with no prompt. A file's time is a tick behind the clock's."""
        self._turns += 1
        time.sleep(0.02)
        self._record("event_msg", type="task_started", turn_id=self.turn)
        time.sleep(0.02)

    def runs(self, command, status=0):
        ran = {"command": ["sh", "-c", command], "cwd": str(self._desk.project)}
        self.item(type="CommandExecution", status="completed", exit_code=status, **ran)

    def writes(self, name, content):
        path = self._desk.write(name, content)
        self.item(type="FileChange", status="completed", changes={str(path): {"type": "add"}})

    def stop(self, *flags, again=False, closing="Done.", **fields):
        given = {"stop_hook_active": again, "last_assistant_message": closing} | fields
        return self.send("Stop", *flags, **given)

    def send(self, name, *flags, **fields):
        return self._run(json.dumps(self.event(name, **fields)).encode(), *flags)

    def event(self, name, **fields):
        return {
            "hook_event_name": name,
            "session_id": self._name,
            "turn_id": self.turn,
            "transcript_path": str(self.transcript),
            "cwd": str(self._desk.project),
        } | fields

    @property
    def turn(self):
        return f"turn-{self._turns}"

    def item(self, **item):
        self._record("event_msg", type="item_completed", turn_id=self.turn, item=item)

    def _record(self, kind, **payload):
        record = {"timestamp": datetime.now(UTC).isoformat(), "type": kind, "payload": payload}
        with self.transcript.open("a") as stream:
            print(json.dumps(record, separators=(",", ":")), file=stream)


class Said(dict):
    @property
    def line(self):
        return self.get("systemMessage", "")

    @property
    def blocks(self):
        return self.get("decision") == "block"


@pytest.fixture
def hook(desk, monkeypatch, capfd):
    """Runs `advisor gate` on these bytes, and holds what it prints to the hosts' contract."""
    monkeypatch.setattr(signals, "defer", threading.Event)

    def run(data, *flags):
        (desk.home / "event").write_bytes(data)
        with (desk.home / "event").open() as stdin:
            monkeypatch.setattr(sys, "stdin", stdin)
            hooks.main(list(flags))
        out, err = capfd.readouterr()
        said = Said(json.loads(out or "{}"))
        assert said.line.isprintable()
        assert err in ("", f"{said.line}\n")
        assert set(said) <= {"systemMessage", "decision", "reason", "hookSpecificOutput"}
        return said

    return run


@pytest.fixture
def threads(desk, hook):
    desk.commit({"README.md": "A project.\n"})
    return lambda name: Thread(desk, name, hook)


@pytest.fixture
def agent(threads):
    return threads("first")
