"""Codex's command line, and its small commands that call no model."""

import json
from collections.abc import Mapping

from advisor.core.records import Json
from advisor.hosts import codex
from advisor.system import process, programs


def run(
    *arguments: str,
    watch: process.Watch,
    env: Mapping[str, str] | None = None,
    cwd: process.Folder = "/",
) -> process.Finished:
    program = codex.program()
    env = env or programs.environment_for(program)
    return process.run([program, *arguments], env=env, cwd=cwd, watch=watch)


def overrides(keys: Json) -> list[str]:
    """The arguments that set these keys of config.toml for one run."""
    arguments = []
    for key, value in keys.items():
        arguments += ["-c", f"{key}={_inline_toml(value)}"]
    return arguments


def _inline_toml(value: object) -> str:
    """TOML on one line, without the time that `tomlkit` takes to load."""
    if isinstance(value, dict):
        pairs = [f"{_inline_toml(key)}={_inline_toml(item)}" for key, item in value.items()]
        return "{" + ",".join(pairs) + "}"
    if isinstance(value, list):
        return "[" + ",".join(_inline_toml(item) for item in value) + "]"
    # A JSON string is a TOML string, but for the character DEL.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
