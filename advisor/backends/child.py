"""Run a host's program as the advisor."""

import os
from collections.abc import Mapping
from dataclasses import dataclass

from advisor.backends import failures
from advisor.backends.contract import Call
from advisor.system import process

_LOGGED_LINES = 40


@dataclass(frozen=True)
class Launch:
    argv: list[str]
    env: dict[str, str]
    stdin: bytes


def child_environment(call: Call, base: Mapping[str, str] = os.environ) -> dict[str, str]:
    """In or below a git work tree, a host would run its filters and report its remote."""
    env = {k: v for k, v in base.items() if not k.startswith("GIT_") and k != "OLDPWD"}
    return env | {
        "GIT_CEILING_DIRECTORIES": str(call.empty_folder.parent),
        "PWD": str(call.empty_folder),
        process.CHILD_VARIABLE: "1",
    }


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
