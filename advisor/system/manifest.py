"""plugin.toml."""

import tomllib

from advisor.core.records import Json
from advisor.system import paths


def load() -> Json:
    return tomllib.loads(paths.shipped("plugin.toml").read_text("utf-8"))
