"""Installing into the real hosts, and what doctor makes of it."""

import json
import re
import shutil
import sys

import pytest

from advisor.core.records import HOSTS
from tests.world import ROOT, until

GATE = {("UserPromptSubmit", None, "gate"), ("Stop", None, "gate")}
PLAN_REVIEW = {
    "codex": {("Stop", None, "gate --plan")},
    "claude": {("PreToolUse", "ExitPlanMode", "gate --plan")},
}


def doctor(world, *flags, **options):
    return {check["name"]: check for check in world.json("doctor", *flags, **options)["checks"]}


def codex_server(world):
    servers = json.loads((world.state / "plugin/codex/.mcp.json").read_text())["mcpServers"]
    return servers["advisor"]


def test_the_skill_fits_its_budget():
    assert len((ROOT / "SKILL.md").read_bytes()) <= 4800


def test_install_twice_update_and_uninstall_leave_the_users_things_alone(world):
    config = world.home / ".codex/config.toml"
    with_key = config.read_text().replace("wire_api", 'env_key = "TEAM_KEY"\nwire_api')
    config.write_text(f"# mine\n{with_key}")
    world.settings("# my settings")
    world.write("AGENTS.md", "# Rules\r\nno final newline")
    kept = [config, world.state / "advisor.toml", world.project / "AGENTS.md"]
    before = [path.read_bytes() for path in kept]
    world.env["TEAM_KEY"] = "key-value"
    for command in ("install", "install", "update"):
        done = world.run("advisor", command, "--agent", "both", "--instructions")
        assert done.returncode == 0, done.stderr
    for name in ("AGENTS.md", "CLAUDE.md"):
        assert (world.project / name).read_text().count("advisor:consultation") == 1
    server = codex_server(world)
    assert {"TEAM_KEY", "CODEX_HOME", "HTTPS_PROXY"} <= set(server["env_vars"])
    assert server["tool_timeout_sec"] > 5400
    files = [path for path in (world.state / "plugin").rglob("*") if path.is_file()]
    staged = "".join(path.read_text() for path in files)
    assert len(staged) < 60_000
    assert "key-value" not in staged
    assert str(ROOT) not in staged.replace(server["command"], "")
    checks = doctor(world)
    assert "key-value" not in json.dumps(checks)
    for name in ("program", "version", "sign_in", "recipe", "plugin", "server", "settings"):
        assert [checks[f"{host}.{name}"]["status"] for host in HOSTS] == ["ok", "ok"], checks
    assert world.heard == []
    for _ in range(2):
        assert world.run("advisor", "uninstall", "--agent", "both").returncode == 0
    assert [path.read_bytes().rstrip() for path in kept] == [data.rstrip() for data in before]
    assert not (world.project / "CLAUDE.md").exists()
    assert [doctor(world)[f"{host}.plugin"]["message"] for host in HOSTS] == ["not installed"] * 2


@pytest.mark.parametrize("host", HOSTS)
def test_doctor_sees_a_plugin_that_reads_other_settings_and_install_mends_it(world, host):
    world.run("advisor", "install", "--agent", host)
    world.env["ADVISOR_HOME"] = str(world.home / "moved")
    world.json("models", "set", "standard", "--effort", "low")
    assert doctor(world)[f"{host}.settings"]["status"] == "fail"
    shutil.rmtree(world.state)
    done = world.run("advisor", "install", "--agent", host)
    assert done.returncode == 0, done.stderr
    assert doctor(world)[f"{host}.settings"]["status"] == "ok"


def test_a_failure_in_one_host_does_not_stop_the_other(world):
    world.env["ADVISOR_CODEX_BIN"] = "/no/codex"
    done = world.run("advisor", "install", "--agent", "both")
    assert (done.returncode, "host_not_found" in done.stderr) == (1, True)
    assert doctor(world)["claude.plugin"]["status"] == "ok"
    assert not (world.state / "advisor.toml").exists()


def test_update_needs_an_installed_plugin(world):
    assert "not installed" in world.run("advisor", "update", "--agent", "codex").stderr


def hooks_of(world, host):
    """What the host runs, as (event, matcher, arguments)."""
    # Codex runs its own copy, and Claude Code the staged folder.
    folders = {"codex": ".codex/plugins/cache/*/*/*", "claude": "advisor/plugin/claude"}
    return {
        (event, group.get("matcher"), re.search("-m advisor (.*);", hook["command"])[1])
        for file in world.home.glob(f"{folders[host]}/hooks/hooks.json")
        for event, groups in json.loads(file.read_text())["hooks"].items()
        for group in groups
        for hook in group["hooks"]
    }


