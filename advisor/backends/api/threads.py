"""A chat-completions server remembers nothing, so its threads are kept in our store."""

from advisor.backends.api.request import Message
from advisor.backends.contract import Call
from advisor.core.errors import AdvisorError
from advisor.store import database, turns
from advisor.store.turns import Turn
from advisor.system.config import Settings

# Under `keep_text = false`, a thread lasts as long as the process that runs its consultation.
_unstored: dict[str, list[Turn]] = {}


def recall(thread_id: str) -> list[Turn]:
    if thread_id in _unstored:
        return _unstored[thread_id]
    with database.transaction() as db:
        return turns.of_thread(db, thread_id)


def resume(call: Call) -> list[Turn]:
    if call.resume is None:
        return []
    if earlier := recall(call.resume):
        return earlier
    raise AdvisorError(
        "not_found",
        "That thread's text is no longer stored, and an API server keeps none.",
        "Consult afresh. `keep_text` under [history] says how long threads are kept.",
    )


def conversation(earlier: list[Turn], call: Call) -> tuple[Message, ...]:
    """The thread and the new prompt, less what was asked by follow-ups that came to nothing."""
    wanted = {turn.consultation_id for turn in earlier if turn.answer is not None}
    wanted.add(call.consultation_id)
    messages = []
    for turn in earlier:
        if turn.consultation_id in wanted:
            messages.append(Message("user", turn.prompt))
        if turn.answer is not None:
            messages.append(Message("assistant", turn.answer))
    return (*messages, Message("user", call.prompt))


def keep(turn: Turn, settings: Settings) -> None:
    try:
        if settings.keep_text is False:
            _unstored[turn.thread_id] = [*recall(turn.thread_id)[: turn.number - 1], turn]
            return
        with database.transaction() as db:
            turns.put(db, turn)
    except AdvisorError as error:
        # The answer is paid for. It is delivered, though nothing may be able to follow it.
        if not database.is_fault(error):
            raise
