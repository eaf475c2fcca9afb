"""Who advises. Each backend is a folder, which is loaded only when a seat uses it."""

import importlib
from typing import cast

from advisor.backends.checkup import Checkup, HostCheckup, ServerCheckup
from advisor.backends.contract import Backend


def get(name: str) -> Backend:
    return cast(Backend, importlib.import_module(f"{__name__}.{name}").BACKEND)


def checkup_of(name: str) -> Checkup:
    return cast(Checkup, importlib.import_module(f"{__name__}.{name}.checkup"))


def host_checkup_of(host: str) -> HostCheckup:
    return cast(HostCheckup, checkup_of(host))


def server_checkup_of(name: str) -> ServerCheckup:
    return cast(ServerCheckup, checkup_of(name))
