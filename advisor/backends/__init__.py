"""Who advises. Each backend is a folder, which is loaded only when a seat uses it."""

import importlib
from typing import cast

from advisor.backends.checkup import HostCheckup, ServerCheckup
from advisor.backends.contract import Backend
from advisor.core.errors import AdvisorError
from advisor.core.records import Seat
from advisor.system.config import Settings


def get(name: str) -> Backend:
    return cast(Backend, importlib.import_module(f"{__name__}.{name}").BACKEND)


def check_seat(seat: Seat, settings: Settings) -> None:
    if problem := get(seat.backend).seat_problem(seat):
        message = f"{settings.path}: in `{seat.name}`, {problem}."
        raise AdvisorError("config_invalid", message, "Change it with `advisor-models set`.")


def host_checkup_of(host: str) -> HostCheckup:
    return cast(HostCheckup, importlib.import_module(f"{__name__}.{host}.checkup"))


def server_checkup_of(name: str) -> ServerCheckup:
    return cast(ServerCheckup, importlib.import_module(f"{__name__}.{name}.checkup"))
