"""Read what a command is handed on stdin or in a file, never past the limit."""

import os
from functools import cached_property
from pathlib import Path

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import INPUT_LIMIT
from advisor.exhibits.workspace import Workspace
from advisor.system import config, paths, streams

# How long a pipe may stay silent before it is taken to have been merely left open.
_IDLE_SECONDS = 5


class Inputs:
    @cached_property
    def workspace(self) -> Workspace:
        return Workspace.around(paths.current_folder(), config.load())

    def file(self, name: str, what: str) -> bytes:
        """It may lie anywhere, but for a denied folder."""
        self.workspace.admit_text_from(Path(os.path.realpath(name)))
        try:
            with open(name, "rb") as stream:
                data = stream.read(INPUT_LIMIT + 1)
        except OSError as error:
            message = f"Cannot read {name}: {error.strerror}."
            raise AdvisorError("usage", message, "Check the path.") from None
        return _within(INPUT_LIMIT, data, what)

    def document(self, name: str | None, what: str) -> str:
        """The text of that file or, without one, of stdin."""
        if name is not None and name != "-":
            data = self.file(name, what)
        elif streams.has_stdin():
            data = self.stdin(what)
        else:
            raise AdvisorError(
                "usage",
                f"{what} is expected on stdin, and nothing is piped in.",
                "Redirect a file into it, as with `< examples/decision.md`. See --help.",
            )
        return text.decode(data, what, "packet_invalid")

    def stdin(self, what: str, limit: int = INPUT_LIMIT) -> bytes:
        """To its end, however slowly it begins."""
        patience = self.workspace.settings.deadline_seconds
        try:
            return _within(limit, streams.read_stdin(limit, patience), what)
        except streams.Silent:
            raise _silent(patience, "Close it after the text.") from None

    def piped_if_ready(
        self, what: str, limit: int = INPUT_LIMIT, wait: float = _IDLE_SECONDS
    ) -> bytes | None:
        """Empty if nothing is piped in. None if a pipe is open, and says nothing within `wait`."""
        if not streams.has_stdin():
            return b""
        return self.stdin(what, limit) if streams.stdin_is_ready(wait) else None

    def context(self, patient: bool) -> str:
        """Piped material, which is not the caller's own words: stray bytes are replaced."""
        what = "The context"
        wait = self.workspace.settings.deadline_seconds if patient else _IDLE_SECONDS
        data = self.piped_if_ready(what, wait=wait)
        if data is None:
            hint = (
                "Redirect it from /dev/null or, if the text is slow to come, add --wait-for-stdin."
            )
            raise _silent(wait, hint)
        return as_material(data, what)


def as_material(data: bytes, what: str) -> str:
    if b"\0" in data:
        raise AdvisorError("usage", f"{what} is not UTF-8 text.", "Send text, saved as UTF-8.")
    return data.decode("utf-8-sig", errors="replace")


def _within(limit: int, data: bytes, what: str) -> bytes:
    if len(data) > limit:
        raise text.too_large(what, limit)
    return data


def _silent(seconds: float, hint: str) -> AdvisorError:
    return AdvisorError("usage", f"Stdin stayed open and silent for {seconds:g} s.", hint)
