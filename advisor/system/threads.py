"""Run a few functions at once. `concurrent.futures` would add `logging` to every start."""

import threading
from collections.abc import Callable
from typing import Generic, TypeVar

T = TypeVar("T")


class Task(Generic[T]):
    def __init__(self, work: Callable[[], T]) -> None:
        self._work = work
        self._results: list[T] = []
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._keep, daemon=True)

    def start(self) -> "Task[T]":
        self._thread.start()
        return self

    def result(self) -> T:
        """Wait for the result, or raise the error."""
        self._thread.join()
        if self._error:
            raise self._error
        return self._results[0]

    def _keep(self) -> None:
        try:
            self._results.append(self._work())
        except BaseException as error:
            self._error = error
