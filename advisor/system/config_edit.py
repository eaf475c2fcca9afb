"""Change the owner's `advisor.toml`: atomically, comments kept, the version before saved."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path

import tomlkit

from advisor.core.errors import AdvisorError
from advisor.core.records import TIERS, Json
from advisor.system import config, leases, paths

# Sees the settings as they would be, and raises to keep the file as it is.
Vet = Callable[[config.Settings], object]


def set_seats(seats: Mapping[str, Mapping[str, str | None]], vet: Vet = id) -> None:
    """Set keys of tiers and presets. A key whose value is None is removed."""

    def edit(before: bytes) -> bytes:
        config.toml(before, config.owner_file())
        document = tomlkit.parse(before.decode("utf-8-sig"))
        for name, values in seats.items():
            if name in TIERS:
                table = document.setdefault(name, _shipped_tier(name))
            else:
                presets = document.setdefault("presets", tomlkit.table(is_super_table=True))
                table = presets.setdefault(name, {})
            for key, value in values.items():
                if value is None:
                    table.pop(key, None)
                else:
                    table[key] = value
        return tomlkit.dumps(document).encode()

    _change(edit, vet)


def reset(name: str | None) -> None:
    """Put a tier back to its shipped value or remove a preset; with no name, both tiers.

    Limits and denied projects stay: resetting a model must not lift a restriction.
    """

    def edit(before: bytes) -> bytes:
        try:
            config.toml(before, config.owner_file())
        except AdvisorError:
            if name:
                raise
            return b""
        document = tomlkit.parse(before.decode("utf-8-sig"))
        if name is None or name in TIERS:
            for tier in [name] if name else TIERS:
                document.pop(tier, None)
        else:
            config.load().named(name)
            del document["presets"][name]
        return tomlkit.dumps(document).encode()

    _change(edit, id)


def restore() -> None:
    """Swap the file with the version before, so that a second restore undoes the first."""
    if not _previous().is_file():
        raise AdvisorError(
            "not_found", "There is no earlier advisor.toml.", "`set` and `reset` save one."
        )
    _change(lambda _before: _previous().read_bytes(), None)


def _change(edit: Callable[[bytes], bytes], vet: Vet | None) -> None:
    path = config.owner_file()
    with leases.exclusive(paths.private_folder(path.parent)):
        before = path.read_bytes() if os.path.lexists(path) else b""
        after = edit(before)
        if vet:
            vet(config.parse(after, path))
        if after != before:
            paths.replace_file(_previous(), before)
            paths.replace_file(path, after)


def _shipped_tier(name: str) -> Json:
    path = paths.shipped("advisor.toml")
    return dict(config.toml(config.read(path), path)[name])


def _previous() -> Path:
    return paths.home() / "advisor.toml.previous"
