"""The server of a marketplace's plugin, before and while its environment is made."""

import fcntl
import os
import shutil
import sys
from contextlib import ExitStack, contextmanager

import pytest

from tests import rpc
from tests.install import publishing
from tests.world import PACKET, until


@pytest.fixture
def plugin(world):
    folder = world.home / ".codex/plugins/cache/codex-advisor/advisor/1"
    return publishing.copy_of_repository(folder)


@pytest.fixture
def runtime(world):
    return world.home / ".local/share/codex-advisor/runtime"


@contextmanager
def serve(world, plugin, **options):
    with world.start(plugin / "scripts/serve", **options) as process:
        try:
            yield rpc.Client(process)
            process.stdin.close()
            assert process.wait(60) == 0
        finally:
            process.kill()


@contextmanager
def set_up_held(runtime):
    """As if another session were in the middle of it."""
    descriptor = os.open(runtime, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield
    finally:
        os.close(descriptor)


def tools(client):
    return client.reply(client.send("tools/list", {}))["tools"]


def consulted(client):
    while True:
        result = client.call("consult", packet=PACKET)
        if "environment_pending" not in str(result.get("error")):
            return result


def test_it_answers_at_once_says_that_it_is_not_ready_and_then_works(
    world, stocked, plugin, runtime
):
    script = plugin / "scripts/first_use.py"
    script.write_text(script.read_text().replace("WAIT_SECONDS = 20", "WAIT_SECONDS = 1"))
    with ExitStack() as held:
        held.enter_context(set_up_held(runtime))
        with serve(world, plugin) as client:
            early_tools = tools(client)
            assert client.reply(client.send("ping", {})) == {}
            preflight = client.call("preflight")
            assert preflight["status"] == "unavailable"
            assert "again in a minute" in preflight["message"]
            refusal = client.call("consult", packet=PACKET)
            assert refusal["error"]["detail"] == "environment_pending"
            assert world.heard == []
            held.close()
            assert consulted(client)["status"] == "completed"
            assert tools(client) == early_tools
    with serve(world, plugin) as later:
        assert later.hello == client.hello


def test_a_failed_set_up_is_tried_again_at_the_next_call(world, stocked, plugin, runtime):
    (libraries,) = runtime.glob("libraries-*")
    away = libraries.rename(world.home / "away")
    with serve(world, plugin) as client:
        assert consulted(client)["error"]["detail"] == "no_environment"
        shutil.rmtree(libraries)
        away.rename(libraries)
        assert consulted(client)["status"] == "completed"


def test_the_set_up_outlives_a_short_session(world, stocked, plugin, runtime):
    with set_up_held(runtime), serve(world, plugin):
        pass
    until(lambda: (runtime / "advisor").exists())


def test_a_server_outlives_the_folder_that_an_update_deletes(world, stocked, plugin):
    assert world.run(plugin / "scripts/advisor", "--version").returncode == 0
    with serve(world, plugin, cwd=plugin) as client:
        shutil.rmtree(plugin)
        assert consulted(client)["status"] == "completed"


def test_a_python_that_is_too_old_is_named(world, plugin):
    folder = world.home / "bin"
    folder.mkdir()
    for tool in ("find", "cksum", "sort", "tr"):
        (folder / tool).symlink_to(f"/usr/bin/{tool}")
    # It fails the launcher's question about 3.11, as the Python of macOS does.
    old = f'#!/bin/sh\ncase "$*" in *"(3, 11)"*) exit 1 ;; esac\nexec "{sys.executable}" "$@"\n'
    (folder / "python3").write_text(old)
    (folder / "python3").chmod(0o755)
    with serve(world, plugin, env={"PATH": str(folder)}) as client:
        assert "Python 3.11 or newer is needed" in consulted(client)["error"]["message"]


def test_an_environment_does_not_follow_python3_to_another_version(world, stocked, plugin):
    folder = world.home / "bin"
    folder.mkdir()
    for name in ("python3", f"python3.{sys.version_info.minor}"):
        (folder / name).symlink_to(os.path.realpath(sys.executable))
    advisor = plugin / "scripts/advisor"
    first = {"PATH": f"{folder}:{world.env['PATH']}"}
    assert world.run(advisor, "--version", env=first).returncode == 0
    shutil.rmtree(folder)
    folder.mkdir()
    (folder / "python3").write_text("#!/bin/sh\necho No module named advisor >&2; exit 1\n")
    (folder / "python3").chmod(0o755)
    assert world.run(advisor, "--version").returncode == 0


def test_old_releases_are_swept_but_not_one_that_install_registered(
    world, stocked, plugin, runtime
):
    assert world.run(plugin / "scripts/advisor", "install", "--agent", "codex").returncode == 0
    (registered,) = runtime.glob("release-*")
    os.utime(registered, (0, 0))
    for age in range(1, 6):
        (runtime / f"release-{age}").mkdir()
        (runtime / f"release-{age}/libraries").symlink_to(runtime / f"libraries-{age}")
        (runtime / f"libraries-{age}").mkdir()
        os.utime(runtime / f"release-{age}", (age, age))
    newer = publishing.copy_of_repository(plugin.with_name("2"))
    (newer / "README.md").write_text("Changed.")
    assert world.run(newer / "scripts/advisor", "--version").returncode == 0
    assert sorted(path.name for path in runtime.glob("*-?")) == [
        *("libraries-3", "libraries-4", "libraries-5"),
        *("release-3", "release-4", "release-5"),
    ]
    assert world.run(registered / "bin/advisor", "--version").returncode == 0
