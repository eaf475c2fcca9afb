"""`inspect-parent-runtime.sh`: one line of JSON, exit 0, and nothing written or installed."""

import argparse
import json
from dataclasses import asdict
from pathlib import Path
from typing import NoReturn

from advisor.core.errors import AdvisorError
from advisor.doors.availability import Available, Unavailable
from advisor.roots import parents
from advisor.system import config


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise AdvisorError("usage", f"{message}.", "See --help.")


def main() -> None:
    parser = _Parser(prog="inspect-parent-runtime.sh", description=__doc__)
    parser.add_argument("--parent-thread", metavar="ID")
    parser.add_argument("--sessions-dir", metavar="DIR", type=Path)
    try:
        options = parser.parse_args()
        if not (found := parents.declared(options.parent_thread, options.sessions_dir)):
            raise AdvisorError(
                "parent_unavailable",
                "The environment names no parent thread.",
                "Run this from a Codex or Claude Code session.",
            )
        line = asdict(Available.to(found, config.load()))
    except Exception as error:
        line = asdict(Unavailable.because(error))
    print(json.dumps(line))


if __name__ == "__main__":
    main()
