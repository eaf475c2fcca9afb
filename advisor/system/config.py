"""Read `advisor.toml`.

The rules are a table, not a pydantic model: this runs before every child starts, and in a
preflight that has only the standard library.
"""

import hashlib
import os
import re
import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from advisor.core import text
from advisor.core.errors import AdvisorError, nearest
from advisor.core.records import BACKENDS, EFFORTS, SEVERITIES, TIERS, Json, Seat, Severity, Source
from advisor.system import default_seats, paths

SIZE_LIMIT = 64 << 10
LONGEST_DEADLINE = 5400
ROLES = {
    "advisor-terra": "gpt-6.1-terra",
    "advisor-sol": "gpt-6-sol",
    "advisor-astra": "gpt-6-astra",
}


@dataclass(frozen=True)
class Settings:
    """The fields after `inherited` come from the optional tables, and show their defaults."""

    path: Path
    revision: str
    seats: dict[str, Seat]
    inherited: tuple[str, ...] = ()
    deadline_seconds: int = 900
    parallel: int = 3
    daily_consultations: int = 200
    daily_tokens: int | None = None
    allow: tuple[Path, ...] | None = None
    deny: tuple[Path, ...] = ()
    # None keeps questions and answers for 14 days, True until cleared, False until taken.
    keep_text: bool | None = None
    continuity: bool = False
    gate_seat: str = "standard"
    block_on: Severity = "high"
    daily_reviews: int = 50
    share_record: Literal["same-vendor", "always", "never"] = "same-vendor"
    research_seat: str | None = None
    auth: str = "subscription"
    max_budget_usd: float | None = None

    def select(
        self, tier: str | None = None, preset: str | None = None, role: str | None = None
    ) -> Seat:
        if sum(name is not None for name in (tier, preset, role)) > 1:
            raise AdvisorError(
                "usage", "A tier, a preset and a role exclude each other.", "Name only one."
            )
        if role is not None:
            model = ROLES[_known("role", role, ROLES)]
            return Seat(role, BACKENDS[0], model, "high", source="fixed-role")
        if preset is not None:
            return self.seats[_known("preset", preset, self.presets)]
        return self.seats[_known("tier", "standard" if tier is None else tier.lower(), TIERS)]

    def picked(self, tier: str | None, preset: str | None) -> Seat | None:
        """None if the caller named neither."""
        return None if tier is None and preset is None else self.select(tier, preset)

    def named(self, name: str) -> Seat:
        """A tier or a preset."""
        return self.seats[_known("seat", name, self.seats)]

    @property
    def presets(self) -> list[str]:
        return [name for name in self.seats if name not in TIERS]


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
        document = _table(toml(data, path), "", dict.fromkeys((*TIERS, "presets", *_TABLES), _any))
        tiers = {name: document[name] for name in TIERS if name in document}
        seats = {name: _seat(name, table, "live-config", revision) for name, table in tiers.items()}
        for name, table in _table(document.get("presets", {}), "presets").items():
            if name in TIERS or not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name, re.ASCII):
                raise _Bad(
                    f"`presets.{name}` is not a valid preset name",
                    "Use letters, digits, - and _, and not the name of a tier.",
                )
            seats[name] = _seat(name, table, "preset", revision)
        options: Json = {}
        for name, rules in _TABLES.items():
            for key, value in _table(document.get(name, {}), name, rules).items():
                options[_FIELDS.get(f"{name}.{key}", key)] = value
        inherited = tuple(name for name in TIERS if name not in tiers)
        settings = Settings(path, revision, _with_tiers(seats, path), inherited, **options)
        _agree(settings)
    except _Bad as bad:
        raise _invalid(path, *bad.args) from None
    return settings


