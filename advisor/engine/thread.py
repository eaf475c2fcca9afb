"""A thread with an advisor, one proven turn at a time."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from advisor import backends
from advisor.backends.contract import Call, Evidence
from advisor.core import text
from advisor.core.errors import AdvisorError, as_advisor_error
from advisor.core.records import HOST_LOG, Json
from advisor.engine import envelope, inspection, ledger, strict, validation
from advisor.engine.job import Job, timed_out
from advisor.engine.plan import Plan
from advisor.kinds.kind import Kind, Rejection
from advisor.system import paths, signals

if TYPE_CHECKING:
    from advisor.engine.shapes import Attempt, Envelope


class Thread:
    """Attempts and proof go into `report` as they happen. `state` is kept for follow-ups."""

    def __init__(self, plan: Plan, job: Job, report: Envelope) -> None:
        self.plan, self.report = plan, report
        self.id = plan.resume
        self.prompts: list[str] = []
        self.stage = ""
        self.state: Json | None = None
        self._job = job
        self._backend = backends.get(plan.seat.backend)
        self._parent = plan.parent.thread_id if plan.parent else None
        self._other_threads = {self._parent}
        self._deadline = 0.0

    def turn(self, kind: Kind, prompt: str) -> Any:
        """One attempt and, if only its answer was at fault, one more."""
        slots = [f"slot-{number}" for number in range(self.plan.settings.parallel)]
        slot = self._job.holding(slots, self.plan.label, "a free slot")
        with slot, ledger.metered(self.plan, self.report):
            self._deadline = time.monotonic() + self.plan.settings.deadline_seconds
            try:
                return self._attempt(kind, prompt)
            except validation.Rejected as first:
                # A resumed thread has the prompt already. A first turn starts afresh.
                again = ("" if self.id else f"{prompt}\n\n") + _correction(first.rejection)
            self.say("the answer was invalid; asking once more")
            try:
                return self._attempt(kind, again)
            except validation.Rejected as second:
                raise _exhausted(second.rejection) from None

    def say(self, message: str) -> None:
        self._job.progress(self.plan.label, text.labelled(self.stage, message))

    def _attempt(self, kind: Kind, prompt: str) -> Any:
        """Launch a child, prove what ran, and only then look at the answer."""
        plan, adapted = self.plan, strict.adapt(kind.schema)
        folder = paths.private_folder(self._job.lease.folder / plan.id)
        call = Call(
            seat=plan.seat,
            settings=plan.settings,
            instructions=kind.instructions,
            schema=adapted.schema,
            prompt=prompt,
            resume=self.id,
            folder=folder,
            empty_folder=self._job.empty_folder(),
            watch=self._watch,
            say=self.say,
            log=self._log,
        )
        with self._recorded() as attempt:
            self.say(f"asking {plan.seat.model} at {plan.seat.effort} effort")
            evidence = self._backend.send(call)
            attempt["usage"] = envelope.tokens(evidence.usage)
            envelope.add_cost(self.report, evidence.cost_usd)
            self._prove(evidence, prompt)
            validator = validation.validator(kind.schema)
            # A caller's pattern can backtrack for ever.
            with signals.watching(self._watch):
                answer = validation.validate(evidence.answer, kind, adapted, validator)
        self.id, self.prompts = evidence.thread_id, evidence.prompts
        return answer

    def _log(self, line: str) -> None:
        if os.environ.get("ADVISOR_DEBUG") == "1":
            self._job.progress(HOST_LOG, envelope.safe(line))

    def _prove(self, evidence: Evidence, prompt: str) -> None:
        expected = inspection.Expected(self.plan.seat, self._other_threads, self.id, prompt)
        inspection.inspect(evidence, expected, self._backend)
        self.report["runtime"] = inspection.runtime(evidence, self._backend, self._parent)

    def _watch(self) -> None:
        self._job.watch()
        if time.monotonic() > self._deadline:
            raise timed_out(self.plan.settings.deadline_seconds)

    @contextmanager
    def _recorded(self) -> Iterator[Attempt]:
        started, self.report["runtime"] = time.monotonic(), None
        attempt = envelope.new_attempt()
        try:
            yield attempt
        except validation.Rejected as rejected:
            attempt["outcome"] = "rejected_response"
            attempt["rejection"] = {"class": rejected.rejection[0], "field": rejected.rejection[1]}
            if not self.id and (proof := self.report["runtime"]):
                self._other_threads.add(proof["thread_id"])
            raise
        except BaseException as error:
            attempt["outcome"] = envelope.attempt_outcome(as_advisor_error(error))
            raise
        finally:
            attempt["duration_ms"] = round((time.monotonic() - started) * 1000)
            envelope.add_attempt(self.report, attempt)


def _name(rejection: Rejection) -> str:
    field = f", field {text.one_line(rejection.field)}" if rejection.field else ""
    return rejection.fault + field


def _correction(rejection: Rejection) -> str:
    return (
        f"An earlier answer was rejected ({_name(rejection)}). "
        "Answer in full, as one JSON object that fits the schema."
    )


def _exhausted(rejection: Rejection) -> AdvisorError:
    return AdvisorError(
        "response_invalid",
        f"Both answers were invalid (the second: {_name(rejection)}).",
        "Try again, or pick a model that follows an output schema.",
        rejection.fault,
    )
