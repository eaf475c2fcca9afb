"""The seats as they stand, and changing or trying one."""

import difflib
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from typing import TypedDict

from advisor.backends import check_seat
from advisor.core import plain
from advisor.core.errors import AdvisorError
from advisor.core.records import TIERS, Seat
from advisor.jobs.request import Request
from advisor.kinds import ask
from advisor.system import config, config_edit, default_seats, paths
from advisor.system.config import Settings

_SERVER_KEYS = ("base_url", "key_env", "served_as")

# A seat's keys, from the command line. None is a key that was not given.
Given = Mapping[str, str | int | None]


# `from` cannot be the name of a dataclass's field.
ShownSeat = TypedDict(
    "ShownSeat",
    {
        "backend": str,
        "model": str,
        "effort": str,
        "provider": str | None,
        "context_tokens": int | None,
        "base_url": str | None,
        "key_env": str | None,
        "served_as": str | None,
        "from": str,
    },
)


@dataclass(frozen=True, kw_only=True)
class Shown:
    path: str
    owner_file: str
    sha256: str
    tiers: dict[str, ShownSeat]
    presets: dict[str, ShownSeat]
    warnings: list[str]


def show(settings: Settings) -> Shown:
    return Shown(
        path=str(settings.path),
        owner_file=str(config.owner_file()),
        sha256=settings.revision.removeprefix("sha256:"),
        tiers={name: _shown(name, settings) for name in TIERS},
        presets={name: _shown(name, settings) for name in settings.presets},
        warnings=_hidden_edits(settings),
    )


def set_seat(name: str, given: Given) -> None:
    """Keys that are not given keep their value. An empty one is removed."""
    changes = {key: value or None for key, value in given.items() if value is not None}
    if not changes:
        raise AdvisorError("usage", "There is nothing to set.", "Give --model, --effort or both.")
    if name not in TIERS and (tier := difflib.get_close_matches(name.lower(), TIERS, 1, 0.85)):
        message = f"`{name}` would be a preset, but looks like the tier `{tier[0]}`."
        raise AdvisorError("usage", message, "Name the tier, or a preset that is less like it.")
    if "backend" in changes and "model" not in changes:
        raise AdvisorError("usage", "A backend has models of its own.", "Give --model too.")
    leaves_api = changes.get("backend", "api") != "api"
    if "base_url" in changes or leaves_api:
        # One server's key must not follow the seat to another.
        changes = dict.fromkeys(_SERVER_KEYS) | changes
    config_edit.set_seat(name, changes, vet=lambda after: check_seat(after.seats[name], after))


def trial_seat(given: Given, settings: Settings) -> Seat:
    """With no server named, an api model is tried where the owner's seats have it."""
    named = {key: value for key, value in given.items() if value is not None}
    if named["backend"] != "api":
        return config.trial_seat({"effort": "high"} | named)
    usual: Given = {"effort": "none"}
    if "base_url" not in named and (seat := _seat_like(str(named["model"]), settings)):
        usual = {key: asdict(seat)[key] for key in ("effort", *_SERVER_KEYS)}
    return config.trial_seat({**usual, **named})


def probe(seat: Seat) -> Request:
    """The smallest real consultation, which shows that the seat can be served and proven."""
    question = "This tests the connection. Answer with the word ok."
    arguments = ask.KIND.arguments(question=question, continuity=False)
    return Request(kind="ask", arguments=arguments, folder=str(paths.current_folder()), seat=seat)


def _shown(name: str, settings: Settings) -> ShownSeat:
    file = default_seats.file() if name in settings.inherited else settings.path
    return plain.load(ShownSeat, asdict(settings.seats[name]) | {"from": str(file)})


def _hidden_edits(settings: Settings) -> list[str]:
    shipped = default_seats.file()
    is_edited = default_seats.shipped_is_edited()
    if is_edited and settings.path != shipped and len(settings.inherited) < len(TIERS):
        return [f"{shipped} has been edited, but {settings.path} hides those edits."]
    return []


def _seat_like(model: str, settings: Settings) -> Seat | None:
    """The seat that has this model or, if the owner has only one server, a seat on that."""
    seats = [seat for seat in settings.seats.values() if seat.base_url]
    candidates = [seat for seat in seats if seat.model == model] or seats
    return candidates[0] if len({seat.base_url for seat in candidates}) == 1 else None
