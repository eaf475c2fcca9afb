"""A user's machine in miniature: a throwaway home, a project, and the stand-in as the model."""

import json
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
from jsonschema import Draft202012Validator

from advisor import backends
from advisor.core.records import HOSTS
from advisor.standin import home
from advisor.standin.replies import Reply
from advisor.standin.server import StandIn

ROOT = Path(__file__).resolve().parent.parent
BIN = Path(sys.executable).parent
PACKET = (ROOT / "examples/decision.md").read_text()
ENVELOPE = Draft202012Validator(json.loads((ROOT / "docs/envelope.schema.json").read_text()))
MARKER = "PLANTED-MARKER"
# Put together here so that no scanner takes the repository for a leak.
AWS_KEY = "AKIA" + "Q7RZ4TN2XW9LBC3D"
ADVICE = {
    "recommendation": "Use the outbox.",
    "why": "It closes the gap.",
    "strongest_objection": "A relay to run.",
    "change_my_mind": "No loss after a drain.",
    "acceptance_checks": ["Kill it after the commit.", "Count the emails."],
    "risks": "The table grows.",
    "follow_up_areas": "none",
}


class Machine:
    """A home with a project in it."""

    def __init__(self, folder):
        self.home = folder
        self.project = folder / "project"
        self.state = folder / "advisor"
        self.env = {
            "HOME": str(folder),
            "PATH": os.environ["PATH"],
            "ADVISOR_HOME": str(self.state),
        }
        self.project.mkdir(exist_ok=True)
        self.state.mkdir(exist_ok=True)
        self._tiers = ""

    def settings(self, more):
        (self.state / "advisor.toml").write_text(f"{self._tiers}\n{more}\n")

    def write(self, name, content):
        path = self.project / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def git(self, *arguments, cwd=None):
        who = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
        done = self.run("git", *who, *arguments, cwd=cwd)
        assert done.returncode == 0, done.stderr
        return done.stdout.strip()

    def commit(self, files=None):
        if not (self.project / ".git").exists():
            self.git("init", "-q", "-b", "main")
        for name, content in (files or {}).items():
            self.write(name, content)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "change")
        return self.git("rev-parse", "HEAD")

    def start(self, program, *arguments, env=None, cwd=None, **streams):
        ours = BIN / program if str(program).startswith(("advisor", "run-advisor")) else program
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE) | streams
        merged = {k: v for k, v in (self.env | (env or {})).items() if v is not None}
        argv = [str(word) for word in (ours, *arguments)]
        return subprocess.Popen(argv, env=merged, cwd=cwd or self.project, **pipes)

    def run(self, *argv, stdin="", **options):
        with self.start(*argv, **options) as process:
            try:
                data = stdin if isinstance(stdin, bytes) else stdin.encode()
                out, err = process.communicate(data, timeout=240)
            finally:
                process.kill()
        assert b"Traceback" not in err, err.decode()
        return subprocess.CompletedProcess(argv, process.returncode, out.decode(), err.decode())

    def json(self, *arguments, **options):
        return json.loads(self.run("advisor", *arguments, "--json", **options).stdout)

    def scratch(self):
        return list(self.state.glob("run/*"))

    def stored(self):
        return b"".join(path.read_bytes() for path in self.state.glob("store.sqlite3*"))


