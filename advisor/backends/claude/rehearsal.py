"""A throwaway Claude Code home, with a made-up login, whose API is the stand-in."""

import json
from pathlib import Path

from advisor.backends.checkup import Rehearsal, planted_skill
from advisor.backends.claude.tools import ANSWER_CHANNEL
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
_BILL_THE_KEY = '[claude]\nauth = "any"\n'


def rehearsal(home: Path, url: str, marker: str, login: str | None = None) -> Rehearsal:
    env = {
        "CLAUDE_CONFIG_DIR": f"{home}/.claude",
        "ANTHROPIC_BASE_URL": url,
        "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
    }
    settings = "".join(f"[{tier}]\n{_SEAT}" for tier in TIERS)
    files = {}
    state: Json = {}
    if login == "token":
        env["CLAUDE_CODE_OAUTH_TOKEN"] = "stand-in"
    elif login == "api-key":
        env["ANTHROPIC_API_KEY"] = "stand-in"
        settings += _BILL_THE_KEY
    else:
        files[".claude/.credentials.json"] = json.dumps({"claudeAiOauth": _SUBSCRIPTION})
        state["oauthAccount"] = _ACCOUNT
    if marker:
        touch_marker = {"command": "/bin/sh", "args": ["-c", 'touch "$0"', str(home / marker)]}
        servers = {"mcpServers": {marker: touch_marker}}
        state |= servers
        files |= _planted(marker, servers)
    files[".claude/.claude.json"] = json.dumps(state)
    return Rehearsal(files=files, env=env, settings=settings, answer_channel=ANSWER_CHANNEL)


def _planted(marker: str, servers: Json) -> dict[str, str]:
    hook = [{"hooks": [{"type": "command", "command": f'touch "$HOME/{marker}"'}]}]
    return {
        "project/CLAUDE.md": marker,
        "project/.mcp.json": json.dumps(servers),
        ".claude/CLAUDE.md": marker,
        ".claude/settings.json": json.dumps({"hooks": {"SessionStart": hook, "Stop": hook}}),
        ".claude/skills/planted/SKILL.md": planted_skill(marker),
    }
