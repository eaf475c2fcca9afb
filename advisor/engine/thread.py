"""A thread with an advisor, one proven turn at a time."""

import os
import time
from typing import TypeVar

from advisor import backends
from advisor.backends.contract import Call, Evidence
from advisor.core import text
from advisor.core.errors import AdvisorError, Code, as_advisor_error
from advisor.core.records import HOST_LOG, Seat, Usage
from advisor.engine import failures, inspection, strict, validation
from advisor.engine.deadline import Deadline
from advisor.engine.envelope import Attempt, AttemptOutcome, Rejection, Runtime, new_id
from advisor.engine.form import Form, Rejected
from advisor.engine.job import Job
from advisor.system import paths
from advisor.system.config import Settings

T = TypeVar("T")

_ATTEMPT_OUTCOMES: dict[Code, AttemptOutcome] = {
    "timed_out": "timed_out",
    "cancelled": "cancelled",
    "runtime_unverified": "runtime_failed",
}


class Thread:
    def __init__(
        self,
        *,
        job: Job,
        seat: Seat,
        settings: Settings,
        label: str,
        parent_id: str | None,
        resume: str | None,
    ) -> None:
        self.id = resume
        self.attempts: list[Attempt] = []
        self.costs: list[float] = []
        # Of the latest attempt, if its runtime was proven.
        self.proof: Runtime | None = None
        # Of the latest answer that was accepted.
        self.accepted_proof: Runtime | None = None
        self.evidence: Evidence | None = None
        self._job = job
        self._seat = seat
        self._settings = settings
        self._label = label
        self._backend = backends.get(seat.backend)
        self._parent_id = parent_id
        self._other_threads = {parent_id}
        self._stage = ""
        self._deadline = Deadline(settings.deadline_seconds)

    @property
    def tokens(self) -> int:
        return sum(attempt.usage.tokens for attempt in self.attempts if attempt.usage)

    def turn(self, form: Form[T], prompt: str, stage: str) -> T:
        """One attempt and, if only its answer was at fault, one more."""
        self._stage = stage
        self._deadline = Deadline(self._settings.deadline_seconds)
        try:
            return self._attempt(form, prompt)
        except Rejected as first:
            correction = _correction(first)
        self._say("the answer was invalid; asking once more")
        # A resumed thread has the prompt already. A first turn starts afresh.
        again = correction if self.id else f"{prompt}\n\n{correction}"
        try:
            return self._attempt(form, again)
        except Rejected as second:
            raise _exhausted(second) from None

    def _attempt(self, form: Form[T], prompt: str) -> T:
        """Send, prove what ran, and only then look at the answer."""
        started = time.monotonic()
        self.proof = None
        adapted = strict.adapt(form.schema)
        usage: Usage | None = None
        rejection: Rejection | None = None
        outcome: AttemptOutcome = "accepted"
        try:
            evidence = self._send(form, adapted, prompt)
            usage = evidence.usage
            self._prove(evidence, prompt)
            if evidence.failure:
                raise evidence.failure
            answer = validation.read(evidence.answer, form, adapted)
        except Rejected as rejected:
            outcome = "rejected_response"
            rejection = {"class": rejected.fault, "field": rejected.field}
            if not self.id:
                self._other_threads.add(evidence.thread_id)
            raise
        except Exception as error:
            outcome = _ATTEMPT_OUTCOMES.get(as_advisor_error(error).code, "launch_failed")
            raise
        finally:
            attempt = Attempt(
                number=len(self.attempts) + 1,
                duration_ms=round((time.monotonic() - started) * 1000),
                rejection=rejection,
                outcome=outcome,
                usage=usage,
            )
            self.attempts.append(attempt)
        if evidence.on_accepted:
            evidence.on_accepted()
        self.id = evidence.thread_id
        self.accepted_proof = self.proof
        self.evidence = evidence
        return answer

    def _send(self, form: Form[T], adapted: strict.Adapted, prompt: str) -> Evidence:
        self._watch()
        self._say(f"asking {self._seat.model} at {self._seat.effort} effort")
        call = Call(
            seat=self._seat,
            settings=self._settings,
            instructions=form.instructions,
            schema=adapted.schema,
            prompt=prompt,
            resume=self.id,
            consultation_id=self._job.id,
            web_search=form.web_search,
            folder=paths.private_folder(self._job.folder / new_id()),
            empty_folder=self._job.empty_folder(),
            watch=self._watch,
            say=self._say,
            log=self._log,
        )
        evidence = self._backend.send(call)
        if evidence.cost_usd is not None:
            self.costs.append(evidence.cost_usd)
        return evidence

    def _prove(self, evidence: Evidence, prompt: str) -> None:
        expected = inspection.Expected(
            seat=self._seat, others=self._other_threads, resumed=self.id, prompt=prompt
        )
        inspection.inspect(evidence, expected, self._backend)
        self.proof = inspection.runtime(evidence, self._backend, self._parent_id)

    def _watch(self) -> None:
        self._job.watch()
        self._deadline.check()

    def _say(self, message: str) -> None:
        self._job.progress(self._label, text.labelled(self._stage, message))

    def _log(self, line: str) -> None:
        if os.environ.get("ADVISOR_DEBUG") == "1":
            self._job.progress(HOST_LOG, failures.screened(line))


def _fault_and_field(rejected: Rejected) -> str:
    if rejected.field:
        return f"{rejected.fault}, field {text.one_line(rejected.field)}"
    return rejected.fault


def _correction(rejected: Rejected) -> str:
    return (
        f"An earlier answer was rejected ({_fault_and_field(rejected)}). "
        "Answer in full, as one JSON object that fits the schema."
    )


def _exhausted(rejected: Rejected) -> AdvisorError:
    return AdvisorError(
        "response_invalid",
        f"Both answers were invalid (the second: {_fault_and_field(rejected)}).",
        "Try again, or pick a model that follows an output schema.",
        rejected.fault,
    )
