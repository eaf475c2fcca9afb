"""Stand in for the MCP server while its environment is made. Arguments are the server's.

A host waits about a second for a server's tools, and pip takes longer. So this answers from
first_use.json, and at the first call after the set-up it starts the real server, and passes
everything on to it.

It needs only the standard library of Python 3.8, so that it can report a Python that is too old.
"""

from __future__ import annotations

import itertools
import json
import os
import shlex
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from typing import IO, Any

SCRIPTS = Path(__file__).resolve().parent
# Generated from the real server: its greeting, its tools, and the envelope of a refusal.
TOOLS = json.loads((SCRIPTS.parent / "advisor/doors/mcp/tools.json").read_bytes())
CANNED = json.loads((SCRIPTS / "first_use.json").read_bytes())
# Codex may update the plugin meanwhile, so only the set-up knows which interpreter it has made.
SET_UP = 'here=$0; . "$here/environment.sh"; prepare && printf %s "$python"'
# Below the 30 s after which Codex's `exec` tool stops waiting for a call.
WAIT_SECONDS = 20
METHOD_NOT_FOUND = -32601


class NotReady(Exception):
    def __init__(self, detail: str, message: str, hint: str) -> None:
        self.error = {"code": "internal", "detail": detail, "message": message, "hint": hint}


class SetUp:
    """The making of the environment. It carries on when the host ends this server."""

    def __init__(self) -> None:
        self._start()

    def _start(self) -> None:
        self._log = tempfile.TemporaryFile()  # noqa: SIM115
        self._has_failed = False
        self._process = subprocess.Popen(
            ["/bin/sh", "-c", SET_UP, SCRIPTS],
            cwd="/",
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=self._log,
            start_new_session=True,
        )

    def interpreter(self) -> bytes:
        """Wait a little for it. After a failure has been reported, it is tried again."""
        if self._has_failed:
            self._start()
        try:
            status = self._process.wait(WAIT_SECONDS)
        except subprocess.TimeoutExpired:
            raise NotReady(
                "environment_pending",
                "The plugin is still installing its Python libraries, as it does on first use.",
                "Nothing was sent. Make the same call again in a minute.",
            ) from None
        if status != 0:
            self._has_failed = True
            by_hand = shlex.join([str(SCRIPTS / "advisor"), "--version"])
            raise NotReady(
                "no_environment",
                f"The plugin could not make its Python environment: {self._last_words()}.",
                f"Fix that and call again. To try by hand, run `{by_hand}`.",
            )
        return self._process.communicate()[0]

    def _last_words(self) -> str:
        self._log.seek(0)
        return " ".join(self._log.read().decode(errors="replace").split())[-800:].rstrip(".")


def main(arguments: list[str]) -> None:
    set_up = SetUp()
    handshake: list[bytes] = []
    for line in sys.stdin.buffer:
        message = parsed(line)
        method = message.get("method")
        if method in ("initialize", "notifications/initialized"):
            handshake.append(line)
        if method is None or "id" not in message:
            continue
        if method != "tools/call":
            reply(message, answer(message))
            continue
        try:
            python = set_up.interpreter()
        except NotReady as problem:
            reply(message, {"result": refusal(message["params"]["name"], problem.error)})
        else:
            hand_over([python, "-I", "-m", "advisor", "mcp", *arguments], handshake, line)


def parsed(line: bytes) -> dict[str, Any]:
    try:
        return dict(json.loads(line))
    except (ValueError, TypeError):
        return {}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    if request["method"] == "initialize":
        versions = CANNED["protocol_versions"]
        asked = request["params"]["protocolVersion"]
        version = asked if asked in versions else versions[-1]
        return {"result": {"protocolVersion": version, **CANNED["greeting"]}}
    if request["method"] == "tools/list":
        return {"result": {"tools": TOOLS}}
    if request["method"] == "ping":
        return {"result": {}}
    # A host that first tries `server/discover` then falls back to `initialize`.
    return {"error": {"code": METHOD_NOT_FOUND, "message": "Method not found"}}


def refusal(tool: str, error: dict[str, Any]) -> dict[str, Any]:
    if tool == "preflight":
        message = f"{error['message']} {error['hint']}"
        result = {"status": "unavailable", "reason_type": error["detail"], "message": message}
    else:
        result = {**CANNED["refusal"], "error": error}
    text = {"type": "text", "text": json.dumps(result)}
    return {"content": [text], "structuredContent": result, "isError": True}


def reply(request: dict[str, Any], outcome: dict[str, Any]) -> None:
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **outcome}), flush=True)


def hand_over(command: list[str | bytes], handshake: list[bytes], call: bytes) -> None:
    """Repeat the host's handshake to the real server, and then only carry messages."""
    # The server looks up Claude Code's current thread by the id of the host's process.
    env = {**os.environ, "ADVISOR_HOST_PID": str(os.getppid())}
    server = subprocess.Popen(command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert server.stdin and server.stdout  # noqa: PT018
    server.stdin.writelines(handshake)
    server.stdin.flush()
    server.stdout.readline()  # The host has had its answer to `initialize`.
    threading.Thread(target=forward_requests, args=(call, server.stdin), daemon=True).start()
    for line in server.stdout:
        sys.stdout.buffer.write(line)
        sys.stdout.buffer.flush()
    # An ordinary exit aborts while another thread is reading stdin.
    os._exit(server.wait())


def forward_requests(first: bytes, server: IO[bytes]) -> None:
    with server:
        for line in itertools.chain([first], sys.stdin.buffer):
            server.write(line)
            server.flush()


if __name__ == "__main__":
    main(sys.argv[1:])
