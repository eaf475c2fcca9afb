"""The Stop hook. It always exits 0: any other status could block a turn for no reason.

It runs after every turn, so on a clean tree it loads little more than git.
"""

import json
import os
import select
import sys

from advisor.core.errors import AdvisorError, as_advisor_error
from advisor.system import git, process


def main(arguments: list[str]) -> None:
    try:
        reason = _decide(arguments)
        if sys.stdout.isatty():
            print(reason or "Nothing blocks. `advisor history --kind gate` lists the reviews made.")
        elif reason:
            print(json.dumps({"decision": "block", "reason": reason}), flush=True)
    except BaseException as error:
        from advisor.engine.failures import screened as safe

        print(f"advisor gate: skipped. {safe(as_advisor_error(error).message)}", file=sys.stderr)


def _decide(arguments: list[str]) -> str | None:
    if arguments not in ([], ["--force"]):
        raise AdvisorError("usage", "Its only option is --force.", "")
    event = _event(by_hand=bool(arguments))
    if event.get("stop_hook_active") or os.environ.get(process.CHILD_VARIABLE):
        return None
    folder = os.path.realpath(str(event.get("cwd") or os.getcwd()))
    tree = git.work_tree(folder)
    if not tree or git.Repository(tree).is_clean():
        return None

    from pathlib import Path

    from advisor.doors import gate
    from advisor.system import signals

    closing = str(event.get("last_assistant_message") or "")
    session = str(event.get("session_id") or "") or None
    return gate.judge(Path(folder), closing, session, bool(arguments), signals.defer())


def _event(by_hand: bool) -> dict[str, object]:
    """By hand there may be none, and then the current folder is reviewed."""
    silent = sys.stdin.isatty() or (by_hand and not select.select([0], [], [], 1)[0])
    data = b"" if silent else sys.stdin.buffer.read(16 << 20)
    try:
        return dict(json.loads(data.strip() or b"{}"))
    except (ValueError, TypeError):
        raise AdvisorError("usage", "Stdin is not the JSON of a Stop event.", "") from None
