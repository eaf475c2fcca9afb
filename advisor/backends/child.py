"""Run a host's program as the advisor."""

import os
import socket
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from advisor.backends import failures
from advisor.backends.contract import Call
from advisor.core.errors import AdvisorError, sandboxed
from advisor.system import process, programs

_LOGGED_LINES = 40


class Launch(NamedTuple):
    argv: list[str]
    env: dict[str, str]
    stdin: bytes


def environment(call: Call, base: Mapping[str, str]) -> dict[str, str]:
    """In or below a git work tree, a host would run its filters and report its remote."""
    kept = {
        name: value
        for name, value in base.items()
        if not name.startswith("GIT_") and name != "OLDPWD"
    }
    return kept | {
        "GIT_CEILING_DIRECTORIES": str(call.empty_folder.parent),
        "PWD": str(call.empty_folder),
        process.CHILD_VARIABLE: "1",
    }


def require_access(home: Path, host_title: str) -> None:
    """With no network, or no home to write to, a child could only fail, and slowly."""
    # The variable alone proves nothing: it is also set for commands that run outside.
    if os.environ.get("CODEX_SANDBOX_NETWORK_DISABLED"):
        try:
            socket.socket().close()
        except PermissionError:
            raise sandboxed("it may not use the network") from None
    if home.exists() and not os.access(home, os.W_OK):
        raise unwritable(home, host_title)


def unwritable(home: Path, host_title: str) -> AdvisorError:
    if programs.may_be_sandboxed():
        return sandboxed(f"it may not write to {home}")
    message = f"{host_title} cannot write to its folder, {home}."
    return AdvisorError("host_failed", message, "Make that folder writable.")


def run(launch: Launch, call: Call, host_title: str) -> process.Finished:
    try:
        done = process.run(
            launch.argv, env=launch.env, stdin=launch.stdin, cwd=call.empty_folder, watch=call.watch
        )
    except OSError as error:
        raise failures.host_failed(host_title, str(error.strerror)) from None
    for line in done.stderr.splitlines()[-_LOGGED_LINES:]:
        call.log(line)
    if done.overflowed:
        said = f"it printed more than {process.OUTPUT_LIMIT:,} bytes."
        raise failures.host_failed(host_title, said)
    return done
