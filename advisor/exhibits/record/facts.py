"""What a record shows without any model's help."""

from advisor.core import text
from advisor.exhibits import secrets
from advisor.exhibits.record import layout
from advisor.exhibits.record.digest import Edited, Entry, Ran

_MOST_FAILURES = 5
_MOST_NAMES = 8
_LONGEST_COMMAND = 160


def of(entries: list[Entry], *, lists_commands: bool) -> list[str]:
    ran = [entry for entry in entries if isinstance(entry, Ran)]
    facts = _failures(ran)
    if lists_commands:
        facts += _unchecked_edits(entries, any_command=bool(ran))
    return facts


def _failures(ran: list[Ran]) -> list[str]:
    standing = [entry for entry in ran if entry.failed and entry.stands and not entry.is_lookup]
    named = [entry.shown.command for entry in standing if entry.shown][-_MOST_FAILURES:]
    facts = [
        f"The last run of `{secrets.excerpt(command.text, _LONGEST_COMMAND)}` failed, "
        f"with exit status {command.status}."
        for command in named
    ]
    if others := len(standing) - len(named):
        facts.append(f"The last run of {text.count(others, 'earlier command')} failed too.")
    return facts


def _unchecked_edits(entries: list[Entry], *, any_command: bool) -> list[str]:
    since: list[Edited] = []
    for entry in entries:
        if isinstance(entry, Edited):
            since.append(entry)
        elif isinstance(entry, Ran):
            since = []
    names = tuple(dict.fromkeys(name for edited in since for name in edited.names))
    if not names:
        return []
    when = "after the last command" if any_command else "with no command run at all"
    return [f"Edited {when}: {layout.listed(Edited(names), _MOST_NAMES)}."]
