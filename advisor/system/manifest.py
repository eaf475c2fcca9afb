"""plugin.toml, whose comments say what each key is for."""

import tomllib
from dataclasses import dataclass

from advisor.system import paths

# The names of environment variables, in groups.
Variables = dict[str, list[str]]


@dataclass(frozen=True, kw_only=True)
class Plugin:
    name: str
    marketplace: str
    description: str
    author: str
    license: str
    skill: str
    trigger: str
    instructions: str
    variables: Variables
    marketplace_variables: Variables


def load() -> Plugin:
    return Plugin(**tomllib.loads(paths.shipped("plugin.toml").read_text("utf-8")))
