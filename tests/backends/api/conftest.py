import pytest

from advisor.backends.api import asking
from tests.backends.api.servers import serving


@pytest.fixture
def server():
    with serving() as made:
        yield made


@pytest.fixture
def pauses(monkeypatch):
    """The seconds that the backend would have waited."""
    seconds = []
    monkeypatch.setattr(asking, "_sleep", lambda pause, call: seconds.append(pause))
    return seconds
