"""How Codex signs in, and what its failures mean."""

import os
import re
import shlex
from pathlib import Path

from advisor.backends import failures
from advisor.core.errors import AdvisorError, sandboxed
from advisor.core.records import Check, Json, Seat
from advisor.hosts import traces
from advisor.hosts.codex import home, program, user_config
from advisor.system import process
from advisor.system.config import Settings

_KEYS = ("CODEX_API_KEY", "CODEX_ACCESS_TOKEN")


def variables() -> list[str]:
    names = ["CODEX_HOME", "CODEX_SQLITE_HOME", "CODEX_CA_CERTIFICATE", "OPENAI_BASE_URL", *_KEYS]
    for provider in map(traces.table, traces.table(user_config(), "model_providers").values()):
        names += [provider.get("env_key", ""), *traces.table(provider, "env_http_headers").values()]
    return [name for name in names if name and isinstance(name, str)]


def sign_in(settings: Settings) -> Check:
    config = user_config()
    provider = str(config.get("model_provider", "openai"))
    details = traces.table(config, "model_providers", provider)
    if key := traces.string(details.get("env_key")):
        if os.environ.get(key):
            return Check("sign_in", "ok", f"provider `{provider}`, with the key in {key}")
        return Check("sign_in", "fail", f"provider `{provider}` needs {key}", f"Set {key}.")
    # `codex login status` says "Not logged in" for a provider or key that works.
    if provider != "openai" and not details.get("requires_openai_auth"):
        return Check("sign_in", "ok", f"provider `{provider}`, which needs no Codex login")
    if key := next((name for name in _KEYS if os.environ.get(name)), None):
        return Check("sign_in", "ok", f"with the key in {key}")
    done = _login_status(process.within(20, "codex login status"))
    if done.status:
        return Check("sign_in", "fail", "not signed in", _sign_in_hint())
    # Its own words would show part of an API key.
    return Check(
        "sign_in", "ok", "with ChatGPT" if "ChatGPT" in done.stderr else "with a saved key"
    )


def require_login(config: Json, seat: Seat, watch: process.Watch) -> None:
    """Before 0.177, a Codex with no login goes on retrying for minutes.

    `codex login status` is believed only where nothing else could be signing Codex in.
    """
    elsewhere = (
        seat.provider
        or config.keys() & {"model_provider", "openai_base_url", "profile"}
        or any(os.environ.get(name) for name in (*_KEYS, "OPENAI_BASE_URL"))
        or any(map(Path.exists, (home() / "auth.json", Path("/etc/codex"))))
    )
    if not elsewhere and "Not logged in" in _login_status(watch).stderr:
        raise failure("Not logged in.")


def _sign_in_hint() -> str:
    where = "" if process.on_path("codex") else f" (here: {shlex.quote(program())} login)"
    return f"Run `codex login`{where}. Without an account, try `advisor selftest`."


def _login_status(watch: process.Watch) -> process.Finished:
    return process.run([program(), "login", "status"], watch=watch)


def failure(said: str) -> AdvisorError:
    """Name a failure from Codex's own words, which are all that it gives."""

    def says(pattern: str) -> bool:
        return bool(re.search(pattern, said, re.IGNORECASE))

    if says("failed to initialize in-process app-server client"):
        return sandboxed("Codex cannot write to its home")
    if says(
        r"unknown configuration field.*-c/|unknown feature|unexpected argument|unrecognized sub"
    ):
        return failures.unsupported("Codex", said)
    if says(r"not logged in|status:? 401|missing environment variable|(sign|log) in again"):
        return AdvisorError("not_signed_in", f"Codex is not signed in: {said}", _sign_in_hint())
    if says(r"usage limit|status:? 429|rate.limit|quota|out of credits"):
        return failures.rate_limited(said)
    if says(
        r"model_not_found|\bmodel\b(?! provider).{0,160}(not (exist|found|supported|available))"
    ):
        return failures.model_unavailable(said)
    if says(r"model provider .{0,140} not found"):
        hint = "Define it in Codex's config.toml, or change the seat's `provider`."
        return AdvisorError("host_failed", f"Codex failed: {said}", hint)
    if says("no rollout found"):
        return failures.thread_gone("Codex")
    return failures.host_failed("Codex", said)


def last_words(stderr: str) -> str:
    """The fatal message, without the log lines and warnings that healthy runs print too."""
    lines = stderr.strip().splitlines()
    start = next((n for n, line in enumerate(lines) if line.lower().startswith("error")), -3)
    return " ".join(lines[start:])
