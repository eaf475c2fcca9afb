"""Records in the form of each host's, for threads too long or too odd to make with the host."""

import uuid
from datetime import UTC, datetime

THREAD = "01a2d76d-7e91-7d71-8c10-e6d0e5ccd527"


class Writer:
    def __init__(self, folder, started=None):
        self.folder = folder
        self.started = (
            datetime.fromtimestamp(started, UTC) if started else datetime.now(UTC)
        ).isoformat()


class Codex(Writer):
    def opening(self):
        meta = {"id": THREAD, "timestamp": self.started, "cwd": str(self.folder)}
        return [{"type": "session_meta", "payload": meta | {"model_provider": "openai"}}]

    def request(self, text):
        start = {"type": "event_msg", "payload": {"type": "task_started"}}
        return [start, self._item(type="UserMessage", content=[{"type": "text", "text": text}])]

    def command(self, text, status, output):
        ran = {"command": ["/bin/bash", "-lc", text], "cwd": self.folder.as_uri()}
        return [
            self._item(type="CommandExecution", **ran, aggregated_output=output, exit_code=status)
        ]

    def edit(self, name):
        changes = {str(self.folder / name): {"type": "update", "move_path": None}}
        return [self._item(type="FileChange", changes=changes, status="completed")]

    def _item(self, **item):
        return {"type": "event_msg", "payload": {"type": "item_completed", "item": item}}


class Claude(Writer):
    def opening(self):
        return [{"type": "api-request-route", "provider": "anthropic"}]

    def request(self, text):
        return [self._row("user", text)]

    def command(self, text, status, output):
        said = f"Exit code {status}\n{output}" if status else output
        return self._call("Bash", {"command": text}, said, is_error=bool(status))

    def edit(self, name):
        return self._call("Edit", {"file_path": str(self.folder / name)}, "Done.", is_error=False)

    def _call(self, tool, given, said, *, is_error):
        call = {"type": "tool_use", "id": uuid.uuid4().hex, "name": tool, "input": given}
        result = {"type": "tool_result", "tool_use_id": call["id"], "content": said}
        return [
            self._row("assistant", [call]),
            self._row("user", [result | {"is_error": is_error}]),
        ]

    def _row(self, role, content):
        place = {"cwd": str(self.folder), "sessionId": THREAD, "timestamp": self.started}
        return {"type": role, "message": {"role": role, "content": content}, **place}


WRITERS = {"codex": Codex, "claude": Claude}
