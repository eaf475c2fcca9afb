"""Whose context each attachment in a Claude Code transcript is."""

from advisor.backends.contract import Evidence
from advisor.core.records import Json
from advisor.hosts import traces

# A kind with one of these in its name is the user's or the project's.
_FOREIGN_WORDS = ("skill", "memor", "hook", "mcp_", "plugin", "file_reference", "_in_ide")
_FOREIGN_KINDS = (
    "agent_mention",
    "claudeMd",
    "diagnostics",
    "directory",
    "edited_text_file",
    "file",
    "gitStatus",
    "instructions",
    "output_style",
    "queued_command",
    "team_context",
    "teammate_mailbox",
)
# These are recorded also when the model is not sent them.
_BOOKKEEPING = (
    "credential_org",
    "deferred_tools_record",
    "environment",
    "max_turns_reached",
    "model",
    "prompt_snapshot",
    "structured_output",
)


def add(evidence: Evidence, record: Json) -> None:
    """What is not known to be foreign is the host's or the account's, and is only named."""
    attachment = traces.table(record, "attachment")
    kind = str(attachment.get("type"))
    if kind in _BOOKKEEPING and not record.get("rendered"):
        return
    if kind == "instructions" and _is_from_an_employer(attachment):
        evidence.host_context.add("managed instructions")
        return
    names = list(traces.table(attachment, "context")) if kind == "session_context" else [kind]
    for name in names:
        if name in _FOREIGN_KINDS or any(word in name for word in _FOREIGN_WORDS):
            evidence.foreign_context.add(name)
        else:
            evidence.host_context.add(name)


def _is_from_an_employer(instructions: Json) -> bool:
    files = traces.tables(instructions.get("files"))
    return bool(files) and all(file.get("type") == "Managed" for file in files)
