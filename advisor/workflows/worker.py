"""The process behind a background job or a tool call. See `background` for the other end."""

import json
import os
import pickle
import sys
from contextlib import suppress


def main() -> None:
    # An orphan is out of reach of a host that ends its server's whole process tree.
    if os.fork():
        os._exit(0)
    from advisor.engine import consult
    from advisor.system import signals
    from advisor.workflows import results

    stop = signals.defer()
    admitted = pickle.load(sys.stdin.buffer)
    try:
        report = consult.carry_out(admitted, lambda *message: _tell(message), stop)
        _tell(report)
        if not sys.stdin.buffer.read(1):
            results.keep(report)
    finally:
        admitted.lease.release()


def _tell(message: object) -> None:
    with suppress(BrokenPipeError):
        sys.stdout.buffer.write(json.dumps(message).encode() + b"\n")
        sys.stdout.buffer.flush()


if __name__ == "__main__":
    main()
