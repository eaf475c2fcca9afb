"""How the owner's Claude Code signs in, and which of its variables a child is given."""

import os
import re

from advisor.core.errors import AdvisorError
from advisor.core.records import Check, Json
from advisor.hosts import claude, traces
from advisor.system import process, programs
from advisor.system.config import Settings

LOGINS = {
    "subscription": "a saved subscription",
    "token": "a token in the environment",
    "api-key": "an API key",
}
SIGN_IN_HINT = (
    'Run `claude auth login`. To bill an API key instead, set auth = "any" under [claude] in '
    "advisor.toml. Without an account, try `advisor selftest --agent claude`."
)
# Of Claude Code's own variables, only those that say where and how to connect are passed on.
# So a new way to override the model or the effort is withheld without our knowing of it.
# Each entry of these lists is the beginning of a name.
_OWN = ("ANTHROPIC_", "CLAUDE", "MAX_THINKING_TOKENS", "MAX_STRUCTURED_OUTPUT_RETRIES")
_FOLDERS = ("CLAUDE_CONFIG_DIR", "CLAUDE_SECURESTORAGE_CONFIG_DIR")
_CONNECTION = (
    *_FOLDERS,
    "ANTHROPIC_AWS_",
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_BEDROCK_",
    "ANTHROPIC_CUSTOM_HEADERS",
    "ANTHROPIC_FOUNDRY_",
    "ANTHROPIC_GOOGLE_",
    "ANTHROPIC_UNIX_SOCKET",
    "ANTHROPIC_VERTEX_",
    "CLAUDE_CODE_CERT_STORE",
    "CLAUDE_CODE_CLIENT_CERT",
    "CLAUDE_CODE_CLIENT_KEY",
    "CLAUDE_CODE_CUSTOM_OAUTH_URL",
    "CLAUDE_CODE_DISABLE_EXPERIMENTAL_BETAS",
    "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC",
    "CLAUDE_CODE_OAUTH_TOKEN",
    "CLAUDE_CODE_PROXY_",
    "CLAUDE_CODE_SKIP_ANTHROPIC_",
    "CLAUDE_CODE_SKIP_BEDROCK_AUTH",
    "CLAUDE_CODE_SKIP_FOUNDRY_AUTH",
    "CLAUDE_CODE_SKIP_MANTLE_AUTH",
    "CLAUDE_CODE_SKIP_VERTEX_AUTH",
    "CLAUDE_CODE_TMPDIR",
    "CLAUDE_CODE_USE_ANTHROPIC_",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_GATEWAY",
    "CLAUDE_CODE_USE_MANTLE",
    "CLAUDE_CODE_USE_VERTEX",
)
# Any of these would be used in place of a subscription.
_BILLED = ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "ANTHROPIC_PROFILE")
_COSTLIER_TIER = "ANTHROPIC_BEDROCK_SERVICE_TIER"
_NO_GATEWAY = re.compile(
    r"https?://(?:api\.anthropic\.com|localhost|127\.0\.0\.1|\[::1\])(?::\d+)?(?:/|$)"
)


def variables() -> list[str]:
    whole_names = [name for name in _CONNECTION + _BILLED if not name.endswith("_")]
    return whole_names + [name for name in os.environ if name.startswith(_CONNECTION)]


def environment(settings: Settings) -> dict[str, str]:
    """The user's environment, less what could change the seat or bill a stray key."""
    env = _passed_on(settings)
    withheld = _withheld_keys(settings)
    base_url = env.get("ANTHROPIC_BASE_URL")
    if withheld and base_url and not _NO_GATEWAY.match(base_url):
        # Without its own key, the gateway would be sent the subscription's token.
        message = f"ANTHROPIC_BASE_URL names a gateway, and {withheld[0]} is withheld from it."
        raise AdvisorError("not_signed_in", message, SIGN_IN_HINT)
    return env


def sign_in(settings: Settings) -> Check:
    status = _status(environment(settings))
    if status.get("loggedIn"):
        return Check("sign_in", "ok", f"with {status.get('authMethod')}")
    withheld = _withheld_keys(settings)
    note = f" ({', '.join(withheld)} is withheld)" if withheld else ""
    return Check("sign_in", "fail", f"not signed in{note}", SIGN_IN_HINT)


def login_in_use(settings: Settings) -> str:
    # No token goes anywhere for this question, so a gateway that lacks its key is no obstacle.
    match _status(_passed_on(settings)).get("authMethod"):
        case "oauth_token":
            return "token"
        case "api_key" | "third_party":
            return "api-key"
    return "subscription"


def _status(env: dict[str, str]) -> Json:
    argv = [claude.program(), "--restricted", "auth", "status"]
    done = process.run(argv, env=env, watch=process.within(20, "claude auth status"))
    return traces.record(bytes(done.stdout)) or {}


def _given() -> dict[str, str]:
    # `--restricted` skips the user's settings, and a gateway named there would be bypassed.
    from_settings = claude.settings_environment()
    from_settings.pop("CLAUDE_CONFIG_DIR", None)
    return dict(os.environ) | from_settings


def _passed_on(settings: Settings) -> dict[str, str]:
    env = {name: value for name, value in _given().items() if _is_passed_on(name, settings)}
    for name in _FOLDERS:
        # A relative one means something else in the child's folder. Any other stays as it is spelt,
        # since the name of the login's entry in the Keychain is made from that spelling.
        if env.get(name) and not os.path.isabs(env[name]):
            env[name] = os.path.join(os.getcwd(), env[name])
    return programs.environment_for(claude.program(), env)


def _is_passed_on(name: str, settings: Settings) -> bool:
    if name.startswith(_BILLED):
        return settings.auth == "any"
    if name.startswith(_CONNECTION):
        return name != _COSTLIER_TIER
    return not name.startswith(_OWN)


def _withheld_keys(settings: Settings) -> list[str]:
    given = _given()
    return [name for name in _BILLED if given.get(name) and not _is_passed_on(name, settings)]
