"""`run-advisor`, its launchers and its preflight."""

import hashlib
import json
import os
import pty
import shutil
import subprocess

import pytest

from advisor.standin.replies import Reply
from advisor.system import config
from tests.world import ADVICE, AWS_KEY, PACKET, ROOT, envelope

THREAD = "01a2d668-a0cf-7d23-8ae8-fcc799eabb72"


@pytest.mark.parametrize(
    ("arguments", "model", "source"),
    [
        ([], "owned", "live-config"),
        (["--tier", "specialist"], "gpt-6.2-sol", "live-config"),
        (["--role", "advisor-astra"], "gpt-6-astra", "fixed-role"),
    ],
)
def test_the_seat_comes_from_the_live_file_or_a_fixed_role(world, arguments, model, source):
    world.settings('[standard]\nmodel = "owned"\neffort = "low"')
    world.write("advisor.toml", '[standard]\nmodel = "from-the-workspace"\neffort = "low"')
    selection = world.wrapper(*arguments)["selection"]
    assert (selection["model"], selection["source"]) == (model, source)
    assert world.heard[0].body["model"] == model
    if not arguments:
        digest = hashlib.sha256((world.state / "advisor.toml").read_bytes()).hexdigest()
        assert selection["source_revision"] == f"sha256:{digest}"


@pytest.mark.parametrize(
    ("arguments", "stdin", "code", "cause"),
    [
        (["--model", "x"], PACKET, "usage", "--model"),
        (["--tier", "standard", "--role", "advisor-sol"], PACKET, "usage", "exclude"),
        (["--tier", "standard", "--tier", "specialist"], PACKET, "usage", "once"),
        (["--preset", "none"], PACKET, "usage", "no preset"),
        ([], PACKET.replace("## OPTIONS", ""), "packet_invalid", "OPTIONS"),
        ([], PACKET.encode("utf-16"), "packet_invalid", "UTF-8"),
        ([], PACKET.encode("utf-16-le"), "packet_invalid", "UTF-8"),
        ([], PACKET.encode() + b"caf\xe9", "packet_invalid", "UTF-8"),
        ([], PACKET + "x" * 1_000_000, "input_too_large", "1,000,000"),
        ([], f"title\n{AWS_KEY}\n{PACKET}", "secret_detected", "line 2: AWS access key"),
        (["--parent-thread", THREAD], PACKET, "parent_unavailable", "no transcripts"),
        (["--parent-thread", "../*"], PACKET, "parent_unavailable", "not a thread id"),
    ],
    ids=range(12),
)
def test_bad_input_is_refused_before_any_child(world, arguments, stdin, code, cause):
    result = world.wrapper(*arguments, stdin=stdin)
    assert (result.code, result["attempts"], world.heard) == (code, [], [])
    assert result.done.returncode == (2 if code == "usage" else 1)
    assert cause in result.message
    assert AWS_KEY not in result.done.stdout + result.done.stderr


def test_bad_settings_never_fall_back(world):
    world.settings("[limit]")
    assert (world.wrapper().code, world.heard) == ("config_invalid", [])
    assert world.wrapper(env={"ADVISOR_HOME": "."}).code == "config_invalid"


def test_an_unforeseen_fault_is_still_an_envelope(world):
    (world.home / "file").touch()
    assert world.wrapper(env={"ADVISOR_HOME": str(world.home / "file/below")}).code == "internal"


def test_on_a_terminal_it_says_what_it_wants_at_once(world):
    ours, theirs = pty.openpty()
    out, _ = world.start("run-advisor", stdin=theirs).communicate(timeout=30)
    os.close(ours), os.close(theirs)
    assert "expected on stdin" in json.loads(out)["error"]["message"]


def test_a_pipe_left_open_is_not_waited_on_for_ever(world):
    world.settings("[limits]\ndeadline_seconds = 1")
    with world.start("run-advisor") as wrapper:
        assert "open and silent" in json.loads(wrapper.stdout.readline())["error"]["message"]


def test_a_slow_answer_has_a_heartbeat_on_stderr_only(world):
    world.say(Reply(delay=10.5))
    assert "still working, 10 s" in world.wrapper().done.stderr


