"""What a failure of Codex means. It gives little but its own words."""

import re
import shlex

from advisor.backends import child, failures
from advisor.backends.failures import says
from advisor.core.errors import AdvisorError
from advisor.hosts import codex
from advisor.system import keys, process

_RECIPE_REFUSED = (
    r"unknown configuration field.*-c/",
    r"unknown feature",
    r"unexpected argument",
    r"unrecognized subcommand",
)
_SIGNED_OUT = (
    r"not logged in",
    r"(sign|log) in again",
    r"unauthorized \(401\)",
    r"workspace missing from routing discovery",
    # It renews a login only after the provider has turned that login down.
    r"/oauth/token",
    r"(failed to|could not be) refresh",
)
_STATUS = re.compile(r"status:? (?P<status>[45]\d\d)\b")
_MISSING_KEY = re.compile(r"Missing environment variable: `(?P<variable>[^`]+)`")
# Codex's words for any HTTP 500.
_SERVER_ERROR = r"experiencing high demand"


def named(said: str, *, category: str = "") -> AdvisorError:
    """`category` is Codex's own name for the failure, which only the transcript has."""
    status = _status(said)
    if "policy" in category or category == "invalid_prompt":
        return failures.model_refused(said)
    if says(said, "failed to initialize in-process app-server client"):
        return child.unwritable(codex.home(), codex.TITLE)
    if says(said, *_RECIPE_REFUSED):
        return failures.unsupported(codex.TITLE, said)
    if missing := _MISSING_KEY.search(said):
        return keys.missing(missing["variable"], "Codex's provider")
    if status == 401 or says(said, *_SIGNED_OUT):
        return failures.not_signed_in(codex.TITLE, said, sign_in_hint())
    if says(said, r"model provider .{0,140} not found"):
        hint = "Define it in Codex's config.toml, or change the seat's `provider`."
        return AdvisorError("host_failed", f"Codex failed: {said}", hint)
    if says(said, "failed to load (bootstrap )?config", "error loading config"):
        hint = f"Correct Codex's own settings, in {codex.home() / 'config.toml'}."
        return AdvisorError("host_failed", f"Codex failed: {said}", hint)
    if says(said, "no rollout found"):
        return failures.thread_gone(codex.TITLE)
    common = failures.of_provider(codex.TITLE, said, status)
    return common or failures.host_failed(codex.TITLE, said, status)


def from_stderr(stderr: str) -> AdvisorError:
    """By the fatal message, without the log lines and warnings that healthy runs print too."""
    lines = stderr.strip().splitlines()
    for position, line in enumerate(lines):
        if line.lower().startswith("error"):
            return named(" ".join(lines[position:]))
    return named(" ".join(lines[-3:]))


def sign_in_hint() -> str:
    where = "" if process.on_path("codex") else f" (here: {shlex.quote(codex.program())} login)"
    return f"Run `codex login`{where}. Without an account, try `advisor selftest`."


def _status(said: str) -> int | None:
    if found := _STATUS.search(said):
        return int(found["status"])
    return 500 if says(said, _SERVER_ERROR) else None