class World(Machine):
    """It has the real hosts, whose model is the stand-in."""

    def __init__(self, folder, standin, host, marker, login):
        super().__init__(folder)
        self.model, self.host = standin, host
        hosts = [host, *(other for other in HOSTS if other != host)]
        self.env = home.furnish(folder, standin.url, hosts, marker, login=login)
        self.env |= {"TMPDIR": str(folder / "tmp"), "COLUMNS": "110"}
        (folder / "tmp").mkdir()
        self._tiers = backends.host_checkup_of(host).rehearsal(folder, "", "", login).settings

    @property
    def heard(self):
        return self.model.heard

    def say(self, *replies):
        """Script the next replies. Anything but a Reply is an answer."""
        self.model.script += [r if isinstance(r, Reply) else Reply(r) for r in replies]

    def wrapper(self, *arguments, stdin=PACKET, **options):
        return envelope(self.run("run-advisor", *arguments, stdin=stdin, **options))

    def advisor(self, *arguments, **options):
        """An `advisor` command that prints an envelope."""
        return envelope(self.run("advisor", *arguments, "--json", **options))

    def is_codex(self, version):
        return f" {version}." in self.run(self.env["ADVISOR_CODEX_BIN"], "--version").stdout

    def shim(self, code, host=None):
        """Stand between the wrapper and the real host, for faults that it cannot be made to show.

        For a child, `code` runs in place of the host, with `args` and `real()` at hand.
        """
        variable = f"ADVISOR_{(host or self.host).upper()}_BIN"
        script = self.home / f"{variable}.py"
        script.write_text(
            "import glob, json, os, subprocess, sys\n"
            f"program, args = {self.env[variable]!r}, sys.argv[1:]\n"
            "real = lambda **k: subprocess.run([program, *args], **k)\n"
            "if args[0] not in ('exec', '-p'): os.execv(program, [program, *args])\n" + code
        )
        launcher = script.with_suffix("")
        launcher.write_text(f'#!/bin/sh\nexec {shlex.join([sys.executable, str(script)])} "$@"\n')
        launcher.chmod(0o755)
        self.env[variable] = str(launcher)

    def processes(self):
        """The ids of the living processes that carry this world's home."""
        environments = {one.pid: one.info["environ"] for one in psutil.process_iter(["environ"])}
        assert environments[os.getpid()], "processes cannot be seen here, so no leak could be"
        return [
            pid for pid, env in environments.items() if env and env.get("HOME") == str(self.home)
        ]

    def workers(self):
        return [p for p in self.processes() if b"jobs.worker" in command_line(p)]


class Hostless(World):
    """It has neither host. Both tiers are on the api backend, whose server is the stand-in."""

    def __init__(self, folder, standin):
        Machine.__init__(self, folder)
        self.model, self.host = standin, "api"
        self.env |= {"ADVISOR_CODEX_BIN": "/none", "ADVISOR_CLAUDE_BIN": "/none", "COLUMNS": "110"}
        seat = f'backend = "api"\nbase_url = "{standin.url}/v1"\nmodel = "small"\neffort = "high"\n'
        self._tiers = f"[standard]\n{seat}[specialist]\n{seat}"
        self.settings("")


@contextmanager
def make(host="codex", marker="", login=None):
    # Not under /tmp: Codex's sandbox leaves that writable, and Codex refuses to put helpers there.
    folder = Path(tempfile.mkdtemp(prefix="advisor test ", dir="/var/tmp")).resolve()
    try:
        with StandIn() as standin:
            if host == "api":
                yield Hostless(folder, standin)
            else:
                yield World(folder, standin, host, marker, login)
    finally:
        shutil.rmtree(folder, ignore_errors=True)


class Result(dict):
    """An envelope, with the process that printed it as `done`."""

    @property
    def code(self):
        return self["error"] and self["error"]["code"]

    @property
    def message(self):
        return self["error"]["message"]

    @property
    def id(self):
        return self["consultation_id"]


def envelope(done):
    """Holds every envelope that any test sees to the contract."""
    assert done.stdout.count("\n") == 1, (done.stdout, done.stderr)
    result = checked(json.loads(done.stdout))
    result.done = done
    return result


def checked(value):
    ENVELOPE.validate(value)
    return briefed(value)


def briefed(value):
    """What a tool returns of an envelope."""
    assert value["schema_version"] == 3
    if value["status"] == "unavailable":
        assert (value["advice"], value.get("response")) == (None, None)
        assert value["error"]["message"]
        assert value["error"]["hint"]
    return Result(value)


def command_line(pid):
    with suppress(psutil.Error):
        return os.fsencode("\0".join(psutil.Process(pid).cmdline()))
    return b""


def until(condition, seconds=60):
    end = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.02)
    return value


def finding(file="app.py", line=2, quote="return total / len(items)", severity="high"):
    return {
        "severity": severity,
        "file": file,
        "line": line,
        "quote": quote,
        "finding": "It divides by zero.",
        "recommendation": "Guard the empty list.",
        "confidence": 0.9,
    }


def review(*findings, needs=(), verdict=None):
    wanted = [{"path": None, "search": None, "reason": "to judge"} | need for need in needs]
    verdict = verdict or ("findings" if findings else "insufficient_context" if needs else "clean")
    return {"verdict": verdict, "summary": "Looked.", "findings": list(findings), "needs": wanted}


BUGGY = "def mean(items, total):\n    return total / len(items)\n"
