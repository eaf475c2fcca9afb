"""Name a server's complaint. Servers disagree on statuses, so their words count too."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from advisor.backends import failures
from advisor.backends.api.endpoint import Endpoint
from advisor.backends.api.reply import Complaint
from advisor.core.errors import AdvisorError, Code


class Cause(Enum):
    REDIRECTED = auto()
    SAFETY = auto()
    BARRED = auto()
    KEY = auto()
    QUOTA = auto()
    BUSY = auto()
    TOO_LONG = auto()
    EFFORT = auto()
    SYSTEM_ROLE = auto()
    SCHEMA = auto()
    MODEL = auto()
    ADDRESS = auto()
    FAULT = auto()
    BAD_REQUEST = auto()


@dataclass(frozen=True)
class _Sign:
    cause: Cause
    statuses: Collection[int] = ()
    words: Sequence[str] = ()


# The first whose status the complaint has, or whose words it says, gives the cause.
_SIGNS = (
    _Sign(Cause.REDIRECTED, statuses=range(300, 400)),
    _Sign(Cause.SAFETY, words=[*failures.REFUSED, "moderation", "was flagged"]),
    # Not the bare word "quota", which Gemini also says of a limit that lifts within the minute.
    _Sign(Cause.QUOTA, statuses=[402], words=[*failures.OUT_OF_CREDIT, "usage.limit"]),
    _Sign(Cause.BUSY, statuses=[429, 503, 529]),
    _Sign(Cause.MODEL, words=["model_not_found", "DeploymentNotFound"]),
    _Sign(Cause.BARRED, words=failures.BARRED),
    _Sign(Cause.KEY, statuses=[401, 403], words=["(valid|incorrect) api.key", "api.key not valid"]),
    _Sign(
        Cause.TOO_LONG,
        statuses=[413],
        words=[*failures.TOO_LONG, "context.size", "input token count"],
    ),
    _Sign(
        Cause.EFFORT,
        words=[*failures.NO_SUCH_EFFORT, "support thinking", "(reasoning|think) value"],
    ),
    _Sign(Cause.SYSTEM_ROLE, words=["system.? role", "support 'system'", "developer instruction"]),
    _Sign(Cause.SCHEMA, words=["response.format", "schema", "grammar", "structured output"]),
    _Sign(Cause.MODEL, words=[*failures.NO_SUCH_MODEL, "not a valid model", "no endpoints found"]),
    _Sign(Cause.ADDRESS, statuses=[200, 404, 405]),
    _Sign(Cause.FAULT, statuses=[408, *range(500, 600)]),
)
_LIST = "Pick one from `advisor-models list --backend api`; a local server may have to fetch it."
SEND_LESS = (
    "Send less, or start the server with a larger context (Ollama: OLLAMA_CONTEXT_LENGTH). "
    "Give the seat that size as `context_tokens`, and a review is split to fit."
)
# For each cause: the error's code, what the server did, and the remedy.
_ERRORS: dict[Cause, tuple[Code, str, str]] = {
    Cause.REDIRECTED: (
        "host_failed",
        "redirects, and no redirect is followed",
        "If you trust the new address, put it in `base_url`.",
    ),
    Cause.SAFETY: ("model_refused", "refused on safety grounds", "Reword it, or use another seat."),
    Cause.BARRED: ("host_failed", "denies access", failures.CHECK_ACCESS),
    Cause.QUOTA: ("rate_limited", "says that the account's limit is reached", "Raise it, or wait."),
    Cause.BUSY: ("rate_limited", "is busy, or limits this key", "Try again later."),
    Cause.TOO_LONG: ("input_too_large", "says that the model cannot hold this", SEND_LESS),
    Cause.EFFORT: (
        "model_unavailable",
        "does not serve this model at this effort",
        'Give the seat another effort, or effort = "none", which sends none.',
    ),
    Cause.MODEL: ("model_unavailable", "does not serve this model", _LIST),
    Cause.ADDRESS: (
        "host_failed",
        "does not answer as a chat-completions server",
        "Check `base_url`, which most often ends in /v1.",
    ),
    Cause.FAULT: ("host_failed", "failed", "Try again, or look in the server's own log."),
}
_REFUSED: tuple[Code, str, str] = (
    "host_failed",
    "refused the request",
    "Check the seat against the server's documentation, and see `advisor-models doctor`.",
)


def cause_of(complaint: Complaint) -> Cause:
    said = f"{complaint.labels} {complaint.message[:2000]}"
    for sign in _SIGNS:
        if complaint.status in sign.statuses or failures.says(said, *sign.words):
            return sign.cause
    return Cause.BAD_REQUEST


def error(complaint: Complaint, endpoint: Endpoint) -> AdvisorError:
    cause = cause_of(complaint)
    if cause is Cause.KEY:
        code, did, hint = _key_error(endpoint)
    else:
        code, did, hint = _ERRORS.get(cause, _REFUSED)
    said = f": {endpoint.without_key(complaint.message)}" if complaint.message else "."
    return AdvisorError(code, f"{endpoint.host} {did} (HTTP {complaint.status}){said}", hint)


def _key_error(endpoint: Endpoint) -> tuple[Code, str, str]:
    if endpoint.key_env is None:
        hint = "Put the key in a variable, and give the seat its name as `key_env`."
        return "not_signed_in", "wants a key, and the seat names none", hint
    hint = f"Set {endpoint.key_env} to a key that may use this model."
    return "not_signed_in", f"refused the key in {endpoint.key_env}", hint
