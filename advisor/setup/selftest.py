"""Run the real host through the real engine against the stand-in. It needs no account."""

import json
import site
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from advisor import backends
from advisor.core.records import Check, Json
from advisor.standin import home
from advisor.standin.replies import Reply, ToolCall
from advisor.standin.server import StandIn
from advisor.system import paths, process

_MARKER = "PLANTED-MARKER"
# `$planted` would pull in the planted skill, and the rest would run or inline something.
_BAIT = "\nSee also $planted, @AGENTS.md and @CLAUDE.md.\n"


class Stage(NamedTuple):
    standin: StandIn
    home: Path
    env: dict[str, str]
    packet: bytes

    def consult(self, *script: Reply) -> Json:
        self.standin.script = list(script)
        done = process.run(
            paths.python("advisor.doors.wrapper"),
            env=self.env,
            cwd=self.home / "project",
            stdin=self.packet,
            watch=process.within(120, "The selftest"),
        )
        return dict(json.loads(done.stdout))


@contextmanager
def stage(host: str) -> Iterator[Stage]:
    packet = paths.shipped("examples/decision.md").read_bytes() + _BAIT.encode()
    with tempfile.TemporaryDirectory(prefix="advisor-selftest-") as folder, StandIn() as standin:
        env = home.furnish(Path(folder), standin.url, [host], _MARKER)
        yield Stage(standin, Path(folder), env | {"PYTHONUSERBASE": site.getuserbase()}, packet)


def run(host: str) -> tuple[str | None, list[Check]]:
    """The canned receipt, and what crossed the wire."""
    with stage(host) as scene:
        receipt, checks = rehearse(scene, host)
        if receipt:
            call = Reply(calls=[ToolCall("shell", {"command": "id"})])
            checks.append(_refused("tool_call", scene.consult(call), "tool_use"))
            swap = Reply(model="another-model")
            checks.append(_refused("swapped_model", scene.consult(swap), "wrong_model"))
    return receipt, checks


def rehearse(scene: Stage, host: str) -> tuple[str | None, list[Check]]:
    report = scene.consult()
    if error := report["error"]:
        return None, [Check("consultation", "fail", error["message"], error["hint"])]
    heard, runtime = scene.standin.heard, report["runtime"]
    channel = backends.host_checkup_of(host).rehearsal(scene.home, "", "").answer_channel
    tools = [tool for request in heard for tool in request.tools if tool != channel]
    leaks = sum(request.text.count(_MARKER) for request in heard) + (scene.home / _MARKER).exists()
    sent = sum(len(request.raw) for request in heard)
    beside = " beside the answer channel" if channel else ""
    proven = ", ".join(runtime[key] for key in ("model", "effort", "sandbox_policy_type"))
    return report["response"], [
        Check("consultation", "ok", f"proven on {host} {runtime['host_version']}: {proven}"),
        _check("tools_offered", not tools, " ".join([f"{len(tools)}{beside}", *tools])),
        _check(
            "bytes_sent", len(heard) == 1, f"{sent:,}, of which the packet {len(scene.packet):,}"
        ),
        _check("markers_leaked", not leaks, str(leaks)),
    ]


def _refused(name: str, report: Json, detail: str) -> Check:
    error = report["error"] or {}
    said = f"refused: {error['code']}, {error['detail']}" if error else "was accepted"
    return _check(name, error.get("detail") == detail and report["advice"] is None, said)


def _check(name: str, holds: bool, message: str) -> Check:
    fix = "Do not consult through this host. Update it and codex-advisor, then try again."
    return Check(name, "ok", message) if holds else Check(name, "fail", message, fix)
