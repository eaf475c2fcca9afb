"""Failures that read the same whichever backend had them. `said` is its provider's own message."""

import re

from advisor.core.errors import AdvisorError

# Providers agree on no codes, and a host passes on little but their words.
_OUTDATED = (
    r"requires a newer version",
    r"or newer is required",
    r"upgrade to the latest",
    r"claude update",
)
REFUSED = (
    r"content[ _]filter",
    r"content management policy",
    r"(usage|cyber|bio)[ _]polic",
    r"flagged (this|for|as)",
    r"for safety reasons",
)
NO_SUCH_MODEL = (
    r"model_not_found",
    r"deployment.{0,40}(not ?found|not exist)",
    r"\bmodel\b.{0,160}(not (exist|found|supported|available)|deprecated|retired)",
    r"(not have|no) access to.{0,20}\bmodel",
    r"(unknown|invalid|unsupported) model",
    r"not available (with|on) .{0,30}\bplan",
    r"with your ChatGPT plan, upgrade",
)
NO_SUCH_EFFORT = (r"reasoning[._ ]?effort", r"effort (level|parameter)")
OUT_OF_CREDIT = (
    r"out of credits",
    r"credit balance",
    r"insufficient.(quota|credit|balance)",
    r"extra usage",
    r"spend cap",
)
_LIMITED = (r"usage limit", r"rate.limit")
_AT_CAPACITY = (r"at capacity", r"overloaded")
TOO_LONG = (
    r"context.(window|length)",
    r"(prompt|input) is too long",
    r"maximum (prompt|model) length",
    r"reduce the length of the messages",
)
# Anthropic says the first, with a 403, to a country that it does not serve.
BARRED = (
    r"request not allowed",
    r"unsupported_country",
    r"(territory|location) (is )?not supported",
)
CHECK_ACCESS = "The provider, or a proxy before it, denies access. Check the account and region."
_CUT_SHORT = (r"max_output_tokens", r"output token maximum")
_BAD_SCHEMA = (r"invalid.{0,10}schema", r"input_schema")
_NO_NODE = (r"env: .?node.?: No such file",)
_NETWORK = (
    r"error sending request",
    r"connection (refused|failed|error|reset|closed|dropped|lost)",
    r"(unable|failed) to (connect|reach)|can.t reach",
    r"\b(ECONN\w+|ENOTFOUND|ETIMEDOUT|EAI_AGAIN|dns|tls|ssl|certificate)\b",
    r"timed out|idle timeout",
    r"stream closed before|transport error",
    r"routing discovery failed",
)
_SEE_THE_LOG = "ADVISOR_DEBUG=1 shows the host's own log."


class AtCapacity(AdvisorError):
    """The one failure that passes by itself, and so is worth waiting out."""

    def __init__(self, said: str) -> None:
        message = f"The provider is at capacity: {said}"
        super().__init__("rate_limited", message, "Try again in a few minutes.", "at_capacity")


def says(said: str, *patterns: str) -> bool:
    return any(re.search(pattern, said, re.IGNORECASE) for pattern in patterns)


def of_provider(host: str, said: str, status: int | None = None) -> AdvisorError | None:
    """What a provider's words and HTTP status mean, if it is one of the common failures.

    A failed sign-in is for each backend to name, since each has its own remedy.
    """
    if says(said, *_OUTDATED):
        message = f"This {host} is too old for the model: {said}"
        return AdvisorError("host_unsupported", message, f"Update {host}.")
    if says(said, *REFUSED):
        return model_refused(said)
    if status == 402 or says(said, "quota", *OUT_OF_CREDIT):
        message = f"The account's allowance is spent: {said}"
        return AdvisorError("rate_limited", message, "Check its plan, credit and spending cap.")
    if status == 429 or says(said, *_LIMITED):
        return rate_limited(said)
    if status in (503, 529) or says(said, *_AT_CAPACITY):
        return AtCapacity(said)
    if says(said, *NO_SUCH_EFFORT):
        message = f"The provider does not serve this model at this effort: {said}"
        return AdvisorError("model_unavailable", message, "Set another with `advisor-models set`.")
    if status == 404 or says(said, *NO_SUCH_MODEL):
        return model_unavailable(said)
    if says(said, *BARRED):
        return AdvisorError("host_failed", f"{host} failed: {said}", CHECK_ACCESS)
    return None


def not_signed_in(host: str, said: str, hint: str) -> AdvisorError:
    return AdvisorError("not_signed_in", f"{host} is not signed in: {said}", hint)


def rate_limited(said: str) -> AdvisorError:
    message = f"The provider's limit is reached: {said}"
    return AdvisorError("rate_limited", message, "Try again when it lifts.")


def model_unavailable(said: str) -> AdvisorError:
    return AdvisorError(
        "model_unavailable",
        f"The provider does not serve this model: {said}",
        "Pick one that your plan or deployment has (`advisor-models list`), "
        "and set it with `advisor-models set`.",
    )


def model_refused(said: str) -> AdvisorError:
    return AdvisorError(
        "model_refused",
        f"The provider refused the request on safety grounds: {said}",
        "Reword it or leave out what set it off, or ask a seat on another model.",
    )


def thread_gone(host: str) -> AdvisorError:
    return AdvisorError("not_found", f"{host} no longer has that thread.", "Consult afresh.")


def unsupported(host: str, said: str) -> AdvisorError:
    return AdvisorError(
        "host_unsupported",
        f"This {host} refuses the tool-free launch: {said}",
        f"Update {host} and codex-advisor, then run `advisor doctor`.",
    )


def host_failed(host: str, said: str, status: int | None = None) -> AdvisorError:
    """Any other failure. Its hint is as exact as the words allow."""
    message = f"{host} failed: {said or 'it ended without a word.'}"
    return AdvisorError("host_failed", message, _remedy(said, status))


def _remedy(said: str, status: int | None) -> str:
    if says(said, *TOO_LONG) or status == 413:
        return "This is more than the model can hold. Send less."
    if says(said, *_CUT_SHORT):
        return "The model reached its output limit. Ask for less, or lower the effort."
    if says(said, *_BAD_SCHEMA):
        return "The provider does not take this schema. Simplify it."
    if says(said, *_NO_NODE):
        return "Put `node` on PATH and run `advisor install`, which notes where it is."
    if status is None and says(said, *_NETWORK):
        return f"Check the network, and any proxy. {_SEE_THE_LOG}"
    if status == 403:
        return CHECK_ACCESS
    if status is not None and status >= 500:
        return "The fault is the provider's. Try again later."
    return f"Run `advisor doctor`. {_SEE_THE_LOG}"
