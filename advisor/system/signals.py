"""How a command ends when it is told to."""

import signal
import threading
from collections.abc import Callable
from types import FrameType


def interrupt() -> None:
    """Raise KeyboardInterrupt on a stop signal: right while there is nothing to clean up."""
    _handle(signal.default_int_handler)


def defer() -> threading.Event:
    """From now on only note a stop signal, so that clean-up is never cut short."""
    stop = threading.Event()
    _handle(lambda _number, _frame: stop.set())
    return stop


def end_at_once() -> None:
    """Let a stop signal end this process, with no clean-up."""
    _handle(signal.SIG_DFL)


def _handle(handler: Callable[[int, FrameType | None], object] | signal.Handlers) -> None:
    signal.signal(signal.SIGINT, handler)
    signal.signal(signal.SIGTERM, handler)
    # `nohup` asks for hang-ups to be ignored.
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, handler)
