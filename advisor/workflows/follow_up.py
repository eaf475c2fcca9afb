"""Go on in an earlier consultation's thread, seat and workspace."""

from advisor.core.errors import AdvisorError
from advisor.engine.plan import Plan, Script
from advisor.exhibits import exhibit
from advisor.exhibits.workspace import Workspace
from advisor.kinds import ask as ask_kind
from advisor.kinds import decision as decision_kind
from advisor.kinds.kind import prose
from advisor.system import database, store
from advisor.workflows import ask, debate, decision, history
from advisor.workflows.request import Request, question


def plan(request: Request, identifier: str, written: str) -> Plan:
    asked = question(written, "The message")
    earlier, thread_id = _resumable(identifier)
    caller = request.workspace
    # The message comes from where the caller is, and the exhibits from where the thread began.
    Workspace(caller.root, caller.folder, caller.settings._replace(allow=None)).admit()
    workspace = Workspace(earlier.workspace, earlier.folder, caller.settings)
    workspace.admit()
    if caller.folder.is_relative_to(workspace.root):
        workspace = workspace._replace(folder=caller.folder)
    request = request._replace(workspace=workspace, seat=earlier.seat)
    exhibits = request.exhibits()
    prompt = asked + exhibit.render(exhibits)
    if earlier.kind == "debate":
        script = debate.next_round(thread_id, prompt)
    elif earlier.kind in ("decision", "panel"):
        script = Script(decision_kind.kind(), prompt, decision.conduct)
    else:
        # A resumed thread keeps its first instructions, so the new fields are explained here.
        guide = f"\n\nAnswer this with these fields:\n{prose('ask')}"
        script = Script(ask_kind.kind(), prompt + guide, ask.conduct)
    made = request.plan(script.kind.name, script, asked, exhibits)
    return made._replace(follows=earlier.id, resume=thread_id)


def _resumable(identifier: str) -> tuple[store.Entry, str]:
    with database.transaction() as db:
        history.settle(db)
        earlier = history.find(db, identifier)
        members = store.members(db, earlier)
    if members:
        raise AdvisorError(
            "usage",
            f"{earlier.id} has {len(members)} threads, one for each member.",
            "Follow up on one of them: " + ", ".join(member.id[:8] for member in members) + ".",
        )
    if earlier.ending is None:
        raise AdvisorError("usage", f"{earlier.id} is still running.", "Wait for its `result`.")
    if earlier.ending.outcome != "accepted" or not earlier.ending.thread_id:
        message = f"{earlier.id} did not complete, so it has no proven thread."
        raise AdvisorError("not_found", message, "Consult afresh.")
    return earlier, earlier.ending.thread_id