def trial_seat(given: Mapping[str, object]) -> Seat:
    """A seat that the owner names on the command line, under the file's rules."""
    try:
        values = _table(
            {key: value for key, value in given.items() if value is not None}, "", _SEAT
        )
        _fits_backend(values, prefix="")
    except _Bad as bad:
        raise AdvisorError("usage", f"{bad.args[0]}.", bad.args[1]) from None
    return Seat("test", source="preset", **values)


def toml(data: bytes, path: Path) -> Json:
    try:
        return tomllib.loads(text.decode(_bounded(data, path), str(path), "config_invalid"))
    except (ValueError, RecursionError) as error:
        raise _invalid(
            path, f"it is not valid TOML: {error}", 'Fix that line. Text goes in "straight quotes".'
        ) from None


class _Bad(Exception):
    """What is wrong, and a hint."""


Rule = Callable[[str, Any], Any]


def _any(_key: str, value: Any) -> Any:
    return value


def _one_of(choices: tuple[str, ...]) -> Rule:
    def rule(key: str, value: Any) -> str:
        if isinstance(value, str) and value.lower() in choices:
            return value.lower()
        raise _Bad(f"`{key}` cannot be {value!r}", nearest(str(value), choices))

    return rule


def _must_be(wanted: str, test: Callable[[Any], object]) -> Rule:
    def rule(key: str, value: Any) -> Any:
        if test(value):
            return value
        raise _Bad(f"`{key}` cannot be {value!r}", f"It must be {wanted}.")

    return rule


def _whole(most: int = 10**15) -> Rule:
    return _must_be(
        f"a whole number from 1 to {most:,}", lambda v: type(v) is int and 0 < v <= most
    )


def _folders(key: str, value: Any) -> tuple[Path, ...]:
    _must_be(
        'a list of absolute folders, such as ["~/work"]',
        lambda v: (
            isinstance(v, list)
            and all(isinstance(p, str) and p.isprintable() for p in v)
            and all(os.path.isabs(os.path.expanduser(p)) for p in v)
        ),
    )(key, value)
    if any("*" in folder for folder in value):
        raise _Bad(f"`{key}` holds a wildcard", "Name the folder; everything below it is included.")
    return tuple(Path(os.path.realpath(os.path.expanduser(folder))) for folder in value)


def _unquoted(wanted: str, pattern: re.Pattern[str]) -> Rule:
    """For where people paste a key by mistake, so that the message must not repeat the value."""

    def rule(key: str, value: Any) -> str:
        if isinstance(value, str) and pattern.fullmatch(value):
            return value
        raise _Bad(f"`{key}` is not valid", f"It must be {wanted}.")

    return rule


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
_FLAG = _must_be("true or false", lambda v: isinstance(v, bool))
_NAME = _must_be(
    "1 to 128 of A-Z a-z 0-9 . _ : / - [ ], starting with a letter or digit",
    lambda v: isinstance(v, str) and re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._:/\[\]-]{0,127}", v),
)
_API_SEAT = {
    "base_url": _unquoted(
        'an address such as "http://localhost:11434/v1", with no password or key in it', _ADDRESS
    ),
    "key_env": _unquoted(
        'the name of a variable, in capitals, such as "OPENROUTER_API_KEY", and not the key itself',
        re.compile(r"[A-Z_][A-Z0-9_]{0,127}"),
    ),
    "served_as": _must_be(
        "the model's name as the server reports it",
        lambda v: isinstance(v, str) and v.isprintable() and 0 < len(v) <= 512,
    ),
}
_SEAT = {
    "model": _NAME,
    "effort": _one_of(EFFORTS),
    "backend": _one_of(BACKENDS),
    "provider": _NAME,
    "context_tokens": _whole(),
    **_API_SEAT,
}
_TABLES: dict[str, dict[str, Rule]] = {
    "limits": {
        "deadline_seconds": _whole(LONGEST_DEADLINE),
        "parallel": _whole(256),
        "daily_consultations": _whole(),
        "daily_tokens": _whole(),
    },
    "projects": {"allow": _folders, "deny": _folders},
    "history": {"keep_text": _FLAG, "continuity": _FLAG},
    "gate": {"seat": _NAME, "block_on": _one_of(SEVERITIES), "daily_reviews": _whole()},
    "record": {"share": _one_of(("same-vendor", "always", "never"))},
    "research": {"seat": _NAME},
    "claude": {
        "auth": _one_of(("subscription", "any")),
        "max_budget_usd": _must_be(
            "a number above 0", lambda v: type(v) in (int, float) and 0 < v < 1e9
        ),
    },
}
# Where a key alone would not say what it is.
_FIELDS = {
    "gate.seat": "gate_seat",
    "research.seat": "research_seat",
    "record.share": "share_record",
}


