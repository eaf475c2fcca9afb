"""Run a real host as the root, with a scripted model."""

import json
import re

from advisor import hosts
from advisor.standin.replies import Reply, ToolCall
from tests.world import PACKET, ROOT, briefed

PAGES = (ROOT / "SKILL.md").read_text() + (ROOT / "references/shell.md").read_text()
# The calls of the tools, and the shell route.
SNIPPETS = re.findall(r"```js\n(.*?)```", PAGES, re.DOTALL)


def is_advisor(heard):
    return heard.schema is not None


def script(world, *steps, advisor=lambda heard: Reply()):
    """The root takes these steps and then says it is done. Children are answered by `advisor`."""
    waiting = list(steps)

    def respond(heard):
        if is_advisor(heard):
            return advisor(heard)
        return waiting.pop(0) if waiting and heard.tools else Reply("Done.")

    world.model.respond = respond


def javascript(code):
    return Reply(calls=[ToolCall("exec", code)])


def consult_step(root, **arguments):
    if root == "claude":
        given = {"packet": PACKET, **arguments}
        return Reply(calls=[ToolCall("mcp__plugin_advisor_advisor__consult", given)])
    return skills_call("consult", PACKET=PACKET)


def done_step(root, claim):
    if root == "claude":
        return Reply(calls=[ToolCall("mcp__plugin_advisor_advisor__done", {"claim": claim})])
    return skills_call("done", CLAIM=claim)


def skills_call(tool, **placeholders):
    """That tool's line of the skill's snippet, after its first line."""
    first, *calls = SNIPPETS[0].splitlines()
    (call,) = [line for line in calls if f"__{tool}(" in line]
    for name, value in placeholders.items():
        call = call.replace(name, json.dumps(value))
    return javascript(f"{first}\n{call}")


def run(world, root, *flags, **options):
    program = hosts.get(root).program()
    if root == "claude":
        argv = ["-p", "Do the job.", "--allowedTools", "mcp__plugin_advisor_advisor", *flags]
    else:
        argv = ["exec", "--json", "--skip-git-repo-check", "-m", "gpt-6-astra"]
        # Codex waits a second for a server, which a machine busy with other tests can miss.
        argv += ["-c", "mcp_optional_startup_grace_ms=30000"]
        argv += [*(flags or ["-s", "workspace-write"]), "Do the job."]
    done = world.run(program, *argv, **options)
    assert done.returncode == 0, (done.stdout, done.stderr)
    return done


def requests(world):
    return [heard for heard in world.heard if not is_advisor(heard) and heard.tools]


def lines_seen(world, key):
    """The JSON lines with this key that reached the root's model."""
    lines = [line for line in requests(world)[-1].text.splitlines() if line.startswith("{")]
    return [value for value in map(_parsed, lines) if key in value]


def envelopes(world):
    return [briefed(value) for value in lines_seen(world, "schema_version")]


def _parsed(line):
    try:
        return json.loads(line)
    except ValueError:
        return {}
