"""What a failure of Claude Code means."""

from advisor.backends import failures
from advisor.backends.claude import login
from advisor.backends.claude.stream import Stream
from advisor.core.errors import AdvisorError
from advisor.hosts import claude, traces

_SIGNED_OUT = ("authentication_failed", "oauth_org_not_allowed")


def named(stream: Stream, stderr: str) -> AdvisorError:
    said = _own_words(stream, stderr)
    status = traces.number(stream.result.get("api_error_status")) or None
    if stream.result.get("stop_reason") == "refusal":
        # The rest is advice for a person in its own interface.
        return failures.model_refused(said.partition("\n")[0])
    if stream.result.get("subtype") == "error_max_budget_usd":
        message = f"The run was stopped by claude.max_budget_usd: {said}"
        hint = "Raise it in advisor.toml, or send less."
        return AdvisorError("limit_reached", message, hint, "max_budget_usd")
    if "No conversation found" in said:
        return failures.thread_gone(claude.TITLE)
    if "unknown option" in said:
        return failures.unsupported(claude.TITLE, said)
    # Before the sign-in, since it takes any 403 for that, a model that the plan lacks included.
    if common := failures.of_provider(claude.TITLE, said, status):
        return common
    if stream.api_error in _SIGNED_OUT:
        return failures.not_signed_in(claude.TITLE, said, login.SIGN_IN_HINT)
    if stream.api_error in ("rate_limit", "billing_error"):
        return failures.rate_limited(said)
    if stream.api_error == "model_not_found":
        return failures.model_unavailable(said)
    return failures.host_failed(claude.TITLE, said, status)


def _own_words(stream: Stream, stderr: str) -> str:
    """`result` holds the host's words only after an API error. Otherwise it is the model's."""
    if stream.api_error:
        return str(stream.result.get("result"))
    lines = traces.items(stream.result.get("errors")) or stderr.strip().splitlines()[-3:]
    return " ".join(str(line) for line in lines)
