"""How Claude Code signs in, and which of its variables a child is given."""

import os
import re

from advisor.core.errors import AdvisorError
from advisor.core.records import Check
from advisor.hosts import traces
from advisor.hosts.claude import home, program, settings_environment
from advisor.system import process
from advisor.system.config import Settings

SIGN_IN_HINT = (
    'Run `claude auth login`. To bill an API key instead, set auth = "any" under [claude] in '
    "advisor.toml. Without an account, try `advisor selftest --agent claude`."
)
_BILLED = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE")
_ANTHROPIC = "https://api.anthropic.com"
_TRUSTED = r"https?://(?:api\.anthropic\.com|localhost|127\.0\.0\.1|\[::1\])(?::\d+)?(?:/|$)"
_OWN = ("ANTHROPIC_", "CLAUDE", "MAX_THINKING_TOKENS")
# Of Claude Code's own variables, only those that say where and how to connect are passed on.
# So a new way to override the model or the effort is withheld without our knowing of it.
_CONNECTION = (
    *("ANTHROPIC_BASE_URL", "ANTHROPIC_CUSTOM_HEADERS", "ANTHROPIC_UNIX_SOCKET", "ANTHROPIC_AWS_"),
    *("ANTHROPIC_BEDROCK_", "ANTHROPIC_FOUNDRY_", "ANTHROPIC_VERTEX_", "ANTHROPIC_GOOGLE_"),
    *("CLAUDE_CONFIG_DIR", "CLAUDE_CODE_OAUTH_TOKEN", "CLAUDE_CODE_CLIENT_CERT"),
    *("CLAUDE_CODE_CLIENT_KEY", "CLAUDE_CODE_CERT_STORE", "CLAUDE_CODE_PROXY_"),
    *("CLAUDE_CODE_USE_BEDROCK", "CLAUDE_CODE_USE_VERTEX", "CLAUDE_CODE_USE_FOUNDRY"),
    *("CLAUDE_CODE_USE_GATEWAY", "CLAUDE_CODE_USE_ANTHROPIC_", "CLAUDE_CODE_SKIP_BEDROCK_AUTH"),
    *("CLAUDE_CODE_SKIP_VERTEX_AUTH", "CLAUDE_CODE_SKIP_FOUNDRY_AUTH"),
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
)


def variables() -> list[str]:
    named = [name for name in _CONNECTION + _BILLED if not name.endswith("_")]
    return named + [name for name in os.environ if name.startswith(_CONNECTION)]


def environment(settings: Settings) -> dict[str, str]:
    """The user's environment, less what could change the seat or bill a stray key."""
    allowed = _CONNECTION + (_BILLED if settings.auth == "any" else ())
    # `--restricted` skips the user's settings, and a gateway named there would be bypassed.
    given = dict(os.environ) | settings_environment()
    env = {k: v for k, v in given.items() if k.startswith(allowed) or not k.startswith(_OWN)}
    withheld = [name for name in _BILLED if given.get(name) and name not in env]
    if withheld and not re.match(_TRUSTED, env.get("ANTHROPIC_BASE_URL") or _ANTHROPIC):
        # Without its own key, the gateway would be sent the subscription's token.
        message = f"ANTHROPIC_BASE_URL names a gateway, and {withheld[0]} is withheld from it."
        raise AdvisorError("not_signed_in", message, SIGN_IN_HINT)
    return env | ({"CLAUDE_CONFIG_DIR": str(home())} if env.get("CLAUDE_CONFIG_DIR") else {})


def sign_in(settings: Settings) -> Check:
    done = process.run(
        [program(), "--restricted", "auth", "status"],
        env=environment(settings),
        watch=process.within(20, "claude auth status"),
    )
    status = traces.record(bytes(done.stdout)) or {}
    if status.get("loggedIn"):
        return Check("sign_in", "ok", f"with {status.get('authMethod')}")
    withheld = [name for name in _BILLED if name in os.environ and settings.auth != "any"]
    note = f" ({', '.join(withheld)} is withheld)" if withheld else ""
    return Check("sign_in", "fail", f"not signed in{note}", SIGN_IN_HINT)
