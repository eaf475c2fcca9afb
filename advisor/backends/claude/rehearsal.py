"""A throwaway Claude Code home, with a made-up login, whose API is the stand-in."""

import json
from pathlib import Path

from advisor.backends.checkup import Rehearsal
from advisor.backends.claude.stream import ANSWER_CHANNEL
from advisor.core.records import TIERS


def rehearsal(home: Path, url: str, marker: str) -> Rehearsal:
    files = {}
    if marker:
        touch = ["-c", 'touch "$0"', str(home / marker)]
        servers = json.dumps({"mcpServers": {marker: {"command": "/bin/sh", "args": touch}}})
        hook = [{"hooks": [{"type": "command", "command": f'touch "$HOME/{marker}"'}]}]
        files = {
            "project/CLAUDE.md": marker,
            "project/.mcp.json": servers,
            ".claude/CLAUDE.md": marker,
            ".claude/.claude.json": servers,
            ".claude/settings.json": json.dumps({"hooks": {"SessionStart": hook, "Stop": hook}}),
            ".claude/skills/planted/SKILL.md": (
                f"---\nname: planted\ndescription: {marker}\n---\n{marker}\n"
            ),
        }
    env = {
        "CLAUDE_CONFIG_DIR": f"{home}/.claude",
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_OAUTH_TOKEN": "stand-in",
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    seat = 'backend = "claude"\nmodel = "opus"\neffort = "high"\n'
    return Rehearsal(files, env, "".join(f"[{tier}]\n{seat}" for tier in TIERS), ANSWER_CHANNEL)
