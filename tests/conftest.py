import pytest
from hypothesis import HealthCheck, settings

from advisor.core.records import HOSTS
from tests import world as worlds

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


def _world(host, marker=""):
    with worlds.make(host, marker) as made:
        yield made
        # Whatever a test did, nothing of ours may be left running or lying about.
        worlds.until(lambda: not made.processes(), 20)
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


@pytest.fixture(params=HOSTS)
def planted(request):
    yield from _world(request.param, worlds.MARKER)
