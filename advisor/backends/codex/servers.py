"""Keep the user's MCP servers out of a child. Each must be switched off by name."""

import json
from collections.abc import Mapping

from advisor.backends import failures
from advisor.backends.codex import command, failure
from advisor.backends.contract import Call
from advisor.core.records import Json
from advisor.hosts import codex, traces


def all_disabled(call: Call, config: Json, env: Mapping[str, str]) -> Json:
    """The value of `mcp_servers` that disables those of every layer of Codex's settings.

    It is one table, because a dotted key cannot spell every name.
    """
    # The listing would otherwise call each server that we know of, and wait for the silent ones.
    quiet = {
        "features.plugins": False,
        "features.apps": False,
        "mcp_servers": {name: {"enabled": False} for name in traces.table(config, "mcp_servers")},
    }
    arguments = ["mcp", "list", "--json", *command.overrides(quiet)]
    done = command.run(*arguments, cwd=call.empty_folder, env=env, watch=call.watch)
    if done.status:
        raise failure.from_stderr(done.stderr)
    try:
        return {str(server["name"]): _disabled(server) for server in json.loads(done.stdout)}
    except (ValueError, TypeError, KeyError):
        raise failures.unsupported(codex.TITLE, "it cannot list its MCP servers.") from None


def _disabled(server: Json) -> Json:
    """Codex reads our entry before it has fetched an employer's, so ours must be whole alone."""
    if "url" in server["transport"]:
        return {"enabled": False, "url": "https://disabled.invalid"}
    return {"enabled": False, "command": "false"}
