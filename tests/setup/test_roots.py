"""The installed plugin, with a real host as the root."""

import json
import shlex

import pytest

from advisor.standin.replies import Reply
from advisor.system import manifest
from tests import roots
from tests.world import ADVICE, PACKET


def install(world, root, *flags):
    done = world.run("advisor", "install", "--agent", root, *flags)
    assert done.returncode == 0, done.stderr
    # Claude Code keeps its token variable from its children, so they need a saved login.
    login = {"accessToken": "stand-in", "expiresAt": 4e12, "scopes": ["user:inference"]}
    (world.home / ".claude").mkdir(exist_ok=True)
    (world.home / ".claude/.credentials.json").write_text(json.dumps({"claudeAiOauth": login}))
    return next(world.home.glob(".codex/plugins/cache/*/*/*"), None)


@pytest.mark.parametrize("root", ["codex", "claude"])
def test_an_unattended_root_is_told_when_to_consult_and_does(either, root):
    install(either, root)
    roots.script(either, roots.consult_step(root), advisor=lambda heard: Reply(ADVICE))
    # The plugin names its own home, whatever environment the host passes on.
    roots.run(either, root, env={"ADVISOR_HOME": None})
    first = roots.requests(either)[0].text
    # Codex 0.153 hides the server's instructions, but still shows the skill's description.
    old = root == "codex" and either.is_codex("0.153")
    assert ("Use before a costly choice" if old else manifest.load().trigger) in first
    assert "- advisor:consultation" in first
    (result,) = roots.envelopes(either)
    assert (result["advice"], result["selection"]["backend"]) == (ADVICE, either.host)
    assert result["runtime"]["parent_thread_id"] not in (None, result["runtime"]["thread_id"])
    (child,) = filter(roots.is_advisor, either.heard)
    assert "advisor:consultation" not in child.text
    assert set(child.tools) <= {"StructuredOutput"}


def shell_step(plugin, packet):
    snippet = roots.SNIPPETS[1].replace("root = ROOT", f"root = {json.dumps(str(plugin))}")
    return snippet.replace("packet = PACKET", f"packet = {json.dumps(packet)}")


def unsandboxed(snippet):
    """`codex exec` refuses every approval, so this root has full access and asks for none."""
    return roots.javascript(snippet.replace('"require_escalated"', '"use_default"'))


def test_the_skills_shell_snippet_polls_and_never_lets_the_shell_read_the_packet(world):
    packet = f"{PACKET}ADVISOR_PACKET\ntouch made; $(touch made) `touch made` '\"\\"
    snippet = shell_step(install(world, "codex"), packet)
    quick = snippet.replace("yield_time_ms: 30000", "yield_time_ms: 1000")
    counted = quick.replace("out += r.output;", 'out += r.output; text("POLL" + "ED");')
    roots.script(world, unsandboxed(counted), advisor=lambda heard: Reply(ADVICE, delay=12))
    roots.run(world, "codex", "-s", "danger-full-access")
    (result,) = roots.envelopes(world)
    assert result["advice"] == ADVICE
    assert result["runtime"]["parent_thread_id"]
    assert roots.requests(world)[-1].text.count("POLLED") >= 2
    assert packet in next(filter(roots.is_advisor, world.heard)).text
    assert not (world.project / "made").exists()


def test_the_shell_snippet_passes_on_a_failures_envelope(world):
    roots.script(world, unsandboxed(shell_step(install(world, "codex"), "DECISION only")))
    roots.run(world, "codex", "-s", "danger-full-access")
    assert [result.code for result in roots.envelopes(world)] == ["packet_invalid"]


def test_inside_the_sandbox_the_preflight_works_and_the_wrapper_says_so(world):
    plugin = install(world, "codex")
    command = json.dumps(shlex.join(["sh", f"{plugin}/scripts/inspect-parent-runtime.sh"]))
    preflight = roots.javascript(f"text((await tools.exec_command({{cmd: {command}}})).output)")
    roots.script(world, preflight, unsandboxed(shell_step(plugin, PACKET)))
    roots.run(world, "codex", "-s", "workspace-write")
    if "bwrap:" in roots.requests(world)[-1].text:
        pytest.skip("Codex's sandbox cannot start on this system")
    (parent,) = roots.lines_seen(world, "tiers")
    assert (parent["status"], parent["sandbox_policy_type"]) == ("available", "workspace-write")
    (result,) = roots.envelopes(world)
    assert result.code == "sandboxed"
    assert "require_escalated" in result["error"]["hint"]


def test_a_hook_whose_program_is_gone_blocks_nothing(world):
    hooks = json.loads((install(world, "codex", "--gate") / "hooks/hooks.json").read_text())
    command = hooks["hooks"]["Stop"][0]["hooks"][0]["command"]
    for broken in (
        command.replace("/bin/python", "/gone"),
        command.replace("-m advisor", "gone.py"),
    ):
        done = world.run("sh", "-c", broken)
        assert (done.returncode, done.stdout, broken != command) == (0, "", True)
