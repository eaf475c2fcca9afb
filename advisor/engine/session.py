"""A session: all that a kind's `run` may do. It takes proven turns, alone or through members."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from typing import Any, Generic, NamedTuple, TypeVar

from advisor import backends
from advisor.backends.contract import Evidence
from advisor.core import text
from advisor.core.records import INPUT_LIMIT, Parent, Seat
from advisor.engine import failures, strict
from advisor.engine.envelope import Envelope, Selection
from advisor.engine.form import Answer, Form
from advisor.engine.job import Job
from advisor.engine.ledger import Ledger
from advisor.engine.preview import PlannedRequest, Preview, WouldAsk
from advisor.engine.report import Report
from advisor.engine.thread import Thread
from advisor.exhibits import exhibit, secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.manifest import Manifest
from advisor.exhibits.workspace import Workspace
from advisor.store import consultations
from advisor.store.deposits import Deposit
from advisor.system.config import Settings

T = TypeVar("T")


class Member(NamedTuple, Generic[T]):
    """One of several sessions that run at once, each in a thread of its own."""

    label: str
    seat: Seat
    run: Callable[["Session"], Answer[T]]


class Concluded(NamedTuple, Generic[T]):
    """`answer` is None if the envelope has an error."""

    envelope: Envelope
    answer: Answer[T] | None


class Shared(NamedTuple):
    """What a session has in common with its members."""

    job: Job
    ledger: Ledger
    parent: Parent | None
    dry_run: bool
    # Told once the job is admitted, with its envelope as it stands.
    on_begin: Callable[[Envelope], None]


class Session:
    def __init__(
        self, shared: Shared, report: Report, workspace: Workspace, seat: Seat | None
    ) -> None:
        self.report = report
        self.workspace = workspace
        self.seat = seat or workspace.settings.select()
        self.seat_was_picked = seat is not None
        self.parent = shared.parent
        self.manifest = Manifest()
        # In a follow-up, the id of the earlier thread.
        self.resumed_thread: str | None = None
        self._shared = shared
        self._parent_id = shared.parent.thread_id if shared.parent else None
        self._thread: Thread | None = None
        self._admitted = False
        self._bytes_in_thread = 0
        self._held = ExitStack()

    @property
    def settings(self) -> Settings:
        return self.workspace.settings

    @property
    def evidence(self) -> Evidence:
        """Of the latest answer."""
        assert self._thread, "a turn has been taken"
        assert self._thread.evidence, "it was answered"
        return self._thread.evidence

    def screen(self, written: str, what: str) -> str:
        """The caller's own text, which is sent unchanged but for masked secrets, or refused."""
        if len(written) > INPUT_LIMIT or text.size(written) > INPUT_LIMIT:
            raise text.too_large(what, INPUT_LIMIT)
        decoded = text.decode(written.encode(errors="surrogatepass"), what, "packet_invalid")
        screened, masked = secrets.screen_caller_text(decoded, what)
        self.report.masked += masked
        return screened

    def room(self, form: Form[Any]) -> int:
        """The bytes that the next message may take, with its exhibits."""
        return form.room_on(self.seat, self._bytes_in_thread)

    def resume(self, thread_id: str, earlier: Evidence | None) -> None:
        self.resumed_thread = thread_id
        if earlier:
            self._bytes_in_thread = sum(text.size(prompt) for prompt in earlier.prompts)

    def ask(
        self,
        form: Form[T],
        message: str,
        exhibits: Sequence[Exhibit] = (),
        *,
        stage: str = "",
        foreseen: Sequence[str] = (),
    ) -> T:
        """Take one turn. `stage` labels its progress; a dry run also shows `foreseen` messages."""
        prompt = message + exhibit.render(exhibits)
        self._require_allowed(self.seat)
        form.require_room(prompt, self.seat, self._bytes_in_thread)
        self.report.list_exhibits(exhibits)
        if self._shared.dry_run:
            raise WouldAsk([self._planned(form, [prompt, *foreseen])])
        self.begin()
        answer = self._take_turn(form, prompt, stage)
        self.manifest.add(exhibits)
        self._bytes_in_thread += text.size(prompt) + text.size(self.evidence.answer)
        return answer

    def parallel(self, members: Sequence[Member[T]]) -> list[Concluded[T]]:
        """Nothing passes between members. Raises if all of them fail, or one is cancelled."""
        for member in members:
            self._require_allowed(member.seat)
        sessions = [self._session_for(member) for member in members]
        if self._shared.dry_run:
            previews = [
                one.preview(member.run) for one, member in zip(sessions, members, strict=True)
            ]
            self._list_exhibits_of(sessions)
            raise WouldAsk([request for preview in previews for request in preview.requests])
        self._admit(runs=len(members), members=sessions)
        self._shared.job.progress("", f"starting {len(members)} runs")
        with ThreadPoolExecutor(len(members)) as pool:
            results = list(pool.map(Session.conclude, sessions, [one.run for one in members]))
        self._list_exhibits_of(sessions)
        self.report.members = [result.envelope for result in results]
        _require_one_answer(self.report.members)
        return results

    def begin(self) -> None:
        """Be admitted, and have the thread to ourselves. The first `ask` does this by itself."""
        if self._thread or self._shared.dry_run:
            return
        self._admit(runs=1)
        if self.resumed_thread:
            turn = self._shared.job.holding(
                [f"thread-{self.resumed_thread}"],
                who=self.report.label,
                waiting_for="an earlier follow-up",
            )
            self._held.enter_context(turn)
        self._thread = Thread(
            job=self._shared.job,
            seat=self.seat,
            settings=self.settings,
            label=self.report.label,
            parent_id=self._parent_id,
            resume=self.resumed_thread,
        )

    def conclude(self, run: Callable[["Session"], Answer[T]]) -> Concluded[T]:
        """Whatever happens in `run`, the result is an envelope, stored before anyone sees it."""
        answer = None
        with self._held:
            try:
                answer = run(self)
                self._admit(runs=0)
                envelope = self._envelope(answered=True).completed(answer.advice, answer.response)
            except Exception as error:
                answer = None
                envelope = self._envelope().failed(failures.describe(error))
            if self._admitted:
                envelope = self._store(envelope)
        if self.report.label:
            self._shared.job.progress(self.report.label, envelope.status)
        return Concluded(envelope, answer)

    def preview(self, run: Callable[["Session"], Answer[T]]) -> Preview:
        requests = []
        try:
            run(self)
        except WouldAsk as stopped:
            requests = stopped.requests
        return self.report.preview(requests)

    def _take_turn(self, form: Form[T], prompt: str, stage: str) -> T:
        assert self._thread, "the session has begun"
        slots = [f"slot-{number}" for number in range(self.settings.parallel)]
        with self._shared.job.holding(slots, who=self.report.label, waiting_for="a free slot"):
            if not self._thread.attempts:
                self._shared.ledger.check_tokens()
            before = self._thread.tokens
            try:
                return self._thread.turn(form, prompt, stage)
            finally:
                self._shared.ledger.spend(self._thread.tokens - before)

    def _admit(self, runs: int, members: Sequence["Session"] = ()) -> None:
        if self._admitted:
            return
        self._shared.job.begin()
        sessions = [self, *members]
        self._shared.ledger.admit([session._entry() for session in sessions], runs)
        for session in sessions:
            session._admitted = True
        self._shared.on_begin(self._envelope())

    def _require_allowed(self, seat: Seat) -> None:
        """Every request passes here, so no kind and no door can go round these checks."""
        self.workspace.admit()
        backends.check_seat(seat, self.settings)

    def _session_for(self, member: Member[T]) -> "Session":
        report = self.report.for_member(member.label)
        return Session(self._shared, report, self.workspace, member.seat)

    def _list_exhibits_of(self, members: Sequence["Session"]) -> None:
        for member in members:
            self.report.listings |= member.report.listings

    def _planned(self, form: Form[T], prompts: list[str]) -> PlannedRequest:
        return PlannedRequest(
            label=self.report.label,
            selection=Selection.of(self.seat),
            instructions=form.instructions,
            schema=strict.adapt(form.schema).schema,
            prompts=prompts,
        )

    def _envelope(self, answered: bool = False) -> Envelope:
        proof = None
        if self._thread:
            # An earlier answer may stand although a later turn failed.
            proof = self._thread.accepted_proof if answered else self._thread.proof
        return self.report.envelope(self.seat, self._thread, proof)

    def _entry(self) -> consultations.Entry:
        return consultations.Entry(
            id=self.report.id,
            job=self._shared.job.id,
            started=self.report.started,
            workspace=str(self.workspace.root),
            folder=str(self.workspace.folder),
            kind=self.report.kind,
            seat=self.seat,
            parent=self._parent_id,
        )

    def _store(self, envelope: Envelope) -> Envelope:
        deposit = Deposit(
            entry=self._entry(),
            ending=self.report.ending(envelope, self._thread),
            kept=self.report.kept(envelope, self.settings.keep_text),
        )
        warning = self._shared.ledger.store(deposit)
        return replace(envelope, warnings=[*envelope.warnings, warning]) if warning else envelope


def _require_one_answer(members: list[Envelope]) -> None:
    errors = [member.error for member in members if member.error]
    for error in errors:
        if error.code == "cancelled":
            raise error.as_error()
    if len(errors) == len(members):
        raise errors[0].as_error()
