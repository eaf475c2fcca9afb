"""Answer one tool call. This runs in a thread, and knows nothing of the protocol."""

from __future__ import annotations

import os
import threading
from pathlib import Path
from typing import TYPE_CHECKING

from advisor.core.errors import AdvisorError, as_advisor_error, cancelled
from advisor.core.records import Json, Progress
from advisor.doors.mcp import tools
from advisor.engine import consult, envelope, job
from advisor.exhibits.workspace import Workspace, is_workspace, root_of
from advisor.roots import parents as parent
from advisor.system import config
from advisor.system.config import Settings
from advisor.workflows import background, history, results
from advisor.workflows.request import Request

if TYPE_CHECKING:
    from advisor.engine.shapes import Envelope

_REMEMBERED = 50


class Call:
    """`withdrawn` is set when the client cancels, and `closed` when it goes away."""

    def __init__(
        self, meta: Json, client: str, progress: Progress, closed: threading.Event
    ) -> None:
        origin = parent.origin(meta, client)
        self.parent, self._named = origin.parent, origin.workspace
        self.progress = progress
        self.closed = closed
        self.withdrawn = threading.Event()

    def folder(self) -> Path:
        """Hosts start the server in the workspace, and may also name it."""
        started = Path(os.getcwd())
        named = self._named and Path(os.path.realpath(self._named))
        return started if not named or started.is_relative_to(named) else named

    def gone(self) -> bool:
        return self.withdrawn.is_set() or self.closed.is_set()


class Desk:
    """A host can give up on a call without saying so. So the last answers stay in memory."""

    def __init__(self, patience: float) -> None:
        self._patience = patience
        self._delivered: dict[str, Envelope] = {}

    def answer(self, name: str, arguments: Json, call: Call) -> Json | Envelope:
        try:
            return self._answer(tools.parse(name, arguments), call)
        except Exception as error:
            if name == "preflight":
                return parent.unavailable(as_advisor_error(error))
            return envelope.refusal(error, None)

    def _answer(self, tool: tools.Tool, call: Call) -> Json | Envelope:
        if isinstance(tool, tools.Consulting):
            return self._consult(tool, call)
        if isinstance(tool, tools.Result):

            def watch() -> None:
                if call.gone():
                    raise cancelled()

            wait = min(tool.wait, self._patience)
            return results.fetch(tool.id, _root(call), wait, watch, self._delivered)
        if isinstance(tool, tools.Cancel):
            return results.cancel(tool.id, _root(call))
        if isinstance(tool, tools.History):
            return history.report(None if tool.all else _root(call), tool.kind, tool.limit)
        settings = config.load()
        return parent.available(call.parent, settings) | {"settings_revision": settings.revision}

    def _consult(self, tool: tools.Consulting, call: Call) -> Json | Envelope:
        settings = config.load()
        seated = tool if isinstance(tool, tools.Seated) else tools.Seated()
        workspace = _workspace(call.folder(), seated.workspace, settings)
        seat = settings.select(seated.tier, seated.preset)
        plan = tool.plan(Request(workspace, seat, call.parent, tool.attach, tool.diff))
        if tool.dry_run:
            return consult.dry_run(plan)
        if call.gone():
            raise cancelled()
        if tool.background:
            return background.start(plan)
        report = background.attend(plan, self._patience, call.progress, call.gone)
        if call.withdrawn.is_set():
            job.ask_to_stop(plan.id)
        elif report["status"] != "running":
            self._delivered[plan.id] = report
            for old in list(self._delivered)[:-_REMEMBERED]:
                self._delivered.pop(old, None)
        return report


def _root(call: Call) -> Path:
    folder = call.folder()
    return root_of(folder) if is_workspace(folder) else _workspace(folder, None, config.load()).root


def _workspace(folder: Path, asked: str | None, settings: Settings) -> Workspace:
    """The host's workspace. Only where it has none may an argument pick an allowed one."""
    hosts, allowed = Workspace.around(folder, settings), settings.allow or ()
    if asked is None:
        stands = is_workspace(hosts.root) or len(allowed) != 1
        return hosts if stands else Workspace.around(allowed[0], settings)
    chosen = Workspace.around(folder / asked.replace("\0", ""), settings)
    if is_workspace(hosts.root):
        if chosen.root == hosts.root:
            return hosts
    elif any(map(chosen.folder.is_relative_to, allowed)):
        return chosen
    raise AdvisorError(
        "project_denied",
        "`workspace` counts only if the host gave none and projects.allow holds it.",
        f"Leave it out: the workspace is {hosts.root}.",
    )
