"""The same steps of a scripted root, in each host's terms."""

import json
import uuid

from advisor import hosts
from advisor.standin.replies import Reply, ToolCall
from tests import roots

ALLOWED = [
    "--permission-mode",
    "default",
    "--allowedTools",
    "Bash,Read,Write,Agent,EnterWorktree,mcp__plugin_advisor_advisor",
]


def command(root, text):
    if root == "claude":
        return Reply(calls=[ToolCall("Bash", {"command": text})])
    return roots.javascript(f"text((await tools.exec_command({json.dumps({'cmd': text})})).output)")


def writing(root, world, name, content):
    if root == "claude":
        given = {"file_path": str(world.project / name), "content": content}
        return Reply(calls=[ToolCall("Write", given)])
    added = "".join(f"+{line}\n" for line in content.splitlines())
    patch = f"*** Begin Patch\n*** Add File: {name}\n{added}*** End Patch"
    return roots.javascript(f"await tools.apply_patch({json.dumps(patch)})")


def converse(world, root, request, *steps, resume=False, flags=(), **script):
    """One turn, of a new thread or of the latest."""
    roots.script(world, *steps, **script)
    take_turn(world, root, request, transcript(world, root).stem[-36:] if resume else None, flags)


def take_turn(world, root, request, thread_id, flags):
    if root == "claude":
        thread = ["--resume", thread_id] if thread_id else []
        argv = ["-p", request, *thread, *flags, *ALLOWED]
    else:
        thread = ["resume", thread_id] if thread_id else []
        argv = ["exec", *thread, "--skip-git-repo-check", "-m", "gpt-6-astra", *flags]
        argv += ["-c", 'sandbox_mode="danger-full-access"']
        argv += ["-c", "mcp_optional_startup_grace_ms=30000", request]
    done = world.run(hosts.get(root).program(), *argv)
    assert done.returncode == 0, (done.stdout, done.stderr)


def transcript(world, root):
    """That of the latest root's thread. An advisor's thread never starts in the project."""
    pattern = ".codex/sessions/*/*/*/*.jsonl" if root == "codex" else ".claude/projects/*/*.jsonl"
    in_project = f'"cwd":{json.dumps(str(world.project))}'
    found = [path for path in world.home.glob(pattern) if in_project in path.read_text()]
    found = [path for path in found if '"thread_source":"subagent"' not in path.read_text()]
    return max(found, key=lambda path: path.stat().st_mtime)


class Editor:
    """Drives Codex as its editor extension does."""

    def __init__(self, process, **options):
        self.process = process
        client = {"name": "codex_vscode", "version": "1"}
        self.call("initialize", clientInfo=client, capabilities={"experimentalApi": True})
        self.id = self.call("thread/start", model="gpt-6-astra", **options)["result"]["thread"][
            "id"
        ]

    def call(self, method, until=None, **params):
        message = {"id": str(uuid.uuid4()), "method": method, "params": params}
        self.process.stdin.write(json.dumps(message).encode() + b"\n")
        self.process.stdin.flush()
        replies = map(json.loads, self.process.stdout)
        key, wanted = ("method", until) if until else ("id", message["id"])
        return next(reply for reply in replies if reply.get(key) == wanted)

    def say(self, text):
        words = [{"type": "text", "text": text}]
        ended = self.call("turn/start", "turn/completed", threadId=self.id, input=words)
        return ended["params"]["turn"]["id"]
