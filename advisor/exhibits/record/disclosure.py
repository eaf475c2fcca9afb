"""How much of each command and edit may be sent, by the rules that hold for every exhibit."""

import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from advisor.core.text import printable
from advisor.exhibits import exhibit, file_types
from advisor.exhibits.privacy import Privacy
from advisor.exhibits.record import env_files, habits, mentions, shell
from advisor.exhibits.record.mentions import Mentions
from advisor.exhibits.record.shell import Script
from advisor.exhibits.workspace import Workspace, denial, is_workspace
from advisor.roots.events import Command

DENIED = "it involves a folder that the owner keeps back"
UNSENDABLE = "it involves a file that may not be sent"
OUTSIDE = "it involves a folder outside the workspace"
ENVIRONMENT = "it prints the environment or credentials"
UNNAMED = "it prints files without their names"
UNSEEN = "it runs commands that the record does not show"
NOTEBOOK = "it may hold a notebook's outputs"
ADVICE = "it holds earlier advice"
TOO_LONG = "the command is too long to check"

_LONGEST_COMMAND = 100_000
_MOST_STEPS = 500
_MOST_OUTLINED = 8
_TERMINAL_CODE = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|\][^\x07\x1b]*+\x07?|\(B)")


@dataclass(frozen=True)
class Shown:
    """A command as it may be sent, though not yet screened for secrets."""

    command: Command
    # Why its output is not there.
    withheld: str | None = None


def commands(ran: Iterable[Command], workspace: Workspace) -> list[Shown]:
    """The folder of each is made relative to the workspace."""
    root = str(workspace.root)
    cleaned = [replace(one, folder=_folder(one, root), output=_plain(one.output)) for one in ran]
    scripts = [_parsed(one.text) for one in cleaned]
    mentioned = [
        mentions.of(script, one.folder, one.output, root)
        for one, script in zip(cleaned, scripts, strict=True)
    ]
    refused = refusals([path for one in mentioned for path in one.read + one.wrote], workspace)
    folders = dict.fromkeys([root, *(folder for one in mentioned for folder in one.folders)])
    values = env_files.values_in(folder for folder in folders if workspace.resolve(Path(folder)))
    return [
        _without(values, _shown(one, script, named, refused, workspace))
        for one, script, named in zip(cleaned, scripts, mentioned, strict=True)
    ]


def edited_names(paths: Iterable[str], workspace: Workspace) -> dict[str, str | None]:
    """Each file's name in the workspace, or None if not even that is sent."""
    usable = {path: _is_path(path) for path in paths}
    refused = refusals([path for path in usable if usable[path]], workspace)
    return {
        path: workspace.resolve(Path(path))
        if usable[path] and refused.get(path) not in (exhibit.IGNORED, exhibit.DENIED)
        else None
        for path in usable
    }


def refusals(paths: Iterable[str], workspace: Workspace) -> dict[str, str]:
    """Why each of these that may not be sent may not."""
    names = {path: workspace.resolve(Path(path)) for path in set(paths)}
    inside = {name for name in names.values() if name and name != "."}
    withheld = Privacy(workspace).reasons(inside)
    reasons = {
        path: workspace.objection(name) or withheld.get(name) if name else exhibit.OUTSIDE
        for path, name in names.items()
    }
    return {path: reason for path, reason in reasons.items() if reason}


def _parsed(command: str) -> Script:
    script = shell.parse(command[:_LONGEST_COMMAND])
    return replace(script, outer=script.outer[:_MOST_STEPS], nested=script.nested[:_MOST_STEPS])


