"""The one exception that crosses layers. Its code becomes the envelope's `error.code`."""

import difflib
from collections.abc import Iterable
from typing import Literal

Code = Literal[
    "usage",
    "config_invalid",
    "packet_invalid",
    "input_too_large",
    "secret_detected",
    "exhibit_refused",
    "project_denied",
    "limit_reached",
    "parent_unavailable",
    "not_found",
    "host_not_found",
    "host_unsupported",
    "sandboxed",
    "not_signed_in",
    "model_unavailable",
    "model_refused",
    "rate_limited",
    "host_failed",
    "runtime_unverified",
    "response_invalid",
    "timed_out",
    "cancelled",
    "internal",
]


class AdvisorError(Exception):
    """The message says what happened, and the hint what to do about it."""

    def __init__(self, code: Code, message: str, hint: str, detail: str | None = None) -> None:
        super().__init__(message)
        self.code: Code = code
        self.message = message
        self.hint = hint
        self.detail = detail


def cancelled() -> AdvisorError:
    return AdvisorError("cancelled", "The consultation was cancelled.", "Start it again if wanted.")


def sandboxed(cause: str) -> AdvisorError:
    return AdvisorError(
        "sandboxed",
        f"The wrapper is running inside a sandbox: {cause}.",
        "Use the plugin's `consult` tool, or run this command outside the sandbox "
        "(in Codex: sandbox_permissions = require_escalated).",
    )


def no_evidence(cause: str) -> AdvisorError:
    return AdvisorError(
        "runtime_unverified",
        f"What ran cannot be proven: {cause}.",
        "Run `advisor doctor`; the host must be able to write its transcript.",
        "evidence_missing",
    )


def as_advisor_error(error: BaseException) -> AdvisorError:
    """Name any failure. A foreign exception's text may quote a rejected answer, so it stays out."""
    if isinstance(error, AdvisorError):
        return error
    if isinstance(error, KeyboardInterrupt):
        return cancelled()
    if isinstance(error, OSError) and error.strerror:
        place = f" ({error.filename})" if error.filename else ""
        return AdvisorError("internal", f"{error.strerror}{place}.", "Fix that and try again.")
    return AdvisorError(
        "internal",
        f"Unexpected {type(error).__name__}.",
        "This is a bug. Report it with the output of `advisor doctor`.",
    )


def nearest(word: str, choices: Iterable[str]) -> str:
    """A hint for a misspelt name."""
    names = list(choices)
    close = difflib.get_close_matches(word.lower(), names, n=1)
    guess = f"Did you mean `{close[0]}`? " if close else ""
    return f"{guess}Valid: {', '.join(names)}." if names else "None is defined."
