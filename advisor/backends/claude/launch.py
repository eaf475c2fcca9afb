"""The command line of a Claude Code child that is offered only its answer channel."""

import json

from advisor.backends import child
from advisor.backends.claude import login
from advisor.backends.claude.tools import ANSWER_CHANNEL, WEB_SEARCH
from advisor.backends.contract import Call
from advisor.hosts import claude

_LOCKDOWN = ["--safe-mode", "--restricted", "--strict-mcp-config", "--permission-mode", "dontAsk"]
_STREAMS = ["--input-format", "stream-json", "--output-format", "stream-json", "--verbose"]
# The parsed answer has lost duplicate keys and coerced types; this gives the raw one.
_RAW_ANSWER = "--include-partial-messages"
_NO_TOOL = ["--tools", "", "--max-turns", "1"]
# Each round of searches takes a turn.
_SEARCH_ALONE = ["--tools", WEB_SEARCH, "--allowedTools", WEB_SEARCH, "--max-turns", "20"]
_ENVIRONMENT = {
    "CLAUDE_CODE_DISABLE_ATTACHMENTS": "1",
    # A kilobyte about a folder and a shell that the advisor does not have.
    "CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO": "1",
    # Its own tool for second opinions, which an account can turn on.
    "CLAUDE_CODE_DISABLE_ADVISOR_TOOL": "1",
    # It would ask another model, or the same one again, where we report the failure.
    "CLAUDE_CODE_NO_MODEL_FALLBACK": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_FALLBACK": "1",
    "CLAUDE_CODE_DISABLE_REFUSAL_RETRY": "1",
    "MAX_STRUCTURED_OUTPUT_RETRIES": "1",
    "CLAUDE_CODE_MAX_RETRIES": "2",
}
# Nothing in the request forces the model to use it.
_HOW_TO_ANSWER = f"Give that answer as one call to {ANSWER_CHANNEL}, not as text."


def prepare(call: Call) -> child.Launch:
    argv = [claude.program(), "-p", *_LOCKDOWN, *_STREAMS, _RAW_ANSWER]
    child.require_access(claude.home(), claude.TITLE)
    argv += _SEARCH_ALONE if call.web_search else _NO_TOOL
    argv += ["--model", call.seat.model]
    argv += ["--system-prompt", f"{call.instructions}\n{_HOW_TO_ANSWER}"]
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
    env = child.environment(call, login.environment(call.settings)) | _ENVIRONMENT
    return child.Launch(argv=argv, env=env, stdin=json.dumps(message).encode() + b"\n")
