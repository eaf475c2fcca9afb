"""What one line of a Codex transcript says."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import dataclass
from urllib.parse import unquote

from advisor.core.records import Json
from advisor.hosts import traces
from advisor.roots import reading
from advisor.roots.events import (
    Command,
    Edit,
    Event,
    Outcome,
    Provider,
    Request,
    ToolCall,
    TurnStart,
)

_REQUEST = re.compile(rb'"(?:UserMessage|user_message|task_started|thread_goal_updated)"')
_EVENT = re.compile(
    rb'"(?:item_completed|user_message|patch_apply_end|task_started|thread_settings_applied'
    rb'|thread_goal_updated|\w{1,30}_call|\{\\"answers\\)"'
)
# A record names its type before its content or, if its keys are sorted, after it.
_TYPE_WITHIN = 500
# The editor's extension puts its open tabs and selected text before the user's words.
_AFTER_EDITOR_CONTEXT = "## My request for Codex:"
# These change no file, or their work appears as commands and edits.
_ACCOUNTED_FOR = (
    *("exec", "wait", "exec_command", "write_stdin", "shell", "shell_command", "apply_patch"),
    *("update_plan", "view_image", "sleep", "request_user_input", "request_user_input_async"),
    *("web_search_call", "tool_search_call"),
)


@dataclass(frozen=True)
class Questions:
    """The root asks the user. The questions, like the answers, are by their ids."""

    call_id: str
    texts: dict[str, str]


@dataclass(frozen=True)
class Answers:
    call_id: str
    texts: dict[str, str]


@dataclass(frozen=True)
class Goal:
    """The thread's goal. With no objective, the root is setting one of its own."""

    objective: str | None


@dataclass(frozen=True)
class Subagent:
    thread_id: str


Row = Event | Questions | Answers | Goal | Subagent


def _rows(record: Json) -> Iterator[Row]:
    payload = traces.table(record, "payload")
    kind = traces.string(payload.get("type")) or ""
    if kind == "task_started":
        yield TurnStart(reading.moment(record.get("timestamp")))
    elif record.get("type") == "event_msg":
        yield from _event(kind, payload)
    elif record.get("type") == "response_item" and kind.endswith("_call"):
        yield from _call(traces.string(payload.get("name")) or kind, payload)
    elif kind == "function_call_output":
        yield _answers(payload)


def _call(name: str, call: Json) -> Iterator[Row]:
    yield ToolCall(name, may_write=name not in _ACCOUNTED_FOR)
    if name == "create_goal" or "tools.create_goal" in str(call.get("input")):
        yield Goal(None)
    if name == "request_user_input":
        questions = traces.tables(_decoded(call, "arguments").get("questions"))
        texts = {str(one.get("id")): str(one.get("question")) for one in questions}
        yield Questions(str(call.get("call_id")), texts)


def _answers(result: Json) -> Answers:
    texts = {
        key: "\n".join(map(str, traces.items(traces.table(chosen).get("answers"))))
        for key, chosen in traces.table(_decoded(result, "output"), "answers").items()
    }
    return Answers(str(result.get("call_id")), texts)


def _decoded(holder: Json, key: str) -> Json:
    return traces.record(str(holder.get(key)).encode(errors="replace")) or {}


def _event(kind: str, payload: Json) -> Iterator[Row]:
    if kind == "item_completed":
        yield from _item(traces.table(payload, "item"))
    elif kind == "thread_settings_applied":
        if provider := traces.table(payload, "thread_settings").get("model_provider_id"):
            yield Provider(str(provider))
    elif kind == "thread_goal_updated":
        yield Goal(traces.string(traces.table(payload, "goal").get("objective")) or "")
    # A thread that an old version began has these two in place of items.
    elif kind == "user_message":
        yield from _request([payload.get("message")])
    elif kind == "patch_apply_end" and payload.get("success"):
        yield from _edits(payload)


def _item(item: Json) -> Iterator[Row]:
    kind = item.get("type")
    if kind == "UserMessage":
        content = item.get("content", item.get("text"))
        yield from _request([part.get("text") for part in traces.tables(content)] or [content])
    elif kind == "CommandExecution":
        yield _command(item)
    elif kind == "FileChange" and item.get("status", "completed") == "completed":
        yield from _edits(item)
    elif kind == "SubAgentActivity" and traces.is_thread_id(str(item.get("agent_thread_id"))):
        yield Subagent(item["agent_thread_id"])
    elif kind in ("McpToolCall", "DynamicToolCall"):
        name = traces.string(item.get("tool")) or kind
        yield ToolCall(name, may_write=item.get("server") != "advisor")


def _request(parts: list[object]) -> Iterator[Request]:
    written = "\n".join(part for part in parts if isinstance(part, str))
    if words := written.rpartition(_AFTER_EDITOR_CONTEXT)[2].strip():
        yield Request(words)


def _command(item: Json) -> Command:
    status = item.get("exit_code") if type(item.get("exit_code")) is int else None
    folder = traces.string(item.get("cwd")) or ""
    if folder.startswith("file://"):
        folder = unquote(folder.removeprefix("file://"))
    return Command(
        text=_as_typed(item.get("command")),
        folder=folder,
        outcome=_outcome(status, item.get("status")),
        status=status,
        output=traces.string(item.get("aggregated_output")) or "",
    )


def _as_typed(command: object) -> str:
    if isinstance(command, str):
        return command
    words = [word for word in traces.items(command) if isinstance(word, str)]
    in_shell = len(words) == 3 and words[1] in ("-c", "-lc")
    return words[-1] if in_shell or len(words) == 1 else shlex.join(words)


def _outcome(status: int | None, in_words: object) -> Outcome:
    if status is None and in_words == "failed":
        return "failed"
    if status is None:
        return "not run" if in_words == "declined" else "unfinished"
    # Codex gives -1 to a command that it ended itself, such as a server at the end of a turn.
    if status == -1:
        return "unfinished"
    return "failed" if status else "passed"


def _edits(patch: Json) -> Iterator[Edit]:
    paths = [change.get("path") for change in traces.tables(patch.get("changes"))]
    for path, change in traces.table(patch, "changes").items():
        paths += [path, traces.table(change).get("move_path")]
    yield from (Edit(path) for path in paths if path and isinstance(path, str))


def _has(kinds: re.Pattern[bytes], line: bytes) -> bool:
    start = max(0, len(line) - _TYPE_WITHIN) if line.startswith(b'{"payload"') else 0
    return bool(kinds.search(line, 0, _TYPE_WITHIN) or (start and kinds.search(line, start)))


FORMAT = reading.Format[Row](
    may_matter=lambda line: _has(_EVENT, line),
    may_be_request=lambda line: _has(_REQUEST, line),
    parse=_rows,
)
