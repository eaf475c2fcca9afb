"""What `doctor` says of an installed plugin."""

import json
import os
from collections.abc import Iterator
from pathlib import Path

from advisor.core.records import Check, Json
from advisor.setup import install
from advisor.setup.install import payload
from advisor.system import process
from advisor.system.config import Settings


def checks(host: str, settings: Settings) -> Iterator[Check]:
    registrar, fix = install.registrar(host), f"Run `advisor install --agent {host}`."
    if not (source := registrar.source()):
        yield Check("plugin", "warn", "not installed", fix)
        return
    if not source.is_dir():
        yield Check("plugin", "fail", f"its folder, {source}, is gone", fix)
        return
    if not registrar.is_enabled():
        yield Check("plugin", "fail", "installed, but disabled", "Enable it in the host.")
    elif payload.is_outdated(source, registrar.manifests):
        yield Check("plugin", "warn", "installed, but out of date", "Run `advisor update`.")
    else:
        yield Check("plugin", "ok", f"installed from {source}")
    gate = payload.has_gate(source)
    yield Check("gate", "ok", f"installed. {registrar.GATE_NOTE}".strip() if gate else "off")
    try:
        seen = {"the tools": _preflight(payload.server(source))["settings_revision"]}
    except Exception:
        yield Check("server", "fail", "the MCP server does not start and answer", fix)
        return
    yield Check("server", "ok", "it starts and answers")
    seen["the shell route"] = _shell_revision(source)
    if others := [door for door, revision in seen.items() if revision != settings.revision]:
        yield Check("settings", "fail", f"{' and '.join(others)} read other settings", fix)
    else:
        yield Check("settings", "ok", "every door reads the same settings")


def _preflight(server: Json) -> Json:
    """Start the server as a host would, with next to no environment."""
    import anyio
    from mcp import ClientSession, StdioServerParameters, stdio_client

    async def call() -> Json:
        start = StdioServerParameters(**{key: server[key] for key in ("command", "args", "env")})
        with anyio.fail_after(30), open(os.devnull, "w") as log:
            async with stdio_client(start, log) as streams, ClientSession(*streams) as session:
                await session.initialize()
                return dict((await session.call_tool("preflight")).structured_content or {})

    return anyio.run(call)


def _shell_revision(source: Path) -> str | None:
    script = (
        '. ./scripts/environment.sh && exec "$python" "$isolated" -m advisor models show --json'
    )
    watch = process.within(30, "The shell route")
    done = process.run(["/bin/sh", "-c", script], cwd=source, watch=watch)
    return None if done.status else f"sha256:{json.loads(done.stdout)['sha256']}"
