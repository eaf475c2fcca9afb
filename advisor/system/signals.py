"""How a command ends when it is told to."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_STOPS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def interrupt() -> None:
    """Raise KeyboardInterrupt on a stop signal: right while there is nothing to clean up."""
    _handle(signal.default_int_handler)


def defer() -> threading.Event:
    """From now on only note a stop signal, so that clean-up is never cut short."""
    stop = threading.Event()
    _handle(lambda _number, _frame: stop.set())
    return stop


@contextmanager
def watching(watch: Callable[[], None]) -> Iterator[None]:
    """Call `watch` now and then during work that never yields. Only the main thread can."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGALRM, lambda _number, _frame: watch())
    signal.setitimer(signal.ITIMER_REAL, 0.5, 0.5)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def _handle(handler: Callable[[int, FrameType | None], object]) -> None:
    for number in _STOPS:
        # `nohup` asks for hang-ups to be ignored.
        if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, handler)
