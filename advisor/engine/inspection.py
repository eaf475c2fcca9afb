"""Judge a child's evidence, before anyone looks at its answer."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from advisor.backends.contract import Backend, Evidence
from advisor.core.errors import AdvisorError, no_evidence
from advisor.core.records import Seat
from advisor.engine.envelope import Runtime

_HINTS = {
    "wrong_model": "Check that the provider serves this model, or change the seat. "
    "On the api backend, `served_as` admits another name for the same model.",
    "wrong_effort": "Pick an effort that this model supports (`advisor-models list`).",
}


class Expected(NamedTuple):
    """`others` are threads that this one must not be: the parent, and an earlier attempt."""

    seat: Seat
    others: Collection[str | None] = ()
    resumed: str | None = None
    prompt: str | None = None


def inspect(evidence: Evidence, expected: Expected, backend: Backend) -> None:
    seat, prompts = expected.seat, evidence.prompts
    if not (evidence.models and evidence.efforts and evidence.sandboxes and prompts):
        raise no_evidence("the transcript records no turn")
    if expected.prompt is not None and _trimmed(prompts[-1]) != _trimmed(expected.prompt):
        raise no_evidence("the transcript does not record the text that was sent")
    if evidence.thread_id in expected.others:
        raise _unverified("same_thread", "the child did not get a thread of its own")
    if expected.resumed not in (None, evidence.thread_id):
        raise _unverified("provenance", "the child did not go on in the thread that was named")
    if evidence.originator not in backend.originators:
        raise _unverified("provenance", f"the thread was started by {evidence.originator}")
    if seat.provider not in (None, evidence.provider):
        raise _unverified("provenance", f"the provider was {evidence.provider}")
    for model in (*evidence.models, *evidence.served_models):
        if not model or not backend.is_model(seat, model):
            raise _unverified("wrong_model", f"the model was {model}, not {seat.model}")
    if wrong := _other_than(seat.effort, evidence.efforts):
        raise _unverified("wrong_effort", f"the effort was {wrong}, not {seat.effort}")
    if wrong := _other_than(backend.sandbox, evidence.sandboxes):
        raise _unverified("not_read_only", f"the sandbox was {wrong}")
    if evidence.unknown_items:
        kind = min(evidence.unknown_items)
        raise _unverified("tool_use", f"the thread holds `{kind}`, which could be a new tool")
    if evidence.tool_calls:
        raise _unverified("tool_use", "the model tried to call a tool")
    if evidence.tools_offered:
        raise _unverified("tool_use", "the host offered the model a tool")
    if evidence.foreign_context:
        raise _unverified("foreign_context", f"the host added {min(evidence.foreign_context)}")
    if expected.prompt is not None and not expected.resumed and len(prompts) > 1:
        raise _unverified("foreign_context", "the thread holds a message that is not ours")


def runtime(evidence: Evidence, backend: Backend, parent_id: str | None) -> Runtime:
    """The envelope's account of evidence that has passed."""
    return Runtime(
        thread_id=evidence.thread_id,
        parent_thread_id=parent_id,
        transport=backend.transport,
        host_version=evidence.host_version,
        model=str(evidence.models[-1]),
        served_model=evidence.served_models[-1] if evidence.served_models else None,
        effort=str(evidence.efforts[-1]),
        sandbox_policy_type=str(evidence.sandboxes[-1]),
        tool_calls=evidence.tool_calls,
        host_context=sorted(evidence.host_context),
    )


def _other_than(wanted: str, seen: Iterable[str | None]) -> str | None:
    return next((value or "not recorded" for value in seen if value != wanted), None)


def _trimmed(prompt: str) -> str:
    return prompt.lstrip("\ufeff").strip()


def _unverified(detail: str, cause: str) -> AdvisorError:
    return AdvisorError(
        "runtime_unverified",
        f"The answer was discarded unread: {cause}.",
        _HINTS.get(
            detail, "Run `advisor doctor`, and check how the seat's host or server is set up."
        ),
        detail,
    )
