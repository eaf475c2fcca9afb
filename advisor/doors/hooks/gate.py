"""The gate's two hooks: note the tree when a prompt arrives, and compare when the turn ends."""

import os
import re
import time

from advisor.doors.hooks.events import PROMPT, Event, Reply
from advisor.system import quick_git
from advisor.turns import state
from advisor.turns.notes import BLOCKED, FIX_CHECKED, OPEN, Note, Notes
from advisor.turns.state import State

_TURNS_REMEMBERED = 50
_PROMPT_ARRIVES_WITHIN_SECONDS = 3


def on_prompt(event: Event, notes: Notes) -> Reply:
    root = _work_tree(event)
    if not root or not event.thread or event.is_a_subagents:
        return Reply()
    earlier = notes.load(event.thread)
    if earlier and event.turn and earlier.turn == event.turn:
        # The user has added a message to a turn that is under way.
        return Reply()
    if earlier and earlier.covers(root):
        # The agent's shell may have been left in a submodule.
        root = earlier.root
    if _began_a_while_ago(event.turn) and _note_in_hindsight(event, notes, root):
        # The user has joined a turn that had no prompt.
        return Reply()
    if earlier and earlier.subagent_works_on and event.is_a_tasks_report:
        note = _note(event, earlier.root, earlier.last_seen)
        note.started = earlier.started
        note.has_subagents_work = True
    else:
        note = _note(event, root, state.observe(root))
    _begin_turn(notes, note, earlier)
    return Reply()


def on_stop(event: Event, notes: Notes, force: bool) -> Reply:
    root = _work_tree(event)
    note = None if force else _note_of_this_turn(event, notes)
    if not note and root and event.thread and not force and not event.was_sent_back:
        note = _note_in_hindsight(event, notes, root)
    if note and not os.path.isdir(note.root):
        return Reply("Advisor: this turn was not reviewed. The work tree where it began is gone.")
    if note:
        end = _tree_at_the_end(note, notes, root)
        if event.transcript:
            # When the prompt arrived, there may have been none yet.
            note.host, note.transcript = event.host, event.transcript
    elif root and (force or not event.was_sent_back):
        end = state.observe(root)
        last_commit = {prefix: checkout.without_dirt() for prefix, checkout in end.items()}
        note = _note(event, root, last_commit)
        note.assumed = True
    else:
        return Reply()

    if event.subagent_works_on and not note.assumed:
        note.subagent_works_on = True
        notes.save(note)
    if state.same(note.last_seen, end):
        reply = Reply(_left_standing(notes, note))
    elif note.stage == FIX_CHECKED:
        reply = Reply("Advisor: what changed after the check of the fix was not reviewed.")
    else:
        from advisor.doors.hooks import reviewing

        reply = reviewing.turn(event, notes, note, end, force=force)
    if root and not note.covers(root):
        moved = "The agent moved to another work tree, where nothing was reviewed."
        reply.message = f"{reply.message or 'Advisor:'} {moved}"
    return reply


def _begin_turn(notes: Notes, note: Note, earlier: Note | None) -> None:
    if earlier:
        note.earlier_starts = [*earlier.earlier_starts, earlier.started][-_TURNS_REMEMBERED:]
    notes.save(note)
    if notes.lacks_copies(note):
        from advisor.doors.hooks import copying

        copying.keep(notes, note)
    elif notes.sweep_is_due():
        notes.sweep()


def _began_a_while_ago(turn: str) -> bool:
    """Codex names a turn by a UUIDv7, which begins with the time in milliseconds."""
    named = re.match(r"(?P<time>[0-9a-f]{8}-[0-9a-f]{4})-7", turn)
    if not named:
        return False
    began = int(named["time"].replace("-", ""), 16) / 1000
    return time.time() - began > _PROMPT_ARRIVES_WITHIN_SECONDS


def _note_in_hindsight(event: Event, notes: Notes, root: str) -> Note | None:
    """None unless the turn had no prompt. With no tool call yet, a prompt is still its start."""
    from advisor.core.records import Parent
    from advisor.roots import history
    from advisor.turns import hindsight

    turn = history.of_turn(Parent(event.host, event.thread, transcript=event.transcript))
    if not turn or not (started := turn.unprompted_since):
        return None
    if event.name == PROMPT and not turn.called_tools:
        return None
    earlier = notes.load(event.thread)
    last_seen = earlier.last_seen if earlier and earlier.root == root else {}
    note = _note(event, root, hindsight.tree_at(started, root, last_seen))
    note.started = started
    _begin_turn(notes, note, earlier)
    return note


def _tree_at_the_end(note: Note, notes: Notes, root: str | None) -> State:
    """If the agent did all its work in a work tree that it entered, the note moves there."""
    end = state.observe(note.root)
    if not root or note.covers(root) or note.stage != OPEN:
        return end
    from advisor.turns import hindsight

    if not hindsight.worked_only_in(root, note, end):
        return end
    note.root, note.judged = root, None
    note.start = hindsight.tree_at(note.started, root, last_seen={})
    notes.save(note)
    return state.observe(root)


def _left_standing(notes: Notes, note: Note) -> str:
    if note.stage != BLOCKED:
        return ""
    note.stage = FIX_CHECKED
    notes.save(note)
    return note.if_unfixed


def _note_of_this_turn(event: Event, notes: Notes) -> Note | None:
    note = notes.load(event.thread) if event.thread else None
    if note is None:
        return None
    # Not every version of a host names the turn in both events.
    if note.turn and event.turn and note.turn != event.turn:
        return None
    # An assumed start serves only to check the fix.
    return None if note.assumed and not event.was_sent_back else note


def _note(event: Event, root: str, start: State) -> Note:
    return Note(
        thread=event.thread,
        turn=event.turn,
        host=event.host,
        transcript=event.transcript,
        root=root,
        started=time.time(),
        start=start,
    )


def _work_tree(event: Event) -> str | None:
    """A home folder that is kept in git is no project."""
    tree = quick_git.work_tree(os.path.realpath(event.folder or os.getcwd()))
    home = os.path.realpath(os.path.expanduser("~"))
    return tree if tree and os.path.commonpath([tree, home]) != tree else None
