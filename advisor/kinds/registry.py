"""Every kind. The command line, MCP, follow-ups and views take what they need from here."""

import importlib
from typing import Any, cast

from advisor.kinds.kind import Kind

# Each folder, which is also the envelope's `kind`, with its command. A hook's kind has none.
COMMANDS: dict[str, str | None] = {
    "decision": "consult",
    "completion": "done",
    "ask": "ask",
    "review": "review",
    "panel": "panel",
    "debate": "debate",
    "follow_up": "follow-up",
    "research": "research",
    "gate": None,
    "plan": None,
}
# A follow-up is recorded under the kind that answers it.
RECORDED = tuple(name for name in COMMANDS if name != "follow_up")


def get(name: str) -> Kind[Any]:
    """A kind is loaded only when it is used."""
    return cast(Kind[Any], importlib.import_module(f"advisor.kinds.{name}").KIND)
