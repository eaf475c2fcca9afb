"""Read what happened in a Claude Code thread from its transcript."""

import os
import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from advisor.core.records import Seat
from advisor.hosts import claude, traces
from advisor.roots import reading
from advisor.roots.claude import rows
from advisor.roots.claude.rows import Call, Ended, Position, Result, Row
from advisor.roots.events import Command, Edit, Event, History, Outcome, Provider, Request, ToolCall

_SHELLS = ("Bash", "PowerShell")
_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_READERS = (
    *("Read", "Grep", "Glob", "LSP", "WebFetch", "WebSearch", "ToolSearch", "Skill", "TodoWrite"),
    *("AskUserQuestion", "EnterPlanMode", "ExitPlanMode", "TaskCreate", "TaskUpdate", "TaskList"),
)
_OUR_TOOLS = "mcp__plugin_advisor_"
_CLOUDS = ("BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "GATEWAY", "ANTHROPIC_AWS")
_FAILURE = re.compile(r"Exit code (?P<status>[0-9]{1,9})\n?")
_NO_OUTPUT = "(Bash completed with no output)"
_SAVED_OUTPUT_END = 16_000


def thread(transcript: Path) -> History:
    allowance = reading.Allowance()
    return _history(transcript, reading.thread(transcript, rows.FORMAT, allowance), allowance)


def latest_turn(transcript: Path) -> History:
    return _history(transcript, reading.latest_turn(transcript, rows.FORMAT), reading.Allowance())


def provider_of(seat: Seat | None) -> str:
    """A seat goes wherever the environment sends Claude Code, as a root does."""
    env = dict(os.environ) | claude.settings_environment()
    url = env.get("ANTHROPIC_BASE_URL") or "https://api.anthropic.com"
    direct = re.match(r"https://api\.anthropic\.com(?:/|$)", url)
    switches = [env.get(f"CLAUDE_CODE_USE_{cloud}", "").lower() for cloud in _CLOUDS]
    in_cloud = any(switch in ("1", "true", "yes", "on") for switch in switches)
    return rows.ANTHROPIC if direct and not in_cloud else rows.ELSEWHERE


def _history(transcript: Path, found: list[Row], allowance: reading.Allowance) -> History:
    opening = reading.opening(transcript)
    first = next((record for record in opening if "cwd" in record or "message" in record), {})
    files = transcript.with_suffix("")
    found = _with_subagents(_without_rewound(found), files, allowance)
    return History(
        # A transcript that names no route is taken to have had the one that is in force now.
        events=(Provider(provider_of(None)), *_events(found, files)),
        started=reading.moment(first.get("timestamp")),
        folder=traces.string(first.get("cwd")),
    )


def _without_rewound(found: list[Row]) -> list[Row]:
    """When the user goes back, the requests since then are withdrawn. What was run did happen."""
    kept: list[Row] = []
    turn_starts: dict[int, int] = {}
    for row in found:
        if isinstance(row, Position):
            # A count that only starts afresh must not cost the thread all its requests.
            if row.turn > 1 and row.turn in turn_starts:
                start = turn_starts[row.turn]
                kept[start:] = [later for later in kept[start:] if not isinstance(later, Request)]
            turn_starts = {turn: at for turn, at in turn_starts.items() if turn < row.turn}
            turn_starts[row.turn] = len(kept)
        kept.append(row)
    return kept


def _with_subagents(found: list[Row], files: Path, allowance: reading.Allowance) -> list[Row]:
    def work_of(agent_id: str) -> list[Row]:
        path = files / "subagents" / f"agent-{agent_id}.jsonl"
        exists = re.fullmatch(r"[\w-]{1,80}", agent_id, re.ASCII) and path.is_file()
        work = reading.thread(path, rows.FORMAT, allowance) if exists else []
        return [row for row in work if isinstance(row, Call | Result | Ended)]

    agents = {row.call_id: row.agent_id for row in found if isinstance(row, Result)}
    heard = {
        agent_id: at
        for at, row in enumerate(found)
        if isinstance(row, Result | Ended) and (agent_id := agents.get(row.call_id))
    }
    return reading.with_subagents(found, heard, work_of)


def _events(found: list[Row], files: Path) -> Iterator[Event]:
    calls: dict[str, Call] = {}
    answered = {row.call_id for row in found if isinstance(row, Result)}
    ended = {row.call_id for row in found if isinstance(row, Ended) and row.status is not None}
    for row in found:
        if isinstance(row, Call):
            calls[row.id] = row
            yield ToolCall(row.tool, may_write=_may_write(row.tool))
            if row.tool in _SHELLS and row.id not in answered:
                yield _begun(row)
        elif isinstance(row, Result | Ended):
            if call := calls.get(row.call_id):
                yield from _effect(call, row, files, ends_later=row.call_id in ended)
        elif not isinstance(row, Position):
            yield row


def _effect(call: Call, row: Result | Ended, files: Path, *, ends_later: bool) -> Iterator[Event]:
    if isinstance(row, Ended):
        if call.tool in _SHELLS and row.status is not None:
            outcome: Outcome = "failed" if row.status else "passed"
            yield replace(_begun(call), outcome=outcome, status=row.status)
    elif call.tool in _SHELLS and not ends_later:
        yield _command(call, row, files)
    elif call.tool in _EDITORS and not row.is_error:
        path = call.arguments.get("file_path") or call.arguments.get("notebook_path")
        if isinstance(path, str):
            yield Edit(os.path.join(call.folder, path))


def _may_write(tool: str) -> bool:
    return tool not in (*_SHELLS, *_EDITORS, *_READERS) and not tool.startswith(_OUR_TOOLS)


def _begun(call: Call) -> Command:
    return Command(traces.string(call.arguments.get("command")) or "", call.folder, "unfinished")


def _command(call: Call, result: Result, files: Path) -> Command:
    begun = _begun(call)
    if result.unfinished:
        return begun
    if not result.is_error:
        output = _saved_output(result.saved_at, files) or result.text.removesuffix(_NO_OUTPUT)
        if result.excused:
            return replace(begun, outcome="failed", status=1, output=output)
        return replace(begun, outcome="passed", status=0, output=output)
    if failure := _FAILURE.match(result.text):
        output = result.text[failure.end() :]
        return replace(begun, outcome="failed", status=int(failure["status"]), output=output)
    return replace(begun, outcome="not run")


def _saved_output(saved_at: str | None, files: Path) -> str | None:
    """The transcript has only the start of a long output, and a test's verdict is at its end."""
    if not saved_at:
        return None
    try:
        with (files / "tool-results" / os.path.basename(saved_at)).open("rb") as stream:
            stream.seek(max(0, stream.seek(0, os.SEEK_END) - _SAVED_OUTPUT_END))
            return stream.read(_SAVED_OUTPUT_END).decode(errors="replace")
    except (OSError, ValueError):
        return None
