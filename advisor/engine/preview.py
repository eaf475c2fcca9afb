"""What `--dry-run` shows: exactly what would be handed to each advisor first."""

from dataclasses import dataclass, field
from typing import Any

from advisor.core import plain
from advisor.core.records import Json
from advisor.engine.envelope import Listing, Selection


@dataclass(frozen=True, kw_only=True)
class PlannedRequest:
    """What one advisor would be sent."""

    label: str
    selection: Selection
    instructions: str
    schema: Json
    # The first message, and any later one that is known beforehand.
    prompts: list[str]


@dataclass(frozen=True, kw_only=True)
class Preview:
    """The result of a dry run."""

    dry_run: bool = True
    kind: str
    requests: list[PlannedRequest]
    exhibits: list[Listing]
    warnings: list[str] = field(default_factory=list)
    # The keys that the kind adds to its envelope.
    added: dict[str, Any] = field(default_factory=dict)

    def to_json(self) -> Json:
        data: Json = plain.dump(self)
        del data["added"]
        return data | self.added


class WouldAsk(BaseException):
    """Ends a dry run where the advisor would be asked. It is no error, so no kind catches it."""

    def __init__(self, requests: list[PlannedRequest]) -> None:
        super().__init__()
        self.requests = requests
