"""The host programs, each behind the `Backend` protocol. Each is loaded only when it is used."""

import importlib
from typing import cast

from advisor.backends.contract import Backend

# Each host's variable for the thread that runs a command. The first that is set wins.
PARENT_VARIABLES = {"codex": "CODEX_THREAD_ID", "claude": "CLAUDE_CODE_SESSION_ID"}


def get(name: str) -> Backend:
    return cast(Backend, importlib.import_module(f"{__name__}.{name}").BACKEND)
