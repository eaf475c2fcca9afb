"""The command line of a Claude Code child that is offered only its answer channel."""

import json

from advisor.backends import failures
from advisor.backends.child import Launch, child_environment
from advisor.backends.claude import host
from advisor.backends.contract import Call
from advisor.hosts import claude

_LOCKDOWN = (
    *("-p", "--safe-mode", "--restricted", "--strict-mcp-config", "--tools", ""),
    *("--permission-mode", "dontAsk", "--max-turns", "1", "--verbose"),
    *("--input-format", "stream-json", "--output-format", "stream-json"),
    # The parsed answer has lost duplicate keys and coerced types; this gives the raw one.
    "--include-partial-messages",
)
_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    "CLAUDE_CODE_NO_MODEL_FALLBACK": "1",
    "CLAUDE_CODE_MAX_RETRIES": "2",
}


def launch(call: Call) -> Launch:
    argv = [claude.program(), *_LOCKDOWN, "--model", call.seat.model]
    failures.refuse_sandbox(claude.home())
    argv += ["--system-prompt", call.instructions]
    argv += ["--json-schema", json.dumps(call.schema, separators=(",", ":"))]
    if call.seat.effort != "none":
        pinned = {"env": {"CLAUDE_CODE_EFFORT_LEVEL": call.seat.effort}}
        argv += ["--effort", call.seat.effort, "--settings", json.dumps(pinned)]
    if call.settings.max_budget_usd:
        argv += ["--max-budget-usd", str(call.settings.max_budget_usd)]
    if call.resume:
        argv += ["--resume", call.resume]
    # As plain text, `@path` would inline that file and a leading `/word` would run as a command.
    message = {
        "type": "user",
        "message": {"role": "user", "content": call.prompt},
        "client_composed": True,
    }
    env = child_environment(call, host.environment(call.settings)) | _ENVIRONMENT
    return Launch(argv, env, json.dumps(message).encode() + b"\n")