def test_the_launcher_works_under_dash_and_imports_nothing_from_the_workspace(world):
    for name in ("json.py", "click.py", "advisor/__init__.py", "sitecustomize.py"):
        world.write(name, "raise SystemExit('imported from the workspace')")
    world.write("codex", "#!/bin/sh\nexit 9\n").chmod(0o755)
    env = {"PYTHONPATH": ".", "PATH": f".:{world.env['PATH']}", "ADVISOR_CODEX_BIN": None}
    done = world.run("dash", ROOT / "scripts/run-advisor.sh", stdin="\ufeff" + PACKET, env=env)
    assert envelope(done)["status"] == "completed"


def transcript(world, *lines, folder="sessions/2027/01/02", first=None):
    path = world.home / ".codex" / folder / f"rollout-2027-01-02T00-00-00-{THREAD}.jsonl"
    path.parent.mkdir(parents=True, exist_ok=True)
    meta = {"type": "session_meta", "payload": {"id": THREAD, "source": {"subagent": "x"}}}
    path.write_text("\n".join([first or json.dumps(meta), *lines]))
    return path


def turn(sandbox):
    return json.dumps({"type": "turn_context", "payload": {"sandbox_policy": {"type": sandbox}}})


def preflight(world, scripts=ROOT / "scripts", **env):
    env = {"CODEX_THREAD_ID": THREAD} | env
    done = world.run("dash", scripts / "inspect-parent-runtime.sh", env=env)
    assert (done.returncode, done.stdout.count("\n")) == (0, 1)
    return json.loads(done.stdout)


def test_the_preflight_gives_the_latest_sandbox_of_a_transcript_being_written(world):
    quoting = json.dumps({"type": "event_msg", "payload": {"type": "turn_context"}})
    transcript(world, turn("read-only"), turn("danger-full-access"), quoting, turn("x")[:40])
    assert preflight(world, CLAUDE_CODE_SESSION_ID="second") == {
        "status": "available",
        "host": "codex",
        "thread_id": THREAD,
        "sandbox_policy_type": "danger-full-access",
        "tiers": {
            "standard": {"model": "gpt-6.1-terra", "effort": "high"},
            "specialist": {"model": "gpt-6.2-sol", "effort": "high"},
        },
        "presets": {},
    }
    result = world.wrapper(env={"CODEX_THREAD_ID": THREAD})
    assert result["runtime"]["parent_thread_id"] == THREAD


def test_a_huge_parent_is_read_only_at_its_ends(world):
    os.truncate(transcript(world, turn("read-only"), ""), 50 << 30)
    assert preflight(world)["sandbox_policy_type"] == "unknown"


def test_the_flags_come_before_the_environment(world):
    transcript(world, folder="elsewhere/2020/01/01")
    flags = ["--parent-thread", THREAD, "--sessions-dir", world.home / ".codex/elsewhere"]
    result = world.wrapper(*flags, env={"CODEX_THREAD_ID": "wrong"})
    assert result["runtime"]["parent_thread_id"] == THREAD


@pytest.mark.parametrize("fault", ["none", "two", "malformed", "another", "session variable"])
def test_a_parent_in_doubt_is_unavailable(world, fault):
    other = json.dumps({"type": "session_meta", "payload": {"id": "another"}})
    if fault != "none":
        transcript(world, first={"malformed": "{not", "another": other}.get(fault))
    if fault == "two":
        transcript(world, folder="archived_sessions")
    env = {"CODEX_THREAD_ID": None, "CODEX_SESSION_ID": THREAD} if "variable" in fault else {}
    assert preflight(world, **env)["reason_type"] == "parent_runtime_unavailable"


def test_the_preflight_recognises_claude_code(claude):
    thread = claude.wrapper()["runtime"]["thread_id"]
    found = preflight(claude, CODEX_THREAD_ID=None, CLAUDE_CODE_SESSION_ID=thread)
    assert (found["host"], found["thread_id"]) == ("claude", thread)


