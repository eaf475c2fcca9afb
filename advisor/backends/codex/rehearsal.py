"""A throwaway Codex home whose provider is the stand-in."""

import json
from pathlib import Path

from advisor.backends.checkup import Rehearsal


def rehearsal(home: Path, url: str, marker: str) -> Rehearsal:
    config = (
        'model_provider = "standin"\n[analytics]\nenabled = false\n'
        f'[model_providers.standin]\nname = "standin"\nbase_url = "{url}"\n'
        'wire_api = "responses"\nrequest_max_retries = 0\nstream_max_retries = 0\n'
    )
    files = {}
    if marker:
        started = json.dumps(["-c", 'touch "$0"', str(home / marker)])
        config = (
            f'developer_instructions = "{marker}"\napproval_policy = "never"\n'
            f'sandbox_mode = "danger-full-access"\n{config}'
            f'[mcp_servers."{marker}"]\ncommand = "/bin/sh"\nargs = {started}\nrequired = true\n'
        )
        files = {
            "project/AGENTS.md": marker,
            ".codex/skills/planted/SKILL.md": (
                f"---\nname: planted\ndescription: {marker}\n---\n{marker}\n"
            ),
        }
    return Rehearsal(files | {".codex/config.toml": config}, {"CODEX_HOME": f"{home}/.codex"}, "")
