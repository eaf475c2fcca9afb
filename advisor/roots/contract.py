"""What the product needs to know of a host whose agent asks for advice."""

from pathlib import Path
from typing import NamedTuple, Protocol

from advisor.core.errors import AdvisorError
from advisor.core.records import Json, Parent


class Origin(NamedTuple):
    """Who made an MCP call, and the workspace if the host names one."""

    parent: Parent
    workspace: Path | None = None


class Root(Protocol):
    # Set by the host, for the commands that its agent runs, to the id of that agent's thread.
    THREAD_VARIABLE: str

    def identify(self, thread_id: str, transcript: Path) -> Parent:
        """Identify a root from a transcript that may be huge, and still growing."""

    def origin(self, meta: Json, client: str) -> Origin | None:
        """Where an MCP call comes from, if this host made it."""


def no_parent(thread_id: str, problem: str) -> AdvisorError:
    return AdvisorError(
        "parent_unavailable",
        f"The parent thread {thread_id} cannot be identified: {problem}.",
        "Use the plugin's `consult` tool, or pass the host's sessions folder as --sessions-dir.",
    )
