"""Read the tables that are seats."""

import re

from advisor.core.records import BACKENDS, EFFORTS, TIERS, Json, Seat, Source
from advisor.system.config import rules
from advisor.system.config.rules import Broken

_PRESET_NAME = re.compile(r"[A-Za-z0-9][\w-]{0,63}", re.ASCII)
_ADDRESS = re.compile(
    r"""
    https?://
    (?: [\w.-]+ | \[ [0-9a-f:.]+ \] )   # a host, with no name or password before it
    (?: : \d{1,5} )?
    (?: / [\w.~%:@+/-]* )?
    (?: \?api-version= [\w.-]+ )?       # Azure's, and no other query, which could hold a key
    """,
    re.VERBOSE | re.ASCII | re.IGNORECASE,
)
_API_SEAT = {
    "base_url": rules.never_repeated(
        'an address such as "http://localhost:11434/v1", with no password or key in it', _ADDRESS
    ),
    "key_env": rules.never_repeated(
        'the name of a variable, in capitals, such as "OPENROUTER_API_KEY", and not the key itself',
        re.compile(r"[A-Z_][A-Z0-9_]{0,127}"),
    ),
    "served_as": rules.must_be(
        "the model's name as the server reports it",
        lambda name: isinstance(name, str) and name.isprintable() and 0 < len(name) <= 512,
    ),
}
_SEAT = {
    "model": rules.NAME,
    "effort": rules.one_of(EFFORTS),
    "backend": rules.one_of(BACKENDS),
    "provider": rules.NAME,
    "context_tokens": rules.whole_number(),
    **_API_SEAT,
}


def in_document(document: Json, revision: str) -> dict[str, Seat]:
    """The tiers that the file has, and its presets."""
    seats = {}
    for name in TIERS:
        if name in document:
            seats[name] = read(name, document[name], f"{name}.", "live-config", revision)
    for name, table in document.get("presets", {}).items():
        where = f"presets.{name}"
        if name in TIERS or not _PRESET_NAME.fullmatch(name):
            raise Broken(
                f"`{where}` is not a valid preset name",
                "Use letters, digits, - and _, and not the name of a tier.",
            )
        seats[name] = read(name, rules.table(where, table), f"{where}.", "preset", revision)
    return seats


def read(name: str, table: Json, prefix: str, source: Source, revision: str | None) -> Seat:
    values: Json = {"backend": "codex"} | rules.applied(_SEAT, table, prefix)
    for key in ("model", "effort"):
        if key not in values:
            raise Broken(f"`{prefix}{key}` is missing", "A seat needs both a model and an effort.")
    _check_server(values, prefix)
    return Seat(name=name, source=source, revision=revision, **values)


def _check_server(seat: Json, prefix: str) -> None:
    """A host would pass over `base_url`, and send to its vendor what was meant for that server."""
    if seat["backend"] == "api":
        if "base_url" not in seat:
            raise Broken(
                f"`{prefix}base_url` is missing",
                'The api backend needs the server\'s address, such as "http://localhost:11434/v1".',
            )
        return
    for key in _API_SEAT:
        if key in seat:
            raise Broken(
                f"`{prefix}{key}` is for the api backend only", 'Set backend = "api", or remove it.'
            )
