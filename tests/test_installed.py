"""The product as a stranger gets it. `.ci/installs` makes each installation and names it here."""

import os
from pathlib import Path

import pytest

from advisor.standin.replies import Reply
from tests import roots
from tests import world as worlds

FOLDERS = [Path(folder) for folder in os.environ.get("INSTALLED", "").split(os.pathsep) if folder]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.parent.name)
def test_an_installation_works_outside_the_checkout(world, folder, monkeypatch):
    monkeypatch.setattr(worlds, "BIN", folder)
    assert world.wrapper()["status"] == "completed"
    assert world.run("advisor", "selftest", "--agent", "both").returncode == 0
    assert str(worlds.ROOT) not in world.run("advisor-models", "show").stdout
    assert world.run("advisor", "install", "--agent", "both").returncode == 0
    for root in ("codex", "claude"):
        roots.script(world, roots.consult_step(root), advisor=lambda heard: Reply(worlds.ADVICE))
        roots.run(world, root)
        assert [result["advice"] for result in roots.envelopes(world)] == [worlds.ADVICE]
    assert world.json("doctor")["ok"]
