"""A throwaway Claude Code home, with a made-up login, whose API is the stand-in."""

import json
from pathlib import Path

from advisor.backends.checkup import Rehearsal
from advisor.backends.claude.stream import ANSWER_CHANNEL
from advisor.core.records import TIERS, Json

_SUBSCRIPTION = {
    "accessToken": "stand-in",
    "refreshToken": "stand-in",
    "expiresAt": 4_102_444_800_000,  # The year 2100, so that it is never refreshed.
    "scopes": ["user:inference", "user:profile"],
    "subscriptionType": "max",
}
_ACCOUNT = {
    "accountUuid": "00000000-0000-4000-8000-000000000001",
    "organizationUuid": "00000000-0000-4000-8000-000000000002",
    "emailAddress": "owner@example.invalid",
}
_SEAT = 'backend = "claude"\nmodel = "opus"\neffort = "high"\n'


def rehearsal(home: Path, url: str, marker: str) -> Rehearsal:
    state: Json = {"oauthAccount": _ACCOUNT}
    files = {".claude/.credentials.json": json.dumps({"claudeAiOauth": _SUBSCRIPTION})}
    if marker:
        touch = ["-c", 'touch "$0"', str(home / marker)]
        servers = {"mcpServers": {marker: {"command": "/bin/sh", "args": touch}}}
        hook = [{"hooks": [{"type": "command", "command": f'touch "$HOME/{marker}"'}]}]
        state |= servers
        files |= {
            "project/CLAUDE.md": marker,
            "project/.mcp.json": json.dumps(servers),
            ".claude/CLAUDE.md": marker,
            ".claude/settings.json": json.dumps({"hooks": {"SessionStart": hook, "Stop": hook}}),
            ".claude/skills/planted/SKILL.md": (
                f"---\nname: planted\ndescription: {marker}\n---\n{marker}\n"
            ),
        }
    files[".claude/.claude.json"] = json.dumps(state)
    env = {
        "CLAUDE_CONFIG_DIR": f"{home}/.claude",
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    return Rehearsal(files, env, "".join(f"[{tier}]\n{_SEAT}" for tier in TIERS), ANSWER_CHANNEL)
