"""`advisor gate`, which the hosts run as a hook. It fails open, and always exits 0.

The hooks run in every turn. So that one which changes nothing costs little more than `git status`,
the engine is imported only where it is needed, and the modules before that import next to nothing.
"""

import os

from advisor.doors.hooks import events, gate, plans
from advisor.doors.hooks.events import PROMPT, BadEvent, Event, Reply
from advisor.system.quick_git import GitFailed
from advisor.turns.notes import Notes

# As in system/process.py, which is too heavy to import here.
_INSIDE_AN_ADVISOR = "ADVISOR_CHILD"
_FORCE = "--force"
_PLAN = "--plan"


def main(arguments: list[str]) -> None:
    event = Event({})
    try:
        if arguments not in ([], [_FORCE], [_PLAN]):
            raise BadEvent(f"Its only options are {_FORCE} and {_PLAN}, one at a time.")
        event = events.read(by_hand=_FORCE in arguments)
        reply = _answer(event, arguments)
    except BaseException as error:
        reply = _failure(error, event, arguments)
    events.write(reply, event)


def _answer(event: Event, arguments: list[str]) -> Reply:
    if os.environ.get(_INSIDE_AN_ADVISOR):
        return Reply()
    notes = Notes(_home())
    if _PLAN in arguments:
        return plans.on_plan(event, notes)
    if event.name == PROMPT:
        return gate.on_prompt(event, notes)
    if event.name != events.STOP:
        raise BadEvent("It runs on UserPromptSubmit and Stop events only.")
    return gate.on_stop(event, notes, force=_FORCE in arguments)


def _home() -> str:
    """An installed hook names it."""
    named = os.environ.get("ADVISOR_HOME", "")
    if os.path.isabs(named):
        return named
    from advisor.system import paths

    return str(paths.home())


def _failure(error: BaseException, event: Event, arguments: list[str]) -> Reply:
    from advisor.engine import failures

    if isinstance(error, BadEvent | GitFailed):
        cause = failures.screened(str(error))
    else:
        failure = failures.describe(error)
        cause = f"{failure.message} {failure.hint}"
    if _PLAN in arguments:
        message = f"Advisor: the plan was not reviewed. {cause}"
    elif event.name == PROMPT:
        message = f"Advisor: the start of this turn was not noted in full. {cause}"
    else:
        message = f"Advisor: this turn was not reviewed. {cause}"
    return Reply(message, failed=True)
