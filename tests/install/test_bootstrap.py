"""What a clone's first command asks pip for."""

import sys

import pytest

from advisor.core.records import HOSTS
from advisor.system import programs
from tests.world import ROOT

# The real product, but without the hosts' packages that the tests' environment has.
PYTHON = """#!{python}
import sys
sys.modules.update(codex_cli_bin=None, claude_agent_sdk=None)
if "pip" in sys.argv:
    print("pip installs", sys.argv[-1])
else:
    exec(sys.argv[-1])
"""
LOCAL = 'backend = "api"\nbase_url = "http://127.0.0.1:1/v1"\nmodel = "m"\neffort = "none"\n'


def asked_of_pip(world, on_path):
    folder = world.home / "venv/bin"
    folder.mkdir(parents=True)
    (folder / "pip").touch()
    (folder / "python").write_text(PYTHON.format(python=sys.executable))
    (folder / "python").chmod(0o755)
    for host in HOSTS:
        program = world.env.pop(programs.variable(host))
        if host in on_path:
            (folder / host).symlink_to(program)
    script = ROOT / "scripts/bootstrap.py"
    done = world.run(sys.executable, script, folder.parent, env={"PATH": str(folder)})
    assert done.returncode == 0, done.stderr
    return [line.split()[-1] for line in done.stdout.splitlines() if line.startswith("pip")]


@pytest.mark.parametrize("host", HOSTS)
def test_a_machine_with_either_host_fetches_none(world, host):
    assert asked_of_pip(world, on_path=[host]) == ["."]


def test_a_machine_with_neither_host_fetches_codex(world):
    assert asked_of_pip(world, on_path=[]) == [".", ".[codex]"]


def test_tiers_that_need_no_host_fetch_none(world):
    world.settings(f"[standard]\n{LOCAL}[specialist]\n{LOCAL}")
    assert asked_of_pip(world, on_path=[]) == ["."]
