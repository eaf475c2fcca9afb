import shutil
import sys
from pathlib import Path

import pytest

from tests import world as worlds
from tests.install import publishing


@pytest.fixture(scope="session")
def wheels(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheels")
    publishing.pack_wheels(folder)
    return folder


@pytest.fixture(scope="session")
def libraries(wheels, tmp_path_factory):
    """The libraries as a first use leaves them, for the tests that are about later days."""
    home = tmp_path_factory.mktemp("home")
    plugin = publishing.copy_of_repository(home / "marketplaces/codex-advisor")
    with worlds.make() as world:
        env = {"HOME": str(home), **_pip(wheels), "PATH": _path(world)}
        done = world.run(plugin / "scripts/advisor", "--version", env=env)
    assert done.returncode == 0, done.stderr
    return next(home.glob(".local/share/codex-advisor/runtime/libraries-*"))


@pytest.fixture
def market(world, wheels):
    """A user who has a bare Python, and a marketplace to add."""
    world.env |= {**_pip(wheels), "PATH": _path(world)}
    with publishing.marketplace(world) as served:
        yield served


@pytest.fixture
def stocked(world, market, libraries):
    """The same, but with the libraries in place and no way to fetch them again."""
    runtime = world.home / ".local/share/codex-advisor/runtime"
    shutil.copytree(libraries, runtime / libraries.name, symlinks=True)
    del world.env["PIP_FIND_LINKS"]
    return market


def _pip(wheels):
    return {"PIP_CONFIG_FILE": "/dev/null", "PIP_NO_INDEX": "1", "PIP_FIND_LINKS": wheels.as_uri()}


def _path(world):
    """Not the tests' own environment, which has `advisor`."""
    others = [folder for folder in world.env["PATH"].split(":") if Path(folder) != worlds.BIN]
    return ":".join([f"{sys.base_prefix}/bin", *others])
