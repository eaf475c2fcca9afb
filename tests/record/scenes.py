"""The same steps of a scripted root, in each host's terms."""

import json

from advisor import hosts
from advisor.standin.replies import Reply, ToolCall
from tests import roots

ALLOWED = [
    "--permission-mode",
    "default",
    "--allowedTools",
    "Bash,Read,Write,Agent,mcp__plugin_advisor_advisor",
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
