"""Claude Code on this machine: its program, its settings and its transcripts."""

import os
from pathlib import Path

from advisor.hosts import traces
from advisor.system import programs

TITLE = "Claude Code"


def program() -> str:
    return programs.CLAUDE.find()


def home() -> Path:
    return programs.CLAUDE.home()


def settings_environment() -> dict[str, str]:
    """The variables that the user's settings give to Claude Code."""
    try:
        user = traces.record((home() / "settings.json").read_bytes())
    except OSError:
        return {}
    return {name: str(value) for name, value in traces.table(user, "env").items()}


def transcripts(thread_id: str, sessions: Path | None = None) -> list[Path]:
    projects = sessions or home() / "projects"
    try:
        candidates = [f"{projects}/{name}/{thread_id}.jsonl" for name in os.listdir(projects)]
    except OSError:
        return []
    return [Path(path) for path in candidates if os.path.isfile(path)]
