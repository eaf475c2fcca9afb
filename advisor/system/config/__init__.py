"""Read `advisor.toml`.

The rules are tables of our own, since the preflight has only the standard library.
"""

import hashlib
import os
import tomllib
from collections.abc import Mapping
from pathlib import Path

from advisor.core import text
from advisor.core.errors import AdvisorError
from advisor.core.records import TIERS, Json, Seat
from advisor.system import default_seats, paths
from advisor.system.config import options, rules, seats
from advisor.system.config.options import LONGEST_DEADLINE as LONGEST_DEADLINE
from advisor.system.config.rules import Broken
from advisor.system.config.settings import ROLES as ROLES
from advisor.system.config.settings import Settings as Settings

SIZE_LIMIT = 64 << 10
_TOP_LEVEL = dict.fromkeys((*TIERS, "presets", *options.TABLES), rules.table)


def owner_file() -> Path:
    return paths.home() / "advisor.toml"


def load() -> Settings:
    """The owner's file if there is one, else the shipped one."""
    path = owner_file()
    if not os.path.lexists(path):
        path = default_seats.file()
    return parse(read(path), path)


def read(path: Path) -> bytes:
    try:
        if not path.is_file():
            raise _invalid(path, "it is not a file", "Replace or remove it.")
        with path.open("rb") as stream:
            data = stream.read(SIZE_LIMIT + 1)
    except OSError as error:
        raise _invalid(path, str(error.strerror), "Make it readable.") from None
    return _bounded(data, path)


def parse(data: bytes, path: Path) -> Settings:
    revision = "sha256:" + hashlib.sha256(data).hexdigest()
    try:
        document = rules.applied(_TOP_LEVEL, toml(data, path))
        settings = Settings(
            path=path,
            revision=revision,
            seats=_with_tiers(seats.in_document(document, revision), path),
            inherited=tuple(name for name in TIERS if name not in document),
            **options.in_document(document),
        )
        options.check_agreement(settings)
    except Broken as broken:
        raise _invalid(path, broken.problem, broken.hint) from None
    return settings


def trial_seat(given: Mapping[str, object]) -> Seat:
    """A seat that the owner names on the command line, under the file's rules."""
    table = {key: value for key, value in given.items() if value is not None}
    try:
        return seats.read("test", table, prefix="", source="preset", revision=None)
    except Broken as broken:
        raise AdvisorError("usage", f"{broken.problem}.", broken.hint) from None


def toml(data: bytes, path: Path) -> Json:
    try:
        return tomllib.loads(text.decode(_bounded(data, path), str(path), "config_invalid"))
    except (ValueError, RecursionError) as error:
        raise _invalid(
            path, f"it is not valid TOML: {error}", 'Fix that line. Text goes in "straight quotes".'
        ) from None


def _with_tiers(own: dict[str, Seat], path: Path) -> dict[str, Seat]:
    """Tiers first, with the shipped value for any that the file leaves out."""
    if missing := [name for name in TIERS if name not in own]:
        shipped = default_seats.file()
        if path == shipped:
            raise Broken(f"`{missing[0]}` is missing", "Reinstall to get the shipped file back.")
        defaults = parse(read(shipped), shipped).seats
        own = {name: defaults[name] for name in missing} | own
    return {name: own[name] for name in TIERS} | own


def _bounded(data: bytes, path: Path) -> bytes:
    if len(data) > SIZE_LIMIT:
        raise _invalid(path, f"it is over the limit of {SIZE_LIMIT:,} bytes", "Shorten it.")
    return data


def _invalid(path: Path, problem: str, hint: str) -> AdvisorError:
    return AdvisorError("config_invalid", f"{path}: {problem}.", hint)
