"""Read what happened in a Codex thread from its transcript."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from advisor.core.records import Json, Seat
from advisor.hosts import codex, traces
from advisor.roots import reading
from advisor.roots.codex import rows
from advisor.roots.codex.rows import Answers, Goal, Questions, Row, Subagent
from advisor.roots.events import Command, Edit, Event, History, Provider, Request, TurnStart, Unread

_MOST_ANCESTORS = 20


def thread(transcript: Path) -> History:
    path = _current(transcript)
    newest = oldest = _meta(path)
    allowance = reading.Allowance()
    found: list[Row] = reading.thread(path, rows.FORMAT, allowance)
    # A fork, or a thread in which the user went back, holds only what is new since then.
    for _ in range(_MOST_ANCESTORS):
        base = traces.table(oldest, "history_base")
        if not (earlier := _base_file(path, base)):
            break
        end = traces.number(base.get("end_byte_offset"))
        found = reading.thread(earlier, rows.FORMAT, allowance, end) + found
        oldest = _meta(earlier)
    return _history(_with_subagents(found, path, allowance), newest=newest, oldest=oldest)


def latest_turn(transcript: Path) -> History:
    path = _current(transcript)
    meta = _meta(path)
    found = reading.latest_turn(path, rows.FORMAT)
    requests = [at for at, row in enumerate(found) if isinstance(row, Request)]
    if requests and TurnStart() not in found and not isinstance(found[0], Unread):
        # Where no turn is marked, the latest request began one.
        found = [TurnStart(), *found[requests[-1] :]]
    return _history(_with_subagents(found, path, reading.Allowance()), newest=meta, oldest=meta)


def provider_of(seat: Seat | None) -> str:
    """Who serves this seat; with none, a root that is started with no flag."""
    return codex.provider_of(seat, codex.user_config())


def _history(found: list[Row], *, newest: Json, oldest: Json) -> History:
    provider = Provider(traces.string(newest.get("model_provider")) or provider_of(None))
    folder = traces.string(oldest.get("cwd"))
    return History(
        events=(provider, *(_placed(event, folder or "") for event in _events(found))),
        started=reading.moment(oldest.get("timestamp")),
        folder=folder,
        lists_commands=newest.get("history_mode") != "legacy",
    )


def _placed(event: Event, folder: str) -> Event:
    """A path that is not given in full starts from the thread's folder."""
    if isinstance(event, Command) and not os.path.isabs(event.folder):
        return replace(event, folder=os.path.normpath(os.path.join(folder, event.folder)))
    return Edit(os.path.join(folder, event.path)) if isinstance(event, Edit) else event


def _meta(path: Path) -> Json:
    first = next(reading.opening(path), {})
    return {"timestamp": first.get("timestamp")} | traces.table(first, "payload")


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


def _with_subagents(found: list[Row], transcript: Path, allowance: reading.Allowance) -> list[Row]:
    def work_of(thread_id: str) -> list[Row]:
        paths = codex.transcripts(thread_id, _sessions(transcript))
        work = reading.thread(paths[0], rows.FORMAT, allowance) if paths else []
        return [row for row in work if isinstance(row, Command | Edit)]

    heard = {row.thread_id: at for at, row in enumerate(found) if isinstance(row, Subagent)}
    return reading.with_subagents(found, heard, work_of)


def _events(found: list[Row]) -> Iterator[Event]:
    asked: dict[str, Questions] = {}
    goals: set[str | None] = set()
    for row in found:
        if isinstance(row, Questions):
            asked[row.call_id] = row
        elif isinstance(row, Answers):
            questions = asked[row.call_id].texts if row.call_id in asked else {}
            for key in (key for key in questions if row.texts.get(key)):
                yield Request.answering(questions[key], row.texts[key])
        elif isinstance(row, Goal):
            if row.objective and goals.isdisjoint({row.objective, None}):
                yield Request(f"(Setting the thread's goal)\n{row.objective}")
            goals.add(row.objective)
        elif not isinstance(row, Subagent):
            yield row
