"""Get one completion: wait out a busy server, and do without what a server refuses."""

from dataclasses import replace

from advisor.backends.api import complaints, http, reply
from advisor.backends.api.complaints import Cause
from advisor.backends.api.endpoint import Endpoint
from advisor.backends.api.reply import Complaint, Completion
from advisor.backends.api.request import Request
from advisor.backends.contract import Call
from advisor.core.errors import AdvisorError
from advisor.system import process

# Seconds before each further try.
_PAUSES = {Cause.BUSY: (1, 2, 4, 8, 15, 30), Cause.FAULT: (0.5, 1)}
_LONGEST_WAIT = 60


def complete(request: Request, endpoint: Endpoint, call: Call) -> tuple[Completion, Request]:
    """The completion, and the request in the form that the server took."""
    while isinstance(outcome := _patiently(request, endpoint, call), Complaint):
        plainer = _plainer(request, complaints.cause_of(outcome))
        if plainer is None:
            raise complaints.error(outcome, endpoint)
        call.say("the server refused the request's form; asking in a plainer one")
        request = plainer
    return outcome, request


def _plainer(request: Request, cause: Cause) -> Request | None:
    """The model and the effort are the seat's, and are never given up."""
    if cause is Cause.SYSTEM_ROLE and request.with_system_role:
        return replace(request, with_system_role=False)
    if cause is Cause.BAD_REQUEST and request.max_tokens is not None:
        return replace(request, max_tokens=None)
    # Many servers do not say which field they dislike. The instructions hold the schema too.
    if cause in (Cause.SCHEMA, Cause.BAD_REQUEST) and request.with_response_format:
        return replace(request, with_response_format=False)
    return None


def _patiently(request: Request, endpoint: Endpoint, call: Call) -> Completion | Complaint:
    tries, waited = 0, 0.0
    while True:
        outcome, retry_after = _once(request, endpoint, call)
        if isinstance(outcome, Completion):
            return outcome
        call.log(f"HTTP {outcome.status}: {endpoint.without_key(outcome.message)}")
        pauses = _PAUSES.get(complaints.cause_of(outcome), ())
        if tries >= len(pauses):
            return outcome
        pause = pauses[tries] if retry_after is None else retry_after
        tries += 1
        waited += pause
        if waited > _LONGEST_WAIT:
            return outcome
        call.say(f"the server answered {outcome.status}; trying again in {pause:g} s")
        process.sleep(pause, call.watch)


def _once(
    request: Request, endpoint: Endpoint, call: Call
) -> tuple[Completion | Complaint, int | None]:
    """With the seconds that the server asks us to wait, if it names any."""
    response = http.exchange(endpoint, endpoint.url(), request.body(endpoint.host), call.watch)
    if 300 <= response.status < 400:
        address, _, _query = response.headers.get("location", "").partition("?")
        return Complaint(status=response.status, message=address), None
    asked = response.headers.get("retry-after", "")
    retry_after = int(asked[:9]) if asked.isdecimal() else None
    return reply.read(response.status, response.body), retry_after


def require_answered(completion: Completion, endpoint: Endpoint) -> None:
    ending = completion.finish_reason
    if completion.refusal or ending.startswith(("content_filter", "refusal")):
        raise AdvisorError(
            "model_refused",
            f"The model on {endpoint.host} declined to answer.",
            "Reword it, or use another seat.",
        )
    if ending in ("error", "abort", "insufficient_system_resource"):
        raise AdvisorError(
            "host_failed", f"{endpoint.host} broke off its answer ({ending}).", "Try again."
        )


def require_within_limit(completion: Completion) -> None:
    """Asking again would end in the same way, so this does not get the engine's retry."""
    ending = completion.finish_reason
    if ending in ("length", "model_length", "max_tokens"):
        raise AdvisorError(
            "response_invalid",
            f"The model was stopped at its length limit, after {completion.usage.output:,} tokens.",
            "Lower the effort, send less, or raise the server's limits on context and output.",
            "length-limit",
        )