def _table(table: Any, name: str, rules: Mapping[str, Rule] | None = None) -> Json:
    if not isinstance(table, dict):
        raise _Bad(f"`{name}` is not a table", f"Write it as [{name}], with its keys below.")
    if rules is None:
        return table
    prefix = f"{name}." if name else ""
    for key in table:
        if key not in rules:
            raise _Bad(f"`{prefix}{key}` is not a known key", nearest(key, rules))
    return {key: rules[key](prefix + key, value) for key, value in table.items()}


def _seat(name: str, table: Any, source: Source, revision: str) -> Seat:
    where = name if name in TIERS else f"presets.{name}"
    values: Json = {"backend": BACKENDS[0]} | _table(table, where, _SEAT)
    for key in ("model", "effort"):
        if key not in values:
            raise _Bad(f"`{where}.{key}` is missing", "A seat needs both a model and an effort.")
    _fits_backend(values, prefix=f"{where}.")
    return Seat(name, source=source, revision=revision, **values)


def _fits_backend(seat: Json, prefix: str) -> None:
    """A host would pass over `base_url`, and send to its vendor what was meant for that server."""
    if seat["backend"] == "api":
        if "base_url" not in seat:
            raise _Bad(
                f"`{prefix}base_url` is missing",
                'The api backend needs the server\'s address, such as "http://localhost:11434/v1".',
            )
        return
    for key in _API_SEAT:
        if key in seat:
            raise _Bad(
                f"`{prefix}{key}` is for the api backend only", 'Set backend = "api", or remove it.'
            )


def _with_tiers(seats: dict[str, Seat], path: Path) -> dict[str, Seat]:
    """Tiers first, with the shipped value for any that the file leaves out."""
    if missing := [name for name in TIERS if name not in seats]:
        shipped = default_seats.file()
        if path == shipped:
            raise _Bad(f"`{missing[0]}` is missing", "Reinstall to get the shipped file back.")
        defaults = parse(read(shipped), shipped).seats
        seats = {name: defaults[name] for name in missing} | seats
    return {name: seats[name] for name in TIERS} | seats


def _agree(settings: Settings) -> None:
    if settings.continuity and settings.keep_text is False:
        raise _Bad(
            "`history.continuity` needs the text that `history.keep_text = false` deletes",
            "Remove one of them, or both.",
        )
    for key, name in (("gate.seat", settings.gate_seat), ("research.seat", settings.research_seat)):
        if name is not None and name not in settings.seats:
            raise _Bad(f"`{key}` cannot be {name!r}", nearest(name, settings.seats))


def _bounded(data: bytes, path: Path) -> bytes:
    if len(data) > SIZE_LIMIT:
        raise _invalid(path, f"it is over the limit of {SIZE_LIMIT:,} bytes", "Shorten it.")
    return data


def _known(what: str, name: str, choices: Iterable[str]) -> str:
    if name not in choices:
        raise AdvisorError("usage", f"There is no {what} named `{name}`.", nearest(name, choices))
    return name


def _invalid(path: Path, problem: str, hint: str) -> AdvisorError:
    return AdvisorError("config_invalid", f"{path}: {problem}.", hint)
