"""Claude's model names and efforts."""

import re

from advisor.backends.checkup import Model
from advisor.backends.contract import is_snapshot
from advisor.core.records import Seat

_FAMILIES = ("fable", "opus", "sonnet", "haiku")
_LONG_CONTEXT = "[1m]"
_EFFORTS = ["low", "medium", "high", "xhigh", "max"]
# These resolve by plan or by mode, so no served model could be checked against them.
_UNPROVABLE = ("default", "best", "opusplan")


def is_model(requested: str, seen: str) -> bool:
    requested = requested.lower().removesuffix(_LONG_CONTEXT)
    seen = seen.lower().removesuffix(_LONG_CONTEXT)
    if requested in _FAMILIES:
        return bool(re.search(rf"\bclaude-(?:\d+-)*{requested}\b", seen))
    return is_snapshot(requested, seen)


def seat_problem(seat: Seat) -> str | None:
    if seat.provider:
        return "`provider` is for the codex backend only"
    if seat.effort not in ("none", *_EFFORTS):
        return f"Claude Code has no effort `{seat.effort}`; use {', '.join(_EFFORTS)}"
    if seat.effort == "none" and seat.model.lower() in _FAMILIES:
        return f"`{seat.model}` always has an effort; use {', '.join(_EFFORTS)}"
    if seat.model.lower() in _UNPROVABLE:
        return f"`{seat.model}` names no one family; use {', '.join(_FAMILIES)} or a full name"
    return None


def catalog(refresh: bool) -> list[Model]:
    """Claude Code has no command that lists models, so these are its aliases."""
    return [Model(family, _EFFORTS) for family in _FAMILIES]
