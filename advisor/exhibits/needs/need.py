"""What an advisor asks to see, and what it is given."""

from collections.abc import Sequence
from dataclasses import dataclass

from advisor.exhibits import exhibit
from advisor.exhibits.exhibit import Exhibit


@dataclass(frozen=True)
class Need:
    """With `definition` or `search`, `path` says where to look."""

    reason: str
    path: str | None = None
    search: str | None = None
    definition: str | None = None

    @property
    def is_empty(self) -> bool:
        return not (self.path or self.search or self.definition)

    def __str__(self) -> str:
        parts = {"definition": self.definition, "search": self.search, "path": self.path}
        given = [f"{key} {exhibit.quoted(value[:200])}" for key, value in parts.items() if value]
        return ", ".join(given)


@dataclass(frozen=True)
class Reply:
    """`note` is for the advisor. That something does not exist is an answer, and meets a need."""

    note: str
    exhibits: Sequence[Exhibit] = ()
    is_met: bool = True
    # The files that the note tells all about, so that there is nothing to send.
    about: Sequence[str] = ()


BELOW = "below"
PARTLY = "only a part could be sent; ask for less"
