"""Which models each backend lists, and whether it can serve its seats. Nothing here spends."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from advisor import backends, hosts
from advisor.backends.checkup import Model
from advisor.core.records import BACKENDS, HOSTS, Check, Seat
from advisor.system.config import Settings


@dataclass(frozen=True)
class Served:
    name: str
    base_url: str | None


def in_use(settings: Settings) -> list[str]:
    return [backend for backend in BACKENDS if seats_on(backend, settings)]


def seats_on(backend: str, settings: Settings) -> list[Seat]:
    return [seat for seat in settings.seats.values() if seat.backend == backend]


def of_host(host: str, refresh: bool) -> list[Model]:
    return backends.host_checkup_of(host).catalog(refresh)


def of_servers(seats: list[Seat]) -> list[Served]:
    one_for_each_server = {seat.base_url: seat for seat in seats}.values()
    return [
        Served(name, seat.base_url)
        for seat in one_for_each_server
        for name in backends.server_checkup_of(seat.backend).models(seat)
    ]


def checks(backend: str, settings: Settings) -> Iterator[Check]:
    """Whether the backend is found, would sign in, and knows its seats."""
    seats = seats_on(backend, settings)
    if backend not in HOSTS:
        yield from map(backends.server_checkup_of(backend).check, seats)
        return
    yield Check("program", "ok", hosts.get(backend).program())
    yield backends.host_checkup_of(backend).sign_in(settings)
    catalog = of_host(backend, refresh=False)
    yield from (_against(catalog, seat) for seat in seats)


def _against(catalog: list[Model], seat: Seat) -> Check:
    name = f"seat.{seat.name}"
    fix = f"Pick from `advisor-models list --backend {seat.backend}`."
    if problem := backends.get(seat.backend).seat_problem(seat):
        return Check(name, "fail", problem, fix)
    model = next((one for one in catalog if _covers(one, seat)), None)
    if model is None:
        said = f"the catalog lacks {seat.model}; the provider may serve it all the same"
        try_it = f"Try `advisor-models test {seat.model} --backend {seat.backend}`."
        return Check(name, "warn", said, try_it)
    if seat.effort not in model.efforts:
        return Check(name, "warn", f"{seat.model} lists no effort {seat.effort}", fix)
    if model.superseded_by:
        return Check(name, "warn", f"{seat.model} is superseded by {model.superseded_by}", fix)
    return Check(name, "ok", f"the catalog knows {seat.model} at {seat.effort}")


def _covers(model: Model, seat: Seat) -> bool:
    """An alias in the catalog covers each full name of its family."""
    as_listed = replace(seat, model=model.name)
    return model.name == seat.model or backends.get(seat.backend).is_model(as_listed, seat.model)
