"""The seats' servers, for `doctor` and its like. Asking one for its models spends nothing."""

from advisor.backends.api import BACKEND, complaints, endpoint, http, reply
from advisor.backends.api.complaints import Cause
from advisor.core.errors import AdvisorError
from advisor.core.records import Check, Seat
from advisor.system import process

_PATIENCE_SECONDS = 20


def models(seat: Seat) -> list[str]:
    """The names that the seat's server lists. Not every server has such a list."""
    server = endpoint.of(seat)
    watch = process.within(_PATIENCE_SECONDS, server.base_url)
    response = http.exchange(server, server.url("/models"), None, watch)
    if response.status == 200:
        return reply.model_names(response.body)
    complaint = reply.complaint(response.status, response.body)
    if complaints.cause_of(complaint) is Cause.ADDRESS:
        return []
    raise complaints.error(complaint, server)


def check(seat: Seat) -> Check:
    name = f"seat.{seat.name}"
    try:
        listed = models(seat)
    except AdvisorError as error:
        return Check(name, "fail", error.message, error.hint)
    if any(BACKEND.is_model(seat, model) for model in listed):
        return Check(name, "ok", f"{seat.base_url} lists {seat.model}")
    try_it = f"`advisor-models test {seat.model} --backend api`"
    if not listed:
        fix = f"Check `base_url`, which most often ends in /v1, or try {try_it}."
        return Check(name, "warn", f"{seat.base_url} lists no models", fix)
    fix = f"Pick from `advisor-models list --backend api`, or try {try_it}."
    return Check(name, "warn", f"{seat.base_url} does not list {seat.model}", fix)
