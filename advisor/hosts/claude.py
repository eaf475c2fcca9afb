"""Claude Code on this machine: its program, its settings and its transcripts."""

import os
from pathlib import Path

from advisor.hosts import traces
from advisor.system import programs

TITLE = "Claude Code"


def program() -> str:
    return programs.find(
        "claude",
        "claude_agent_sdk",
        "_bundled/claude",
        "Install Claude Code (npm install -g @anthropic-ai/claude-code)",
    )


def home() -> Path:
    return Path(os.environ.get("CLAUDE_CONFIG_DIR") or Path.home() / ".claude").absolute()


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
