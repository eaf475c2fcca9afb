import pytest

from advisor.system import process
from tests.backends.api.servers import serving


@pytest.fixture
def server():
    with serving() as made:
        yield made


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that the backend would have waited."""
    seconds = []
    monkeypatch.setattr(process, "sleep", lambda pause, watch: seconds.append(pause))
    return seconds
