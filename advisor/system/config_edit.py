"""Change the owner's `advisor.toml`: atomically, comments kept, the version before saved."""

import os
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

from advisor.core.errors import AdvisorError
from advisor.core.records import TIERS, Json
from advisor.system import config, default_seats, leases, paths

# Sees the settings as they would be, and raises to keep the file as it is.
Vet = Callable[[config.Settings], object]


def set_seat(name: str, values: Mapping[str, object], vet: Vet) -> None:
    """Set keys of a tier or a preset. A key whose value is None is removed."""

    def edit(before: bytes) -> bytes:
        text = _set(_text(before), name, values)
        vet(config.parse(text.encode(), config.owner_file()))
        return text.encode()

    _change(edit)


def reset(name: str | None) -> None:
    """Put a tier back to its shipped value or remove a preset; with no name, both tiers.

    Limits and denied projects stay: resetting a model must not lift a restriction.
    """

    def edit(before: bytes) -> bytes:
        text = _text(before)
        is_preset = name is not None and name not in TIERS
        if is_preset and _find(tomlkit.parse(text), str(name)) is None:
            # This raises, and names the seats that there are.
            config.load().named(str(name))
        for seat in [name] if name else TIERS:
            text = _drop(text, seat)
        config.parse(text.encode(), config.owner_file())
        return text.encode()

    _change(edit)


def restore() -> None:
    """Swap the file with the version before, so that a second restore undoes the first."""
    if not _previous().is_file():
        raise AdvisorError(
            "not_found", "There is no earlier advisor.toml.", "`set` and `reset` save one."
        )

    def edit(before: bytes) -> bytes:
        earlier = _previous().read_bytes()
        now, then = _restrictions(before), _restrictions(earlier)
        if now is not None and then is not None and now != then:
            raise AdvisorError(
                "usage",
                "More than the seats has been edited since, and restoring would undo that too.",
                f"Copy what you want from {_previous()} by hand.",
            )
        return earlier

    _change(edit)


def _change(edit: Callable[[bytes], bytes]) -> None:
    path = config.owner_file()
    with leases.exclusive(paths.private_folder(path.parent)):
        before = config.read(path) if os.path.lexists(path) else b""
        if (after := edit(before)) != before:
            paths.replace_file(_previous(), before)
            paths.replace_file(path, after)


def _text(data: bytes) -> str:
    """A bad value can be mended by an edit. Anything but tables where they belong cannot."""
    document = config.toml(data, config.owner_file())
    presets = document.get("presets", {})
    seats = [document.get(name, {}) for name in TIERS]
    seats += presets.values() if isinstance(presets, dict) else [presets]
    if not all(isinstance(seat, dict) for seat in seats):
        # This raises, and names the key.
        config.parse(data, config.owner_file())
    return data.decode("utf-8-sig")


def _set(text: str, name: str, values: Mapping[str, object]) -> str:
    document = tomlkit.parse(text)
    if (table := _find(document, name)) is not None:
        for key, value in values.items():
            if value is None:
                table.pop(key, None)
            else:
                table[key] = value
        return tomlkit.dumps(document)
    start = _shipped_tier(name) if name in TIERS else {}
    seat = {key: value for key, value in (start | dict(values)).items() if value is not None}
    if name not in TIERS and isinstance(document.get("presets"), InlineTable):
        document["presets"][name] = seat
        return tomlkit.dumps(document)
    # tomlkit misplaces a new table among dotted keys or scattered tables. At the end it is safe.
    added = tomlkit.dumps({name: seat} if name in TIERS else {"presets": {name: seat}})
    return f"{text.rstrip()}\n\n{added}".lstrip("\n")


def _drop(text: str, name: str) -> str:
    document = tomlkit.parse(text)
    heading = rf"(?m)^[ \t]*\[{re.escape(name if name in TIERS else f'presets.{name}')}\].*\n?"
    if not re.search(heading, text):
        _holder(document, name).pop(name, None)
        return tomlkit.dumps(document)
    # Keys first and then the heading: tomlkit would take the next table's comment with it.
    table = _find(document, name)
    for key in list(table):
        del table[key]
    return re.sub(heading, "", tomlkit.dumps(document))


def _find(document: tomlkit.TOMLDocument, name: str) -> Any:
    return _holder(document, name).get(name)


def _holder(document: tomlkit.TOMLDocument, name: str) -> Any:
    return document if name in TIERS else document.get("presets", {})


def _restrictions(data: bytes) -> Json | None:
    """Everything but the seats, which is what `set` and `reset` never change."""
    with suppress(AdvisorError):
        config.parse(data, config.owner_file())
        document = config.toml(data, config.owner_file())
        return {key: value for key, value in document.items() if key not in (*TIERS, "presets")}
    return None


def _shipped_tier(name: str) -> Json:
    path = default_seats.file()
    return dict(config.toml(config.read(path), path)[name])


def _previous() -> Path:
    return paths.home() / "advisor.toml.previous"
