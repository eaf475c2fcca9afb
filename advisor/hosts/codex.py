"""Codex on this machine: its program, its settings and its transcripts."""

import os
import time
import tomllib
from pathlib import Path

from advisor.core.records import Json, Seat
from advisor.system import programs

TITLE = "Codex"
OPENAI = "openai"
_DAY = 24 * 60 * 60


def program() -> str:
    return programs.CODEX.find()


def home() -> Path:
    return programs.CODEX.home()


def user_config() -> Json:
    """Empty if it cannot be read: Codex itself then says what is wrong with it."""
    try:
        return tomllib.loads((home() / "config.toml").read_text("utf-8-sig"))
    except (OSError, ValueError):
        return {}


def provider_of(seat: Seat | None, config: Json) -> str:
    if seat and seat.provider:
        return seat.provider
    return str(config.get("model_provider", OPENAI))


def transcripts(thread_id: str, sessions: Path | None = None) -> list[Path]:
    return files_named(f"-{thread_id}.jsonl", sessions)


def files_named(part: str, sessions: Path | None = None) -> list[Path]:
    """The transcripts, archived or not, that have this in their name."""
    sessions = sessions or home() / "sessions"
    return _search(list({sessions, sessions.parent / "archived_sessions"}), part)


def fresh_transcripts(thread_id: str) -> list[Path]:
    """Try the day that a UUIDv7 gives, and its neighbours, since folders are in local time."""
    milliseconds = int(thread_id.replace("-", "")[:12], 16)
    born = milliseconds / 1000
    days = [time.strftime("%Y/%m/%d", time.gmtime(born + shift)) for shift in (-_DAY, 0, _DAY)]
    nearby = _search([home() / "sessions" / day for day in days], f"-{thread_id}.jsonl")
    return nearby or transcripts(thread_id)


def _search(folders: list[Path], part: str) -> list[Path]:
    """A walk that looks only at names, since there may be tens of thousands of threads."""
    found = []
    waiting = [str(folder) for folder in folders]
    while waiting:
        folder = waiting.pop()
        try:
            names = os.listdir(folder)
        except OSError:
            continue
        for name in names:
            if part in name and name.endswith(".jsonl"):
                found.append(Path(folder, name))
            elif "." not in name and not os.path.islink(f"{folder}/{name}"):
                waiting.append(f"{folder}/{name}")
    return [path for path in found if path.is_file()]
