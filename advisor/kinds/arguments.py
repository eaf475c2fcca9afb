"""What the kinds' arguments have in common."""

from dataclasses import dataclass, field
from typing import Annotated

from msgspec import Meta

from advisor.core.errors import AdvisorError
from advisor.engine.session import Session
from advisor.exhibits.exhibit import Exhibit

HIDDEN_KEY = "hidden"
# Marks an argument that the command line sets, and that the tool neither lists nor takes.
NOT_FOR_TOOLS = Meta(extra_json_schema={HIDDEN_KEY: True})


def described(description: str) -> Meta:
    """What the tool's schema says of an argument."""
    return Meta(description=description)


@dataclass(frozen=True, kw_only=True)
class Attaching:
    """Files or a change to send along."""

    attach: Annotated[list[str], described("Workspace PATH or PATH:A-B")] = field(
        default_factory=list
    )
    diff: Annotated[str | None, described("worktree, staged, a commit, A..B or A...B")] = None

    def exhibits(self, session: Session) -> list[Exhibit]:
        """For one request: everything fits, or nothing is sent."""
        if not self.attach and self.diff is None:
            return []
        # A plain consultation cannot afford to load this: see docs/architecture.md.
        from advisor.exhibits import gather

        return gather.whole(session.workspace, self.attach, self.diff)


def screened_question(session: Session, written: str, what: str) -> str:
    if not written.strip():
        raise AdvisorError("usage", f"{what} is empty.", "Say what you want to know.")
    return session.screen(written, what)
