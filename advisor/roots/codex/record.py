"""Read what happened in a Codex thread from its transcript."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from advisor.core.records import Json, Seat
from advisor.hosts import codex, traces
from advisor.roots import reading
from advisor.roots.events import (
    Command,
    Edit,
    Event,
    History,
    Outcome,
    Provider,
    Request,
    ToolCall,
    TurnStart,
)

_MOST_ANCESTORS = 20
_REQUEST = re.compile(rb'"(?:UserMessage|user_message|task_started)"')
_EVENT = re.compile(
    rb'"(?:item_completed|user_message|patch_apply_end|task_started|thread_settings_applied'
    rb'|\w{1,30}_call)"'
)
# A record names its type before its content.
_TYPE_WITHIN = 500
# The editor's extension puts its open tabs and selected text before the user's words.
_AFTER_EDITOR_CONTEXT = "## My request for Codex:"
# These change no file, or their work appears as commands and edits.
_ACCOUNTED_FOR = (
    *("exec", "wait", "exec_command", "write_stdin", "shell", "shell_command", "apply_patch"),
    *("update_plan", "view_image", "sleep", "request_user_input", "request_user_input_async"),
    *("web_search_call", "tool_search_call"),
)


def thread(transcript: Path) -> History:
    path = _current(transcript)
    newest = oldest = _meta(path)
    allowance = reading.Allowance()
    events: list[Event] = reading.thread(path, _FORMAT, allowance)
    # A fork, or a thread in which the user went back, holds only what is new since then.
    for _ in range(_MOST_ANCESTORS):
        base = traces.table(oldest, "history_base")
        if not (earlier := _base_file(path, base)):
            break
        end = traces.number(base.get("end_byte_offset"))
        events = reading.thread(earlier, _FORMAT, allowance, end) + events
        oldest = _meta(earlier)
    return _history(events, newest=newest, oldest=oldest)


def latest_turn(transcript: Path) -> History:
    path = _current(transcript)
    meta = _meta(path)
    return _history(reading.latest_turn(path, _FORMAT), newest=meta, oldest=meta)


def provider_of(seat: Seat | None) -> str:
    """Who serves this seat; with none, a root that is started with no flag."""
    default = traces.string(codex.user_config().get("model_provider")) or "openai"
    return seat.provider if seat and seat.provider else default


def _history(events: list[Event], *, newest: Json, oldest: Json) -> History:
    provider = Provider(traces.string(newest.get("model_provider")) or "openai")
    return History(
        events=(provider, *events),
        started=reading.moment(oldest.get("timestamp")),
        folder=traces.string(oldest.get("cwd")),
        lists_commands=newest.get("history_mode") != "legacy",
    )


def _meta(path: Path) -> Json:
    return traces.table(next(reading.opening(path), {}), "payload")


def _current(transcript: Path) -> Path:
    """When the user goes back, the thread goes on in a new file, `…-THREAD_ID_FILE_ID.jsonl`."""
    thread_id = traces.string(_meta(transcript).get("id")) or ""
    if not traces.is_thread_id(thread_id):
        return transcript
    later = codex.files_named(f"-{thread_id}_", _sessions(transcript))
    # These ids begin with the time.
    return max(later, key=lambda path: path.name.rpartition("_")[2], default=transcript)


def _base_file(transcript: Path, base: Json) -> Path | None:
    file_id = traces.string(base.get("thread_id")) or ""
    if not traces.is_thread_id(file_id):
        return None
    return next(iter(codex.files_named(f"{file_id}.jsonl", _sessions(transcript))), None)


def _sessions(transcript: Path) -> Path | None:
    return next((folder for folder in transcript.parents if folder.name == "sessions"), None)


def _events(record: Json) -> Iterator[Event]:
    payload = traces.table(record, "payload")
    kind = traces.string(payload.get("type")) or ""
    if record.get("type") == "response_item" and kind.endswith("_call"):
        name = traces.string(payload.get("name")) or kind
        yield ToolCall(name, may_write=name not in _ACCOUNTED_FOR)
    elif record.get("type") != "event_msg":
        return
    elif kind == "item_completed":
        yield from _item(traces.table(payload, "item"))
    elif kind == "task_started":
        yield TurnStart()
    elif kind == "thread_settings_applied":
        if provider := traces.table(payload, "thread_settings").get("model_provider_id"):
            yield Provider(str(provider))
    # A thread that an old version began has these two in place of items.
    elif kind == "user_message":
        yield from _request([payload.get("message")])
    elif kind == "patch_apply_end" and payload.get("success"):
        yield from _edits(payload)


def _item(item: Json) -> Iterator[Event]:
    kind = item.get("type")
    if kind == "UserMessage":
        parts = traces.items(item.get("content"))
        yield from _request([traces.table(part).get("text") for part in parts])
    elif kind == "CommandExecution":
        yield _command(item)
    elif kind == "FileChange" and item.get("status") == "completed":
        yield from _edits(item)
    elif kind in ("McpToolCall", "DynamicToolCall"):
        name = traces.string(item.get("tool")) or kind
        yield ToolCall(name, may_write=item.get("server") != "advisor")


def _request(parts: list[object]) -> Iterator[Request]:
    written = "\n".join(part for part in parts if isinstance(part, str))
    if words := written.rpartition(_AFTER_EDITOR_CONTEXT)[2].strip():
        yield Request(words)


def _command(item: Json) -> Command:
    words = [word for word in traces.items(item.get("command")) if isinstance(word, str)]
    in_shell = len(words) == 3 and words[1] in ("-c", "-lc")
    status = item.get("exit_code") if type(item.get("exit_code")) is int else None
    folder = traces.string(item.get("cwd")) or ""
    if folder.startswith("file://"):
        folder = unquote(folder.removeprefix("file://"))
    return Command(
        text=words[2] if in_shell else shlex.join(words),
        folder=folder,
        outcome=_outcome(status),
        status=status,
        output=traces.string(item.get("aggregated_output")) or "",
    )


def _outcome(status: int | None) -> Outcome:
    if status is None:
        return "not run"
    # Codex gives -1 to a command that it ended itself, such as a server at the end of a turn.
    if status == -1:
        return "unfinished"
    return "failed" if status else "passed"


def _edits(patch: Json) -> Iterator[Edit]:
    for path, change in traces.table(patch, "changes").items():
        for changed in (path, traces.string(traces.table(change).get("move_path"))):
            if changed and os.path.isabs(changed):
                yield Edit(changed)


_FORMAT = reading.Format[Event](
    may_matter=lambda line: bool(_EVENT.search(line, 0, _TYPE_WITHIN)),
    may_be_request=lambda line: bool(_REQUEST.search(line, 0, _TYPE_WITHIN)),
    parse=_events,
)
