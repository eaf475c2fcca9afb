import os
from contextlib import contextmanager

import pytest

from advisor import backends
from advisor.backends.contract import Call
from advisor.core.records import HOSTS
from advisor.standin import home
from advisor.system import config
from tests import world as worlds

LOGINS = [(host, login) for host in HOSTS for login in backends.host_checkup_of(host).LOGINS]
SCHEMA = {
    "type": "object",
    "properties": {"answer": {"type": "string"}},
    "required": ["answer"],
    "additionalProperties": False,
}


@contextmanager
def _signed_in(host, login, marker=""):
    with worlds.make(host, marker) as made:
        (made.home / ".claude/.credentials.json").unlink()
        made.env |= home.furnish(made.home, made.model.url, [host], marker, login=login)
        made._tiers = backends.host_checkup_of(host).rehearsal(made.home, "", "", login).settings
        made.login = login
        yield made
        worlds.until(lambda: not made.processes(), 20)
        assert made.scratch() == []


@pytest.fixture(params=LOGINS, ids="-".join)
def signed_in(request):
    """Each host, under each of its ways to sign in."""
    with _signed_in(*request.param) as made:
        yield made


@pytest.fixture(params=LOGINS, ids="-".join)
def planted(request):
    with _signed_in(*request.param, worlds.MARKER) as made:
        yield made


@pytest.fixture
def chatgpt():
    with _signed_in("codex", "chatgpt") as made:
        yield made


@pytest.fixture
def send(monkeypatch):
    """Calls a world's backend from this process, with no engine above it."""

    def send(world, prompt="The question.", *, said=None, watch=lambda: None, **more):
        with monkeypatch.context() as patch:
            patch.setattr(os, "environ", dict(world.env))
            settings = config.load()
            for name in ("call", "empty"):
                (world.home / name).mkdir(exist_ok=True)
            call = Call(
                seat=more.pop("seat", settings.select()),
                settings=settings,
                instructions="Answer.",
                schema=SCHEMA,
                prompt=prompt,
                folder=world.home / "call",
                empty_folder=world.home / "empty",
                watch=watch,
                say=(said if said is not None else []).append,
                log=print,
                **more,
            )
            return backends.get(world.host).send(call)

    return send
