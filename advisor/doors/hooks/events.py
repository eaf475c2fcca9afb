"""What a host tells a hook, and what it takes for an answer. Both hosts use the same words."""

import json
import os
import sys

PROMPT = "UserPromptSubmit"
STOP = "Stop"
BEFORE_TOOL = "PreToolUse"

_LONGEST_EVENT = 64 << 20
_FIRST_LINE = 4096
_PATIENCE_BY_HAND_SECONDS = 1


class BadEvent(Exception):
    """Its text is a sentence for the user."""


class Event:
    """A field that is missing, or is not text, is empty. With no event at all, it is a Stop."""

    def __init__(self, fields: dict[str, object]) -> None:
        self.name = _text(fields, "hook_event_name") or STOP
        self.thread = _text(fields, "session_id")
        self.turn = _text(fields, "turn_id") or _text(fields, "prompt_id")
        self.transcript = _path(fields, "transcript_path")
        self.host = _host_of(self.transcript)
        self.folder = _path(fields, "cwd")
        self.closing = _text(fields, "last_assistant_message")
        # Some hook, not always ours, has already sent the agent back to work in this turn.
        self.was_sent_back = fields.get("stop_hook_active") is True
        # Codex runs the prompt's hook for a sub-agent too, under the id of the root's thread.
        self.is_a_subagents = bool(_text(fields, "agent_id"))
        # Claude Code can end a turn while a sub-agent works on, and begins one when that is done.
        self.subagent_works_on = _lists_a_subagent(fields.get("background_tasks"))
        self.is_a_tasks_report = _text(fields, "prompt").startswith("<task-notification>")
        self.tool = _text(fields, "tool_name")
        given = fields.get("tool_input")
        self.plan = _text(given, "plan") if isinstance(given, dict) else ""


class Reply:
    """`message` is one line for the person. `objection` sends the agent back to work."""

    def __init__(self, message: str = "", objection: str = "", failed: bool = False) -> None:
        self.message = message
        self.objection = objection
        self.failed = failed


def _host_of(transcript: str) -> str:
    """No field of an event names its host. Its transcript does, by its name or its first line."""
    if not transcript:
        return "hook"
    if os.path.basename(transcript).startswith("rollout-"):
        return "codex"
    if not os.path.isfile(transcript) or not os.access(transcript, os.R_OK):
        return "claude"
    with open(transcript, "rb") as stream:
        return "codex" if b'"session_meta"' in stream.readline(_FIRST_LINE) else "claude"


def read(by_hand: bool) -> Event:
    if sys.stdin is None or sys.stdin.isatty() or (by_hand and _stdin_is_idle()):
        return Event({})
    return parse(sys.stdin.buffer.read(_LONGEST_EVENT))


def parse(data: bytes) -> Event:
    try:
        fields = json.loads(data.strip() or b"{}")
    except (ValueError, RecursionError):
        fields = None
    if not isinstance(fields, dict):
        raise BadEvent("Stdin is not the JSON of a hook's event.")
    return Event(fields)


def write(reply: Reply, event: Event) -> None:
    # Not through sys.stdout: if that cannot be flushed, Python exits with another status than 0.
    try:
        if os.isatty(1):
            quiet = "Nothing to review. `advisor history --kind gate` lists the reviews made."
            _put(1, "\n".join(filter(None, [reply.message or quiet, reply.objection])))
        elif reply.message:
            _put(1, json.dumps(as_json(reply, event)))
            if reply.failed:
                _put(2, reply.message)
    except OSError:
        return


def as_json(reply: Reply, event: Event) -> dict[str, object]:
    answer: dict[str, object] = {"systemMessage": reply.message}
    if reply.objection and event.name == BEFORE_TOOL:
        answer["hookSpecificOutput"] = {
            "hookEventName": BEFORE_TOOL,
            "permissionDecision": "deny",
            "permissionDecisionReason": reply.objection,
        }
    elif reply.objection:
        answer |= {"decision": "block", "reason": reply.objection}
    return answer


def _put(descriptor: int, line: str) -> None:
    with open(descriptor, "wb", closefd=False) as stream:
        stream.write(f"{line}\n".encode(errors="replace"))


def _stdin_is_idle() -> bool:
    from advisor.system import streams

    return not streams.stdin_is_ready(_PATIENCE_BY_HAND_SECONDS)


def _lists_a_subagent(tasks: object) -> bool:
    listed = tasks if isinstance(tasks, list) else []
    return any(isinstance(task, dict) and task.get("type") == "subagent" for task in listed)


def _text(fields: dict[str, object], key: str) -> str:
    value = fields.get(key)
    return value if isinstance(value, str) else ""


def _path(fields: dict[str, object], key: str) -> str:
    path = _text(fields, key)
    if "\0" in path:
        raise BadEvent(f"The event's {key} is not a path.")
    return path
