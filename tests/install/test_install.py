"""Installing into the real hosts, and what doctor makes of it."""

import json
import shutil

import pytest

from tests.world import ROOT

HOSTS = ["codex", "claude"]


def doctor(world, *flags, **options):
    return {check["name"]: check for check in world.json("doctor", *flags, **options)["checks"]}


def test_the_skill_fits_its_budget():
    assert len((ROOT / "SKILL.md").read_bytes()) <= 6500


def test_install_twice_update_and_uninstall_leave_the_users_things_alone(world):
    config = world.home / ".codex/config.toml"
    config.write_text("# mine\n" + config.read_text() + 'env_key = "TEAM_KEY"\n')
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
    server = json.loads((world.state / "plugin/codex/.mcp.json").read_text())["mcpServers"][
        "advisor"
    ]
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


def test_the_gate_is_added_only_on_request_and_never_said_to_be_trusted(world):
    def gate_after(*command):
        assert world.run("advisor", *command, "--agent", "codex").returncode == 0
        return bool(list(world.home.glob(".codex/plugins/cache/*/*/*/hooks/hooks.json")))

    assert [gate_after("install"), gate_after("install", "--gate"), gate_after("update")] == [
        0,
        1,
        1,
    ]
    assert "until you trust it with /hooks" in doctor(world)["codex.gate"]["message"]
    assert not gate_after("uninstall", "--gate")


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
