"""The seats as they stand, and whether their hosts can serve them."""

import difflib
from collections.abc import Iterator
from dataclasses import replace

from advisor import backends, hosts
from advisor.core.errors import AdvisorError
from advisor.core.records import BACKENDS, TIERS, Check, Json, Seat
from advisor.engine.session import check_seat
from advisor.jobs.request import Request
from advisor.kinds import ask
from advisor.system import config, config_edit, default_seats, paths
from advisor.system.config import Settings


def show(settings: Settings) -> Json:
    shipped, warnings = default_seats.file(), []
    edited = default_seats.shipped_is_edited()
    if edited and settings.path != shipped and len(settings.inherited) < len(TIERS):
        warnings.append(f"{shipped} has been edited, but {settings.path} hides those edits.")
    seats = {
        name: {key: getattr(seat, key) for key in ("backend", "model", "effort", "provider")}
        | {"from": str(shipped if name in settings.inherited else settings.path)}
        for name, seat in settings.seats.items()
    }
    return {
        "path": str(settings.path),
        "owner_file": str(config.owner_file()),
        "sha256": settings.revision.removeprefix("sha256:"),
        "tiers": {name: seats[name] for name in TIERS},
        "presets": {name: seats[name] for name in settings.presets},
        "warnings": warnings,
    }


def set_seat(name: str, changes: dict[str, str | None]) -> None:
    """Keys that are not given keep their value. An empty one is removed."""
    given = {key: value or None for key, value in changes.items() if value is not None}
    if not given:
        raise AdvisorError("usage", "There is nothing to set.", "Give --model, --effort or both.")
    if name not in TIERS and (tier := difflib.get_close_matches(name.lower(), TIERS, 1, 0.85)):
        message = f"`{name}` would be a preset, but looks like the tier `{tier[0]}`."
        raise AdvisorError("usage", message, "Name the tier, or a preset that is less like it.")
    if "backend" in given and "model" not in given:
        raise AdvisorError("usage", "A backend has models of its own.", "Give --model too.")
    config_edit.set_seats({name: given}, lambda after: check_seat(after.seats[name], after))


def catalog(host: str, refresh: bool) -> list[Json]:
    return [vars(model) for model in backends.checkup_of(host).catalog(refresh)]


def probe(seat: Seat) -> Request:
    """The smallest real consultation, which shows that the seat can be served and proven."""
    question = "This tests the connection. Answer with the word ok."
    arguments = ask.KIND.arguments(question=question, continuity=False)
    return Request(kind="ask", arguments=arguments, folder=str(paths.current_folder()), seat=seat)


def hosts_in_use(settings: Settings) -> list[str]:
    return [host for host in BACKENDS if any(s.backend == host for s in settings.seats.values())]


def checks(host: str, settings: Settings) -> Iterator[Check]:
    """Whether the host is found, would sign in, and knows its seats. Spends nothing."""
    backend, checkup = backends.get(host), backends.checkup_of(host)
    yield Check("program", "ok", hosts.get(host).program())
    yield checkup.sign_in(settings)
    known = checkup.catalog(False)
    for seat in (seat for seat in settings.seats.values() if seat.backend == host):
        name, fix = f"seat.{seat.name}", f"Pick from `advisor-models list --backend {host}`."
        model = next(
            (
                m
                for m in known
                if m.name == seat.model or backend.is_model(replace(seat, model=m.name), seat.model)
            ),
            None,
        )
        if problem := backend.seat_problem(seat):
            yield Check(name, "fail", problem, fix)
        elif not model:
            said = f"the catalog lacks {seat.model}; the provider may serve it all the same"
            yield Check(
                name, "warn", said, f"Try `advisor-models test {seat.model} --backend {host}`."
            )
        elif seat.effort not in model.efforts:
            yield Check(name, "warn", f"{seat.model} lists no effort {seat.effort}", fix)
        elif model.superseded_by:
            yield Check(name, "warn", f"{seat.model} is superseded by {model.superseded_by}", fix)
        else:
            yield Check(name, "ok", f"the catalog knows {seat.model} at {seat.effort}")