def _shown(
    command: Command,
    script: Script,
    named: Mentions,
    refused: dict[str, str],
    workspace: Workspace,
) -> Shown:
    folder = workspace.resolve(Path(command.folder)) or ""
    whole = replace(command, text=script.text, folder=folder)
    silent = replace(whole, output="")
    if _touches_denied(named, workspace):
        return Shown(replace(silent, text="(withheld)", folder=""), DENIED)
    if len(command.text) > _LONGEST_COMMAND or len(script.steps) >= _MOST_STEPS:
        return Shown(replace(silent, text=_outline(script, named)), TOO_LONG)
    reasons = {refused[path] for path in named.read if path in refused}
    if _may_hold_their_text(script, named, refused) or reasons - {exhibit.PRIVATE}:
        whole = replace(whole, text=_outline(script, named))
    if named.private or reasons:
        return Shown(replace(whole, output=""), UNSENDABLE)
    if reason := _objection_to_output(command.output, script, named, workspace):
        return Shown(replace(whole, output=""), reason)
    return Shown(whole)


def _without(values: list[str], shown: Shown) -> Shown:
    text = env_files.masked(shown.command.text, values)
    output = env_files.masked(shown.command.output, values)
    return replace(shown, command=replace(shown.command, text=text, output=output))


def _objection_to_output(
    output: str, script: Script, named: Mentions, workspace: Workspace
) -> str | None:
    if not output:
        return None
    if habits.prints_environment(script, output):
        return ENVIRONMENT
    inside = all(workspace.resolve(Path(folder)) for folder in named.folders)
    if not inside or named.names_outside_folder or not is_workspace(workspace.root):
        return OUTSIDE
    if any(map(file_types.is_notebook, named.read)):
        return NOTEBOOK
    if _names_denied(output, workspace):
        return DENIED
    if habits.reads_unnamed_files(script, output):
        return UNNAMED
    if habits.runs_unseen_commands(script):
        return UNSEEN
    return ADVICE if habits.holds_advice(output) else None


def _touches_denied(named: Mentions, workspace: Workspace) -> bool:
    settings = workspace.settings
    if any(denial(Path(os.path.realpath(folder)), settings) for folder in named.folders):
        return True
    # A program or a temporary file need not lie in an allowed folder.
    only_denials = replace(settings, allow=None)
    paths = set(named.named) if settings.deny else set()
    return any(denial(Path(os.path.realpath(path)), only_denials) for path in paths)


def _names_denied(output: str, workspace: Workspace) -> bool:
    for folder in workspace.settings.deny:
        name = re.escape(folder.name)
        if folder.is_relative_to(workspace.root):
            # In a path, or as the heading of a listing.
            pattern = rf"(?<![\w.-]){name}(?:/|:?$)"
        else:
            pattern = rf"{re.escape(str(folder))}(?![\w.-])|(?:\.\.|~)/\S{{0,200}}(?<=/){name}/"
        if re.search(pattern, output, re.MULTILINE):
            return True
    return False


def _may_hold_their_text(script: Script, named: Mentions, refused: dict[str, str]) -> bool:
    """As `echo … > .env` and `grep … .env` do."""
    if not habits.only_loads(script, [os.path.basename(name) for name in named.private]):
        return True
    has_text = any(step.heredoc or step.program in ("echo", "printf") for step in script.steps)
    return has_text and any(one in refused for one in named.wrote if not one.startswith("/dev/"))


def _outline(script: Script, named: Mentions) -> str:
    """The programs alone, with the names of private files, which are listed in any request."""
    private = [name for name in named.private if re.fullmatch(r"[\w.-]{1,40}", name)]
    steps = []
    for step in script.outer[:_MOST_OUTLINED]:
        if re.fullmatch(r"[\w.+-]{1,40}", step.program):
            given = step.arguments + step.reads + step.overwrites + step.appends
            shown = [word for word in given if word in private]
            rest = ["…"] if len(shown) < len(given) or step.heredoc else []
            steps.append(" ".join([step.program, *rest, *shown]))
    return "; ".join(steps) or "(withheld)"


def _folder(command: Command, root: str) -> str:
    return command.folder if _is_path(command.folder) else root


def _is_path(path: str) -> bool:
    return os.path.isabs(path) and path.isprintable() and len(path) <= 4096


def _plain(output: str) -> str:
    """As a terminal would leave it. A colour code inside a secret would hide it from the screen."""
    lines = _TERMINAL_CODE.sub("", output).split("\n")
    return printable("\n".join(line.rstrip("\r").rpartition("\r")[2] for line in lines)).rstrip()
