"""What a record shows without any model's help."""

import re

from advisor.core import text
from advisor.exhibits import secrets
from advisor.exhibits.record import layout
from advisor.exhibits.record.digest import Edited, Entry, Ran
from advisor.roots.events import Command

_MOST_FAILURES = 20
_MOST_NAMES = 8
_LONGEST_COMMAND = 160
# Where a test runner sums up, and the words in which the common ones report a failure.
_SUMMARY = 1000
_REPORTS_FAILURE = re.compile(
    r"\b[1-9][0-9]{0,8} (?:failed|failing|failures?)\b|^(?:test result: )?FAIL(?:ED)?\b",
    re.MULTILINE,
)


def of(entries: list[Entry], *, lists_commands: bool) -> list[str]:
    ran = [entry for entry in entries if isinstance(entry, Ran)]
    facts = _failures(ran) + _hidden_failures(ran)
    if lists_commands:
        facts += _unchecked_edits(entries, any_command=bool(ran))
    return facts


def _failures(ran: list[Ran]) -> list[str]:
    standing = [entry for entry in ran if entry.failed and entry.stands and not entry.is_lookup]
    named = [entry.shown.command for entry in standing if entry.shown][-_MOST_FAILURES:]
    facts = [_failure(command) for command in named]
    if others := len(standing) - len(named):
        facts.append(f"The last run of {text.count(others, 'earlier command')} failed too.")
    return facts


def _failure(command: Command) -> str:
    status = "" if command.status is None else f", with exit status {command.status}"
    return f"The last run of `{secrets.excerpt(command.text, _LONGEST_COMMAND)}` failed{status}."


def _hidden_failures(ran: list[Ran]) -> list[str]:
    """`pytest | tail` and `pytest || true` end with 0, whatever became of the tests."""
    passed = [entry for entry in ran if entry.stands and not entry.failed and not entry.is_lookup]
    facts = [
        f"The last run of `{secrets.excerpt(command.text, _LONGEST_COMMAND)}` ended with "
        f'exit status 0, but its output says "{said[0]}".'
        for command in (entry.shown.command for entry in passed if entry.shown)
        if re.search(r"[|;\n]", command.text)
        and (said := _REPORTS_FAILURE.search(command.output[-_SUMMARY:]))
    ]
    return facts[-_MOST_FAILURES:]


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
