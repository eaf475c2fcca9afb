"""Claude Code, run as `claude -p`."""

import os
from pathlib import Path

from advisor.backends import PARENT_VARIABLES, contract
from advisor.backends.claude import evidence, host, launch, models, rehearsal, sessions
from advisor.core.records import Json, Parent


class Claude:
    title = "Claude Code"
    transport = "claude-print"
    sandbox = evidence.SANDBOX
    originators: tuple[str, ...] = ("sdk-cli",)

    program = staticmethod(host.program)
    variables = staticmethod(host.variables)
    sign_in = staticmethod(host.sign_in)
    launch = staticmethod(launch.launch)
    observe = staticmethod(evidence.observe)
    recorded = staticmethod(evidence.recorded)
    is_model = staticmethod(models.is_model)
    seat_problem = staticmethod(models.seat_problem)
    catalog = staticmethod(models.catalog)
    transcripts = staticmethod(sessions.transcripts)
    parent = staticmethod(sessions.parent)
    rehearsal = staticmethod(rehearsal.rehearsal)

    def caller(self, meta: Json, client: str) -> tuple[Parent, Path | None] | None:
        # Any program started from a session inherits these variables, so the name must agree.
        if client != "claude-code":
            return None
        project = os.environ.get("CLAUDE_PROJECT_DIR")
        thread_id = os.environ.get(PARENT_VARIABLES["claude"])
        return Parent("claude", thread_id), Path(project) if project else None


BACKEND: contract.Backend = Claude()
