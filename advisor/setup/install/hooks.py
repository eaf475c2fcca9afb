"""The plugin's hooks: the gate, and the review of plans."""

import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from advisor.core.records import Json
from advisor.roots.installation import Event
from advisor.system import paths

FILE = "hooks/hooks.json"
_NOTE_SECONDS = 60
_REVIEW_SECONDS = 600
# Status 2 blocks the turn, and a missing interpreter or a usage error would give that.
_ENDING = "; exit 0"


@dataclass(frozen=True)
class Hooks:
    gate: bool = False
    plan_review: bool = False


NONE = Hooks()


@dataclass(frozen=True)
class Choice:
    """What the user asked for. None leaves a hook as it is."""

    gate: bool | None = None
    plan_review: bool | None = None

    def applied_to(self, present: Hooks) -> Hooks:
        return Hooks(
            gate=present.gate if self.gate is None else self.gate,
            plan_review=present.plan_review if self.plan_review is None else self.plan_review,
        )

    def flags(self) -> list[str]:
        """The same choice, as the command line spells it."""
        asked = {"gate": self.gate, "plan-review": self.plan_review}
        given = {name: wanted for name, wanted in asked.items() if wanted is not None}
        return [f"--{name}" if wanted else f"--no-{name}" for name, wanted in given.items()]


def found_in(plugin: Path) -> Hooks:
    if not (plugin / FILE).is_file():
        return NONE
    text = (plugin / FILE).read_text("utf-8")
    return Hooks(gate=f" gate{_ENDING}" in text, plan_review=f" gate --plan{_ENDING}" in text)


def text(hooks: Hooks, plan_event: Event) -> str:
    wanted: list[tuple[Event, Json]] = []
    if hooks.gate:
        wanted.append((Event("UserPromptSubmit"), _command("gate", _NOTE_SECONDS)))
        wanted.append((Event("Stop"), _command("gate", _REVIEW_SECONDS)))
    if hooks.plan_review:
        wanted.append((plan_event, _command("gate --plan", _REVIEW_SECONDS)))
    by_event: dict[str, list[Json]] = {}
    for event, command in wanted:
        matcher = {"matcher": event.tool} if event.tool else {}
        by_event.setdefault(event.name, []).append({**matcher, "hooks": [command]})
    return json.dumps({"hooks": by_event}, indent=2)


def _command(arguments: str, seconds: int) -> Json:
    # It names no file of the plugin, which an update replaces in mid-thread.
    home = shlex.quote(str(paths.home()))
    advisor = shlex.join(paths.python("advisor"))
    command = f"ADVISOR_HOME={home} {advisor} {arguments}{_ENDING}"
    return {"type": "command", "command": command, "timeout": seconds}