@pytest.mark.parametrize("host", HOSTS)
def test_each_hook_comes_and_goes_only_on_request(world, host):
    def hooks_after(*command):
        done = world.run("advisor", *command, "--agent", host)
        assert done.returncode == 0, done.stderr
        return hooks_of(world, host)

    assert hooks_after("install") == set()
    assert hooks_after("install", "--plan-review") == PLAN_REVIEW[host]
    assert hooks_after("install", "--gate") == GATE | PLAN_REVIEW[host]
    assert hooks_after("update") == GATE | PLAN_REVIEW[host]
    assert hooks_after("uninstall", "--plan-review") == GATE
    checks = doctor(world)
    assert checks[f"{host}.plan_review"]["message"] == "off"
    assert checks[f"{host}.gate"]["message"].startswith("installed")
    assert ("until you trust it" in checks[f"{host}.gate"]["message"]) == (host == "codex")
    assert hooks_after("update", "--no-gate", "--plan-review") == PLAN_REVIEW[host]
    assert hooks_after("uninstall", "--gate", "--plan-review") == set()


@pytest.mark.parametrize("host", HOSTS)
def test_update_gives_the_gate_of_the_first_release_its_second_hook(world, host):
    world.run("advisor", "install", "--agent", host)
    command = f"ADVISOR_HOME=/state {sys.executable} -I -m advisor gate; exit 0"
    stop = {"Stop": [{"hooks": [{"type": "command", "command": command, "timeout": 600}]}]}
    file = world.state / f"plugin/{host}/hooks/hooks.json"
    file.parent.mkdir()
    file.write_text(json.dumps({"hooks": stop}, indent=2))
    assert "advisor update" in doctor(world)[f"{host}.plugin"]["fix"]
    assert "gate is on" in world.run("advisor", "update", "--agent", host).stdout
    assert hooks_of(world, host) == GATE


def test_the_key_of_each_seat_is_named_for_the_server(world):
    world.settings(
        '[presets.hosted]\nbackend = "api"\nbase_url = "https://models.example/v1"\n'
        'model = "m"\neffort = "none"\nkey_env = "HOSTED_KEY"'
    )
    assert world.run("advisor", "install", "--agent", "codex").returncode == 0
    assert "HOSTED_KEY" in codex_server(world)["env_vars"]


def test_install_and_doctor_say_when_the_record_will_be_withheld(world):
    said = world.run("advisor", "install", "--agent", "both").stdout
    warned = [line.split(":")[0] for line in said.splitlines() if "will be withheld" in line]
    assert warned == ["claude"]
    assert [name for name in doctor(world) if name.endswith(".record")] == ["claude.record"]
    world.settings('[record]\nshare = "always"')
    assert "withheld" not in world.run("advisor", "install", "--agent", "claude").stdout


def test_a_consultation_does_not_wait_for_an_install(world):
    begun, released = world.home / "begun", world.home / "released"
    slow = world.home / "slow-claude"
    slow.write_text(
        f'#!/bin/sh\ntouch "{begun}"\nuntil [ -e "{released}" ]; do sleep 0.1; done\n'
        f'exec "{world.env["ADVISOR_CLAUDE_BIN"]}" "$@"\n'
    )
    slow.chmod(0o755)
    held = {"ADVISOR_CLAUDE_BIN": str(slow)}
    with world.start("advisor", "install", "--agent", "claude", env=held) as install:
        try:
            until(begun.exists)
            assert world.wrapper()["status"] == "completed"
            assert install.poll() is None
        finally:
            released.touch()
        assert install.wait() == 0


def test_only_a_live_doctor_spends(world):
    checks = doctor(world, "--live")
    assert (checks["codex.live"]["status"], len(world.heard)) == ("ok", 1)
    assert checks["continuity"]["message"] == "off"


def test_doctor_gives_each_failure_its_fix(world):
    (world.home / ".codex/config.toml").write_text("")
    world.shim("args.insert(1, '--no-such-flag'); sys.exit(real().returncode)")
    done = world.run("advisor", "doctor", "--json")
    failed = {
        c["name"]: c["fix"] for c in json.loads(done.stdout)["checks"] if c["status"] == "fail"
    }
    assert (done.returncode, list(failed)) == (1, ["codex.sign_in", "codex.recipe"])
    assert all(failed.values())


def test_update_leaves_a_disabled_plugin_disabled(world):
    world.run("advisor", "install", "--agent", "codex")
    config = world.home / ".codex/config.toml"
    config.write_text(config.read_text().replace("enabled = true", "enabled = false"))
    assert "left alone" in world.run("advisor", "update", "--agent", "codex").stdout
    assert "enabled = true" not in config.read_text()
