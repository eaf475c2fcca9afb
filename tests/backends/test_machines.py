"""Machines as people have them: one host only, or a host that npm put where PATH does not lead."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from advisor.system import programs
from tests.world import ROOT

PREFLIGHT = ROOT / "scripts/inspect-parent-runtime.sh"


def link_onto_path(world, *hosts):
    """Leave the machine with these hosts on PATH, and with no variable that names one."""
    folder = world.home / "bin"
    folder.mkdir()
    for tool in ("git", "sh", "node"):
        if found := shutil.which(tool):
            (folder / tool).symlink_to(found)
    for host in ("codex", "claude"):
        program = world.env.pop(programs.variable(host))
        if host in hosts:
            (folder / host).symlink_to(program)
    world.env["PATH"] = str(folder)


@pytest.fixture
def claude_only(claude):
    (claude.state / "advisor.toml").unlink()
    shutil.rmtree(claude.home / ".codex")
    link_onto_path(claude, "claude")
    return claude


def test_with_only_claude_code_every_door_uses_it_and_no_file_is_written(claude_only):
    result = claude_only.advisor("consult", ROOT / "examples/decision.md")
    assert (result["status"], result["selection"]["backend"]) == ("completed", "claude")
    assert claude_only.wrapper("--tier", "specialist")["selection"]["backend"] == "claude"

    shown = claude_only.json("models", "show")["tiers"]
    parent = {"CLAUDE_CODE_SESSION_ID": result["runtime"]["thread_id"]}
    preflight = json.loads(claude_only.run("sh", PREFLIGHT, env=parent).stdout)["tiers"]
    assert preflight["standard"]["model"] == shown["standard"]["model"] == "opus"
    assert result["selection"]["model"] == "opus"
    assert "opus" in [model["name"] for model in claude_only.json("models", "list")["models"]]
    assert list(claude_only.json("selftest")["canned_receipts"]) == ["claude"]
    assert not (claude_only.state / "advisor.toml").exists()


def test_changing_one_default_seat_leaves_both_on_claude(claude_only):
    tiers = claude_only.json("models", "set", "standard", "--effort", "max")["tiers"]
    assert [seat["backend"] for seat in tiers.values()] == ["claude", "claude"]


def test_a_seat_that_the_owner_set_never_follows_the_machine(claude_only):
    (claude_only.state / "advisor.toml").write_text('[standard]\nmodel = "m"\neffort = "low"')
    assert claude_only.wrapper()["selection"]["backend"] == "codex"
    assert claude_only.heard == []


def test_an_edit_to_the_shipped_file_is_the_owners_choice_too(claude_only):
    shutil.copytree(ROOT / "advisor", claude_only.project / "advisor")
    claude_only.write("advisor.toml", (ROOT / "advisor.toml").read_text().replace("high", "low"))
    question = "from advisor.system import config; print(config.load().select().backend)"
    assert claude_only.run(sys.executable, "-c", question).stdout == "codex\n"


def test_a_codex_that_is_signed_out_is_not_passed_over(world):
    shutil.rmtree(world.home / ".codex")
    link_onto_path(world, "codex", "claude")
    result = world.wrapper(env={"CODEX_HOME": None})
    assert (result["selection"]["backend"], result.code) == ("codex", "not_signed_in")
    assert world.heard == []


def test_a_codex_that_runs_our_plugin_is_not_passed_over_when_path_is_lost(claude_only):
    (claude_only.home / ".codex/plugins/cache/codex-advisor/advisor").mkdir(parents=True)
    assert claude_only.json("models", "show")["tiers"]["standard"]["backend"] == "codex"


def test_a_packaged_codex_that_was_set_up_is_not_passed_over(world):
    link_onto_path(world, "claude")
    assert world.wrapper()["runtime"]["transport"] == "codex-exec"


def install_by_npm(world, *, node_folder):
    """The host becomes a script for `node`, which is found by PATH alone, and PATH is lost."""
    variable = programs.variable(world.host)
    real = Path(world.env[variable]).resolve()
    node = world.home / node_folder / "node"
    script = world.home / "nvm/bin" / world.host
    contents = {
        node: f'#!/bin/sh\nshift\nPATH="{world.env["PATH"]}" exec "{real}" "$@"\n',
        script: "#!/usr/bin/env node\n",
    }
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(content)
        path.chmod(0o755)
    world.env |= {variable: str(script), "PATH": "/nonexistent"}
    return node


def test_a_host_under_nvm_runs_when_path_is_lost(either):
    install_by_npm(either, node_folder="nvm/bin")
    assert either.wrapper()["status"] == "completed"
    checks = {check["name"]: check["status"] for check in either.json("doctor")["checks"]}
    for name in ("sign_in", "version", "recipe"):
        assert checks[f"{either.host}.{name}"] == "ok"


def test_a_node_that_lies_elsewhere_is_asked_for_and_then_remembered(world):
    node = install_by_npm(world, node_folder="elsewhere")
    assert "Put `node` on PATH" in world.wrapper()["error"]["hint"]
    remember = "from advisor.system import programs; programs.remember('codex', '')"
    world.run(sys.executable, "-c", remember, env={"PATH": str(node.parent)})
    assert world.wrapper()["status"] == "completed"