@pytest.fixture
def clone(world):
    """A clone that has no environment yet."""
    copy = world.home / "a clone"
    for name in ("advisor", "scripts"):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    shutil.copy(ROOT / "advisor.toml", copy)
    return copy


def test_the_preflight_installs_and_writes_nothing(world, clone):
    transcript(world)
    before = sorted(world.home.rglob("*"))
    python = os.path.dirname(os.path.realpath(ROOT / ".venv/bin/python"))
    assert preflight(world, clone / "scripts", PATH=f"{python}:/bin")["status"] == "available"
    assert sorted(world.home.rglob("*")) == before


def test_without_a_python_the_launchers_still_keep_their_contracts(world, clone):
    dash, env = shutil.which("dash"), {"PATH": str(world.home / "tmp")}
    done = world.run(dash, clone / "scripts/run-advisor.sh", env=env)
    assert (envelope(done).code, done.returncode) == ("internal", 1)
    assert "Python 3.11" in done.stderr
    done = world.run(dash, clone / "scripts/inspect-parent-runtime.sh", env=env)
    assert (json.loads(done.stdout)["status"], done.returncode) == ("unavailable", 0)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ("consult huge", "input_too_large"),
        ("consult < /dev/zero", "input_too_large"),
        ("consult packet --attach huge", "input_too_large"),
        ("consult packet --attach huge:1-2", "input_too_large"),
        ("consult packet --attach many", "input_too_large"),
        ("ask why --schema huge", "input_too_large"),
        ("ask why < huge", "input_too_large"),
        ("review --diff worktree huge", "input_too_large"),
        ("panel packet $(seq -f '--seat=p%g' 120)", "usage"),
        ("debate claims --attach packet", "packet_invalid"),
    ],
)
def test_ten_times_each_limit_is_refused_under_a_cap_on_memory_and_time(world, arguments, code):
    world.settings("".join(f'[presets.p{n}]\nmodel = "m"\neffort = "low"\n' for n in range(121)))
    world.commit({"huge": "", "packet": PACKET})
    world.write("claims", "p\n" + "".join(f"{n}. claim\n" for n in range(1, 501)))
    if "huge" in arguments or "worktree" in arguments:
        megabytes = 170 if ":1-2" in arguments or "worktree" in arguments else 10
        world.write("huge", ("x" * 999 + "\n") * 1000 * megabytes)
    for number in range(100 * ("many" in arguments)):
        world.write(f"many/{number}", "some code\n" * 10_000)
    command = (
        f"ulimit -v 700000 2>/dev/null; ulimit -t 20; '{ROOT}/scripts/advisor' {arguments} --json"
    )
    assert envelope(world.run("dash", "-c", command, stderr=subprocess.PIPE)).code == code


def test_oversized_settings_and_answers_are_refused_under_the_same_cap(either):
    # The hosts reserve gigabytes of address space, so only the wrapper is capped.
    lift = "import resource; resource.setrlimit(resource.RLIMIT_AS, (-1, -1))"
    either.shim(f"{lift}; sys.exit(real().returncode)")
    command = (
        f"ulimit -S -v 1500000 2>/dev/null; ulimit -t 60; exec '{ROOT}/scripts/run-advisor.sh'"
    )
    either.say(ADVICE | {"why": "x" * 10_000_000}, ADVICE)
    result = envelope(either.run("dash", "-c", command, stdin=PACKET))
    assert result["attempts"][0]["rejection"]["class"] == "oversized-output"
    either.settings("#" * 10 * config.SIZE_LIMIT)
    assert envelope(either.run("dash", "-c", command, stdin=PACKET)).code == "config_invalid"


def test_a_long_envelope_is_whole_on_a_pipe_that_does_not_block(world):
    world.say(ADVICE | {"why": "x" * 200_000})
    reading, writing = os.pipe()
    os.set_blocking(writing, False)
    with (ROOT / "examples/decision.md").open() as packet, open(reading) as pipe:
        wrapper = world.start("run-advisor", stdin=packet, stdout=writing)
        os.close(writing)
        with pytest.raises(subprocess.TimeoutExpired):
            wrapper.wait(3)
        assert json.load(pipe)["status"] == "completed"
    wrapper.communicate()
