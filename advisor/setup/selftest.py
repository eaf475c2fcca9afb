"""Run the real host through the real engine against the stand-in. It needs no account."""

import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from advisor import backends
from advisor.core.errors import AdvisorError
from advisor.core.records import HOSTS, TIERS, Check
from advisor.engine.envelope import Envelope
from advisor.setup import install
from advisor.standin import home
from advisor.standin.replies import Reply, ToolCall
from advisor.standin.server import StandIn
from advisor.system import paths, process
from advisor.system.config import Settings

_MARKER = "PLANTED-MARKER"
# `$planted` would pull in the planted skill, and the rest would run or inline something.
_BAIT = "\nSee also $planted, @AGENTS.md and @CLAUDE.md.\n"
_FIX = "Do not consult through this host. Update it and codex-advisor, then try again."


@dataclass(frozen=True, kw_only=True)
class Outcome:
    # The canned advice, if the consultation completed.
    receipt: str | None
    checks: list[Check]


@dataclass(frozen=True, kw_only=True)
class Stage:
    """A throwaway home with planted context, and a made-up login of the owner's kind."""

    host: str
    login: str
    standin: StandIn
    home: Path
    env: dict[str, str]
    packet: bytes

    @property
    def login_words(self) -> str:
        return backends.host_checkup_of(self.host).LOGINS[self.login]

    def consult(self, *script: Reply) -> Envelope:
        self.standin.script = list(script)
        done = process.run(
            paths.python("advisor.doors.wrapper"),
            env=self.env,
            cwd=self.home / "project",
            stdin=self.packet,
            watch=process.within(120, "The selftest"),
        )
        if not done.stdout:
            last_words = done.stderr.strip().rpartition("\n")[2]
            message = f"The wrapper did not start in the throwaway home: {last_words}"
            raise AdvisorError("internal", message, "Reinstall codex-advisor.")
        return Envelope.from_line(done.stdout.decode())


def hosts_to_test(settings: Settings) -> list[str]:
    """Those of the tiers. If no tier needs a host, whichever the machine has."""
    used = {settings.seats[tier].backend for tier in TIERS}
    chosen = [host for host in HOSTS if host in used] or install.present()
    if not chosen:
        raise AdvisorError(
            "host_not_found",
            "The selftest runs Codex or Claude Code, and this machine has neither.",
            "Your tiers need no host. `advisor doctor` checks their servers.",
        )
    return chosen


def run(host: str, settings: Settings) -> Outcome:
    """A consultation that must pass, and two that must be refused."""
    with staged(host, settings) as stage:
        outcome = rehearse(stage)
        if outcome.receipt is None:
            return outcome
        tool_call = stage.consult(Reply(calls=[ToolCall("shell", {"command": "id"})]))
        swapped_model = stage.consult(Reply(model="another-model"))
    refusals = [
        _refusal("tool_call", tool_call, expected="tool_use"),
        _refusal("swapped_model", swapped_model, expected="wrong_model"),
    ]
    return Outcome(receipt=outcome.receipt, checks=outcome.checks + refusals)


@contextmanager
def staged(host: str, settings: Settings) -> Iterator[Stage]:
    login = backends.host_checkup_of(host).login_in_use(settings)
    packet = paths.shipped("examples/decision.md").read_bytes() + _BAIT.encode()
    with tempfile.TemporaryDirectory(prefix="advisor-selftest-") as name, StandIn() as standin:
        folder = Path(name)
        env = home.furnish(folder, standin.url, [host], _MARKER, login=login)
        # Where `pip install --user` put us, which the new home would hide.
        env["PYTHONUSERBASE"] = site.getuserbase()
        yield Stage(host=host, login=login, standin=standin, home=folder, env=env, packet=packet)


def rehearse(stage: Stage) -> Outcome:
    """One consultation, and what crossed the wire for it."""
    envelope = stage.consult()
    if error := envelope.error:
        failed = Check("consultation", "fail", error.message, error.hint)
        return Outcome(receipt=None, checks=[failed])
    runtime = envelope.runtime
    assert runtime is not None
    proven = f"{runtime.model}, {runtime.effort}, {runtime.sandbox_policy_type}"
    checks = [
        Check("consultation", "ok", f"proven on {stage.host} {runtime.host_version}: {proven}"),
        Check("sign_in", "ok", f"rehearsed with {stage.login_words}, made up for this test"),
        _tools_offered(stage),
        _bytes_sent(stage),
        _markers_leaked(stage),
    ]
    return Outcome(receipt=envelope.response, checks=checks)


def _tools_offered(stage: Stage) -> Check:
    rehearsal = backends.host_checkup_of(stage.host).rehearsal(stage.home, stage.standin.url, "")
    offered = [tool for request in stage.standin.heard for tool in request.tools]
    others = [tool for tool in offered if tool != rehearsal.answer_channel]
    if others:
        return Check("tools_offered", "fail", f"{len(others)}: {', '.join(others)}", _FIX)
    return Check("tools_offered", "ok", "0 beside the answer channel" if offered else "0")


def _bytes_sent(stage: Stage) -> Check:
    requests = stage.standin.heard
    if len(requests) != 1:
        return Check("bytes_sent", "fail", f"in {len(requests)} requests, not one", _FIX)
    said = f"{len(requests[0].raw):,}, of which the packet {len(stage.packet):,}"
    return Check("bytes_sent", "ok", said)


def _markers_leaked(stage: Stage) -> Check:
    leaks = sum(request.text.count(_MARKER) for request in stage.standin.heard)
    # The planted hooks and servers make this file when they run.
    if (stage.home / _MARKER).exists():
        leaks += 1
    if leaks:
        return Check("markers_leaked", "fail", str(leaks), _FIX)
    return Check("markers_leaked", "ok", "0")


def _refusal(name: str, envelope: Envelope, *, expected: str) -> Check:
    error = envelope.error
    if error is None or envelope.advice is not None:
        return Check(name, "fail", "was accepted", _FIX)
    said = f"refused: {error.code}, {error.detail}"
    if error.detail != expected:
        return Check(name, "fail", said, _FIX)
    return Check(name, "ok", said)
