"""Codex, run as `codex exec`."""

from pathlib import Path

from advisor.backends import contract, traces
from advisor.backends.codex import catalog, evidence, host, launch, rehearsal, sessions
from advisor.core.records import Json, Parent, Seat


class Codex:
    title = "Codex"
    transport = "codex-exec"
    sandbox = "read-only"
    originators: tuple[str, ...] = ("codex_exec", "Codex Desktop")

    program = staticmethod(host.program)
    variables = staticmethod(host.variables)
    sign_in = staticmethod(host.sign_in)
    launch = staticmethod(launch.launch)
    observe = staticmethod(evidence.observe)
    recorded = staticmethod(evidence.recorded)
    is_model = staticmethod(contract.is_snapshot)
    transcripts = staticmethod(sessions.transcripts)
    parent = staticmethod(sessions.parent)
    catalog = staticmethod(catalog.models)
    rehearsal = staticmethod(rehearsal.rehearsal)

    def seat_problem(self, seat: Seat) -> str | None:
        return None

    def caller(self, meta: Json, client: str) -> tuple[Parent, Path | None] | None:
        if not (thread_id := traces.string(meta.get("threadId"))):
            return None
        turn = traces.table(meta, "x-codex-turn-metadata")
        sandbox = traces.string(turn.get("sandbox_mode")) or "unknown"
        workspace = next(iter(traces.table(turn, "workspaces")), None)
        return Parent("codex", thread_id, sandbox), Path(workspace) if workspace else None


BACKEND: contract.Backend = Codex()
