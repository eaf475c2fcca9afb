"""The process behind a background job or a tool call. See `background` for the other end."""

import json
import sys
from contextlib import suppress

from advisor.core import plain, text
from advisor.jobs import messages, running
from advisor.jobs.messages import Begun, Finished, Message, Progressed
from advisor.jobs.request import Request
from advisor.system import detached, signals, streams


def main() -> None:
    request = plain.load(Request, json.loads(sys.stdin.buffer.read()))
    detached.become_orphan()
    envelope = running.run(
        request,
        progress=lambda who, what: _tell(Progressed(text.one_line(who), text.one_line(what))),
        stop=signals.defer(),
        on_begin=lambda envelope, stored: _tell(Begun(envelope.to_line(), stored)),
    )
    _tell(Finished(envelope.to_line()))


def _tell(message: Message) -> None:
    """The caller may have stopped listening. The answer is in the store all the same."""
    with suppress(OSError):
        streams.write_stdout(messages.to_line(message))


if __name__ == "__main__":
    main()
