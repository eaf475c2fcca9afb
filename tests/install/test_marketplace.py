"""The hosts' own way to install: from a git URL, with no clone and no pip."""

import json
import re
import shlex
import subprocess
import sys

import pytest

from advisor import __version__, hosts
from advisor.core.records import HOSTS
from advisor.standin.replies import Reply, ToolCall
from advisor.system import manifest
from tests import roots
from tests.world import ADVICE, BUGGY, PACKET, ROOT, envelope, finding, review

PLUGIN = "advisor@codex-advisor"
ADD = {"codex": ["add", PLUGIN], "claude": ["install", PLUGIN]}
UPDATE = {
    "codex": [["marketplace", "upgrade"]],
    "claude": [["marketplace", "update", "codex-advisor"], ["update", PLUGIN]],
}
NEW_CODE = "A-LATER-RELEASE"
each_root = pytest.mark.parametrize("root", HOSTS)


def plugin_command(world, root, *arguments):
    return world.run(hosts.get(root).program(), "plugin", *arguments)


def must(done):
    assert done.returncode == 0, (done.stdout, done.stderr)
    return done


def add(world, root, market):
    """Returns the plugin's folder."""
    must(plugin_command(world, root, "marketplace", "add", market.url))
    must(plugin_command(world, root, *ADD[root]))
    return next(world.home.glob(f".{root}/plugins/cache/codex-advisor/advisor/*"))


def runtime(world):
    return world.home / ".local/share/codex-advisor/runtime"


def call(root, tool, **arguments):
    if root == "claude":
        return Reply(calls=[ToolCall(f"mcp__plugin_advisor_advisor__{tool}", arguments)])
    made = f"await tools.mcp__advisor__{tool}({json.dumps(arguments)})"
    return roots.javascript(
        f'// @exec: {{"yield_time_ms": 200000}}\ntext(({made}).structuredContent)'
    )


def consult(world, root, *flags, cwd=None, **arguments):
    """One session, whose root asks again for as long as the set-up is under way."""
    world.heard.clear()

    def respond(heard):
        if roots.is_advisor(heard):
            return Reply(ADVICE)
        results = roots.lines_seen(world, "status") if heard.tools else [{}]
        if not results or "environment_pending" in json.dumps(results[-1]):
            return call(root, "consult", packet=PACKET, **arguments)
        return Reply("Done.")

    world.model.respond = respond
    roots.run(world, root, *flags, cwd=cwd)
    return roots.lines_seen(world, "status")[-1]


def sent(world):
    (child,) = filter(roots.is_advisor, world.heard)
    return child.text


def times_registered(world, root):
    listed = plugin_command(world, root, "list", "--json").stdout
    return len(re.findall(r'"(?:pluginId|id)": "advisor@', listed))


def checks(done):
    return {check["name"]: check for check in json.loads(done.stdout)["checks"]}


def test_the_committed_files_are_what_the_generator_writes(tmp_path):
    subprocess.run([sys.executable, ROOT / "scripts/manifests.py", tmp_path], check=True)
    written = [file.relative_to(tmp_path) for file in tmp_path.rglob("*") if file.is_file()]
    assert "skills/consultation/SKILL.md" in map(str, written)
    for name in written:
        assert (ROOT / name).read_text() == (tmp_path / name).read_text(), "run docs/generate.py"


def test_codex_shows_all_of_the_trigger():
    assert len(manifest.load().trigger) <= 250


def test_claude_code_finds_nothing_wrong_with_the_manifests(world, market):
    must(plugin_command(world, "claude", "validate", "--strict", market.folder))


@each_root
def test_from_a_url_to_a_consultation_and_through_an_update(world, market, root):
    plugin = add(world, root, market)
    shipped = set(plugin.rglob("*"))
    assert consult(world, root)["advice"] == ADVICE
    first_request = roots.requests(world)[0].text
    # Codex 0.153 hides a server's instructions.
    assert manifest.load().trigger in first_request or world.is_codex("0.153")
    assert first_request.count("- advisor:consultation") == 1
    added = [path.relative_to(plugin) for path in set(plugin.rglob("*")) - shipped]
    hosts_own = (".git", ".in_use", ".codex-marketplace-install.json")
    assert [path for path in added if path.parts[0] not in hosts_own] == []

    market.release("9.0.0", NEW_CODE)
    for command in UPDATE[root]:
        must(plugin_command(world, root, *command))
    del world.env["PIP_FIND_LINKS"]
    assert consult(world, root)["advice"] == ADVICE
    assert NEW_CODE in sent(world)
    launcher = runtime(world) / "advisor"
    assert "9.0.0" in must(world.run(launcher, "--version")).stdout
    started = must(world.run(launcher, "consult", "A or B?", "--background")).stdout
    assert f"{shlex.quote(str(launcher))} result" in started
    must(world.run(launcher, "result", "--wait", "60"))


