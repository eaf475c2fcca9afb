"""Any chat-completions server, over HTTP. No process runs, and no tool is ever offered."""

import re
import uuid
from dataclasses import replace
from pathlib import Path

from advisor.backends.api import asking, endpoint, threads, truncation
from advisor.backends.api.request import Request
from advisor.backends.contract import Backend, Call, Evidence, is_snapshot
from advisor.core.errors import AdvisorError, no_evidence
from advisor.core.records import Seat
from advisor.store.turns import Turn

# Gemini's prefix, Ollama's default tag and OpenRouter's routes name no other model.
_DECORATION = re.compile(r"^models/|:(?:latest|free|nitro|floor)$")


class Api:
    transport = "chat-completions"
    sandbox = "no-tools"
    originators: tuple[str, ...] = ("codex-advisor",)

    def send(self, call: Call) -> Evidence:
        earlier = threads.resume(call)
        server = endpoint.of(call.seat)
        request = Request(
            seat=call.seat,
            instructions=call.instructions,
            schema=call.schema,
            conversation=threads.conversation(earlier, call),
        )
        completion, request = asking.complete(request, server, call)
        usage = completion.usage
        failure = None
        try:
            asking.require_answered(completion, server)
            # A model whose instructions were cut off often runs to its limit, so a cut comes first.
            usage += truncation.require_whole(request, completion, server, call)
            asking.require_within_limit(completion)
        except AdvisorError as error:
            failure = error
        turn = Turn(
            thread_id=call.resume or str(uuid.uuid4()),
            number=len(earlier) + 1,
            consultation_id=call.consultation_id,
            model=call.seat.model,
            effort=call.seat.effort,
            prompt=call.prompt,
        )
        if call.resume:
            # If this answer is rejected, the retry counts on the thread to have the prompt.
            threads.keep(turn, call.settings)
        answered = replace(turn, served_model=completion.model, answer=completion.answer)
        return replace(
            self._evidence([*earlier, answered]),
            answer=completion.answer,
            usage=usage,
            cost_usd=completion.cost_usd,
            tool_calls=1 if completion.used_tool else 0,
            failure=failure,
            on_accepted=lambda: threads.keep(answered, call.settings),
        )

    def has_thread(self, thread_id: str, sessions: Path | None = None) -> bool:
        return bool(threads.recall(thread_id))

    def recall(self, thread_id: str, sessions: Path | None = None) -> Evidence:
        if turns := threads.recall(thread_id):
            return self._evidence(turns)
        raise no_evidence("no record of that thread is left")

    def is_model(self, seat: Seat, seen: str) -> bool:
        names = [seat.model, seat.served_as] if seat.served_as else [seat.model]
        return any(is_snapshot(_plain(name), _plain(seen)) for name in names)

    def seat_problem(self, seat: Seat) -> str | None:
        return endpoint.seat_problem(seat)

    def _evidence(self, turns: list[Turn]) -> Evidence:
        return Evidence(
            thread_id=turns[0].thread_id,
            originator=self.originators[0],
            models=[turn.model for turn in turns],
            served_models=[turn.served_model for turn in turns if turn.served_model],
            efforts=[turn.effort for turn in turns],
            sandboxes=[self.sandbox],
            prompts=[turn.prompt for turn in turns],
        )


def _plain(name: str) -> str:
    return _DECORATION.sub("", name)


BACKEND: Backend = Api()
