import os

import pytest
from hypothesis import HealthCheck, settings

from advisor import backends
from advisor.core.records import BACKENDS, HOSTS
from tests import world as worlds
from tests.desk import Desk

LOGINS = [(host, login) for host in HOSTS for login in backends.host_checkup_of(host).LOGINS]

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def _world(host, login=None, marker=""):
    with worlds.make(host, marker, login) as made:
        yield made
        # Whatever a test did, nothing of ours may be left running or lying about.
        worlds.until(lambda: not made.processes(), 20)
        assert made.scratch() == []


@pytest.fixture
def desk(tmp_path, monkeypatch):
    made = Desk(tmp_path.resolve())
    for name in list(os.environ):
        if name.startswith(("CODEX", "CLAUDE", "GIT_", "XDG_")):
            monkeypatch.delenv(name)
    for name, value in (made.env | {"TMPDIR": str(tmp_path)}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(made.project)
    monkeypatch.setattr(backends, "get", lambda name: made.model)
    yield made
    assert made.scratch() == []


@pytest.fixture
def world():
    yield from _world("codex")


@pytest.fixture
def claude():
    yield from _world("claude")


@pytest.fixture(params=HOSTS)
def either(request):
    yield from _world(request.param)


@pytest.fixture
def chatgpt():
    yield from _world("codex", "chatgpt")


@pytest.fixture(params=LOGINS, ids="-".join)
def signed_in(request):
    """Each host, under each of its ways to sign in."""
    yield from _world(*request.param)


@pytest.fixture(params=LOGINS, ids="-".join)
def planted(request):
    yield from _world(*request.param, marker=worlds.MARKER)


@pytest.fixture
def hostless():
    yield from _world("api")


@pytest.fixture(params=BACKENDS)
def each(request):
    """Each backend once."""
    yield from _world(request.param)


@pytest.fixture(params=[*LOGINS, ("api",)], ids="-".join)
def every(request):
    """Each backend, under each of its ways to sign in."""
    yield from _world(*request.param)
