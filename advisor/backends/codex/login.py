"""How the owner's Codex signs in. Codex is asked; no file of credentials is opened."""

import os
from pathlib import Path

from advisor.backends.codex import command, failure
from advisor.core.errors import AdvisorError
from advisor.core.records import Check, Json, Seat
from advisor.hosts import codex, traces
from advisor.system import keys, process
from advisor.system.config import Settings

LOGINS = {
    "provider": "a provider of your own",
    "chatgpt": "a ChatGPT login",
    "api-key": "an API key",
}
_KEYS = ("CODEX_API_KEY", "CODEX_ACCESS_TOKEN")
_CONNECTION = ("CODEX_HOME", "CODEX_SQLITE_HOME", "CODEX_CA_CERTIFICATE", "OPENAI_BASE_URL")
_SYSTEM_SETTINGS = Path("/etc/codex")


def variables() -> list[str]:
    names = [*_CONNECTION, *_KEYS]
    for provider in traces.table(codex.user_config(), "model_providers").values():
        names.append(traces.table(provider).get("env_key", ""))
        names += traces.table(provider, "env_http_headers").values()
    return [name for name in names if name and isinstance(name, str)]


def sign_in(settings: Settings) -> Check:
    config = codex.user_config()
    try:
        ways = [_way_in(provider, config) for provider in _providers_in_use(settings, config)]
    except AdvisorError as error:
        return Check("sign_in", "fail", error.message, error.hint)
    return Check("sign_in", "ok", "; ".join(ways))


def login_in_use(settings: Settings) -> str:
    config = codex.user_config()
    if not _uses_openai_login(_providers_in_use(settings, config)[0], config):
        return "provider"
    if os.environ.get("CODEX_API_KEY") or "API key" in _status().stderr:
        return "api-key"
    return "chatgpt"


def require(seat: Seat, config: Json, watch: process.Watch) -> None:
    """Before 0.177, a Codex with no login goes on retrying for minutes.

    `codex login status` is believed only where nothing else could be signing Codex in.
    """
    if seat.provider or config.keys() & {"model_provider", "openai_base_url"}:
        return
    if any(os.environ.get(name) for name in (*_KEYS, "OPENAI_BASE_URL")):
        return
    if (codex.home() / "auth.json").exists() or _SYSTEM_SETTINGS.exists():
        return
    if "Not logged in" in command.run("login", "status", watch=watch).stderr:
        raise failure.named("Not logged in.")


def _providers_in_use(settings: Settings, config: Json) -> list[str]:
    seats = [seat for seat in settings.seats.values() if seat.backend == "codex"]
    if not seats:
        return [codex.provider_of(None, config)]
    return list(dict.fromkeys(codex.provider_of(seat, config) for seat in seats))


def _uses_openai_login(provider: str, config: Json) -> bool:
    details = traces.table(config, "model_providers", provider)
    if details.get("env_key"):
        return False
    return provider == codex.OPENAI or bool(details.get("requires_openai_auth"))


def _way_in(provider: str, config: Json) -> str:
    """In words for a report. Where there is none, the error that a consultation would end in."""
    if _uses_openai_login(provider, config):
        return _way_into_openai()
    _require_defined(provider)
    key = traces.string(traces.table(config, "model_providers", provider).get("env_key"))
    if key is None:
        return f"provider `{provider}`, which needs no Codex login"
    if not os.environ.get(key):
        raise keys.missing(key, f"the provider `{provider}`")
    return f"provider `{provider}`, with the key in {key}"


def _way_into_openai() -> str:
    # `codex login status` says "Not logged in" for a key that works.
    for key in _KEYS:
        if os.environ.get(key):
            return f"with the key in {key}"
    status = _status()
    if status.status:
        raise failure.from_stderr(status.stderr)
    # Its own words would show part of an API key.
    return "with ChatGPT" if "ChatGPT" in status.stderr else "with a saved key"


def _require_defined(provider: str) -> None:
    """Codex has built-in providers and several layers of settings, so it has to load them."""
    choice = command.overrides({"model_provider": provider})
    done = command.run("features", "list", *choice, watch=process.within(20, "codex features list"))
    if done.status:
        raise failure.from_stderr(done.stderr)


def _status() -> process.Finished:
    return command.run("login", "status", watch=process.within(20, "codex login status"))