def test_codex_runs_new_code_that_came_under_the_same_version(world, stocked):
    add(world, "codex", stocked)
    consult(world, "codex")
    assert NEW_CODE not in sent(world)
    stocked.release(__version__, NEW_CODE)
    must(world.run(runtime(world) / "advisor", "update", "--agent", "codex"))
    consult(world, "codex")
    assert NEW_CODE in sent(world)


@each_root
@pytest.mark.parametrize("in_git", [True, False], ids=["git", "plain"])
def test_the_workspace_is_where_the_root_works_and_never_the_plugin(world, stocked, root, in_git):
    add(world, root, stocked)
    world.write("service/README.md", "The users own words.\n")
    if in_git:
        world.commit()
    result = consult(world, root, cwd=world.project / "service", attach=["README.md"])
    assert result["status"] == "completed", result
    assert "The users own words." in sent(world)


def test_a_denied_project_stays_denied(world, stocked):
    add(world, "codex", stocked)
    world.settings(f'[projects]\ndeny = ["{world.project}"]')
    assert consult(world, "codex")["error"]["code"] == "project_denied"


def test_a_project_that_cannot_be_identified_might_be_a_denied_one(world, stocked):
    add(world, "codex", stocked)
    world.settings(f'[projects]\ndeny = ["{world.project}"]')
    assert consult(world, "codex", "--ephemeral")["error"]["code"] == "project_denied"


def test_with_no_transcript_the_plugins_folder_still_is_not_the_workspace(world, stocked):
    add(world, "codex", stocked)
    result = consult(world, "codex", "--ephemeral", attach=["README.md"])
    assert result["error"]["code"] == "exhibit_refused"


@each_root
def test_a_set_up_that_fails_says_why(world, market, root):
    del world.env["PIP_FIND_LINKS"]
    add(world, root, market)
    error = consult(world, root)["error"]
    assert error["detail"] == "no_environment"
    assert "No matching distribution found for anyio" in error["message"]


def test_the_shell_route_works_and_its_preflight_installs_nothing(world, stocked):
    plugin = add(world, "codex", stocked)
    roots.script(world)
    roots.run(world, "codex", "-c", "features.plugins=false")
    (transcript,) = world.home.glob(".codex/sessions/*/*/*/*.jsonl")
    world.env["CODEX_THREAD_ID"] = transcript.stem[-36:]
    preflight = must(world.run("sh", plugin / "scripts/inspect-parent-runtime.sh"))
    assert json.loads(preflight.stdout)["status"] == "available"
    assert list(runtime(world).glob("release-*")) == []
    result = envelope(world.run("/bin/sh", plugin / "scripts/run-advisor.sh", stdin=PACKET))
    assert result["status"] == "completed"
    assert result["runtime"]["parent_thread_id"] == world.env["CODEX_THREAD_ID"]
    # A later login shell no longer has the program.
    lost = {"ADVISOR_CODEX_BIN": None}
    again = world.run("/bin/sh", plugin / "scripts/run-advisor.sh", stdin=PACKET, env=lost)
    assert envelope(again)["status"] == "completed"


@each_root
def test_install_takes_the_marketplaces_place_and_still_gets_its_updates(world, stocked, root):
    plugin = add(world, root, stocked)
    done = must(world.run(plugin / "scripts/advisor", "install", "--agent", root, "--gate"))
    update = shlex.split(re.search(r"update it with `(.*)`", done.stdout)[1])
    assert times_registered(world, root) == 1
    assert consult(world, root)["advice"] == ADVICE

    stocked.release("9.0.0", NEW_CODE)
    must(world.run(*update))
    assert times_registered(world, root) == 1
    consult(world, root)
    assert NEW_CODE in sent(world)
    found = checks(world.run(runtime(world) / "advisor", "doctor", "--json"))
    assert found[f"{root}.gate"]["message"].startswith("installed")
    assert [found[f"{root}.{name}"]["status"] for name in ("plugin", "server")] == ["ok", "ok"]


def test_the_gate_blocks_from_the_marketplaces_environment(world, stocked):
    plugin = add(world, "claude", stocked)
    must(world.run(plugin / "scripts/advisor", "install", "--agent", "claude", "--gate"))
    world.commit()
    bug = ToolCall("Write", {"file_path": str(world.project / "app.py"), "content": BUGGY})
    roots.script(world, Reply(calls=[bug]), advisor=lambda heard: Reply(review(finding())))
    roots.run(world, "claude", "--permission-mode", "acceptEdits")
    assert "It divides by zero." in roots.requests(world)[-1].text


@each_root
def test_the_marketplace_after_install_registers_nothing_twice(world, stocked, root):
    must(world.run("advisor", "install", "--agent", root, "--gate"))
    # Claude Code refuses a second source. Codex takes it, and its plugin has no hooks.
    added = plugin_command(world, root, "marketplace", "add", stocked.url).returncode == 0
    assert added == (root == "codex")
    for command in [ADD[root], *UPDATE[root]]:
        plugin_command(world, root, *command)
    assert times_registered(world, root) == 1
    assert consult(world, root)["advice"] == ADVICE
    assert roots.requests(world)[0].text.count("- advisor:consultation") == 1
    assert (f"{root}.hooks" in checks(world.run("advisor", "doctor", "--json"))) == added
    assert "gate is on" in must(world.run("advisor", "install", "--agent", root)).stdout


def test_install_works_where_only_the_marketplace_was_added(world, market):
    must(plugin_command(world, "codex", "marketplace", "add", market.url))
    must(world.run("advisor", "install", "--agent", "codex"))
    assert times_registered(world, "codex") == 1


@each_root
def test_uninstall_removes_a_marketplaces_plugin(world, market, root):
    add(world, root, market)
    assert checks(world.run("advisor", "doctor", "--json"))[f"{root}.plugin"]["status"] == "ok"
    assert "removed the plugin" in must(world.run("advisor", "uninstall", "--agent", root)).stdout
    assert times_registered(world, root) == 0


@each_root
def test_a_contributor_who_opens_the_repository_gets_no_plugin_by_it(world, market, root):
    roots.script(world)
    roots.run(world, root, cwd=market.folder)
    (request,) = roots.requests(world)
    assert "consultation" not in request.text
    assert [tool for tool in request.tools if "advisor" in tool] == []
    servers = must(world.run(hosts.get(root).program(), "mcp", "list", cwd=market.folder))
    assert "No MCP servers configured" in servers.stdout


def test_hints_name_a_launcher_that_runs(world, stocked):
    plugin = add(world, "codex", stocked)
    hint = world.run(plugin / "scripts/advisor", "update", "--agent", "claude").stderr
    command = re.search("Run `(.*)`", hint)[1]
    assert shlex.split(command)[0] == str(runtime(world) / "advisor")
    assert "installed the plugin" in must(world.run("sh", "-c", command)).stdout


def test_a_key_that_the_manifest_cannot_pass_on_is_named_and_the_hint_mends_it(world, stocked):
    config = world.home / ".codex/config.toml"
    config.write_text(config.read_text().replace("wire_api", 'env_key = "TEAM_KEY"\nwire_api'))
    world.env["TEAM_KEY"] = "key-value"
    add(world, "codex", stocked)
    error = consult(world, "codex")["error"]
    assert (error["code"], error["detail"]) == ("not_signed_in", "key_not_passed")
    assert "TEAM_KEY" in error["message"]
    found = checks(world.run(runtime(world) / "advisor", "doctor", "--json"))["codex.variables"]
    assert "TEAM_KEY" in found["message"]
    assert str(runtime(world)) in found["fix"]
    must(world.run("sh", "-c", re.search("`(.*)`", error["hint"])[1]))
    assert consult(world, "codex")["advice"] == ADVICE
