"""What programs are known to print, as far as it bears on what may be sent."""

import os
import re

from advisor.exhibits.record.shell import SHELLS, Script, Step

INTERPRETER = re.compile(r"python[0-9.]*|node|deno|bun|ruby|perl|php|pwsh|tsx|ts-node")
_OURS = ("advisor", "advisor-models", "run-advisor", "run-advisor.sh", "inspect-parent-runtime.sh")
_LAUNCHERS = (*SHELLS, "uv", "uvx", "pipx")
_PRINTERS = (
    *("cat", "tac", "head", "tail", "nl", "less", "more", "bat", "sed", "awk", "cut", "sort"),
    *("strings", "xxd", "od", "base64", "paste", "jq", "yq"),
)
_GREPS = ("grep", "egrep", "fgrep", "zgrep")
_SEARCHERS = ("rg", "ag", "ack")
_LOOKUPS = (
    *(*_GREPS, *_SEARCHERS, "cat", "head", "tail", "nl", "sed", "wc", "sort", "ls"),
    *("stat", "which", "command", "type", "cd", "pwd", "echo"),
)
# A search's lines still begin with their file's name after these.
_KEEP_LINES = (*_GREPS, "rg", "cat", "head", "tail", "sort", "uniq", "wc")
# A patch still has its headers after these.
_KEEP_HEADERS = ("cat", "head", "wc")
_NO_CONTENT = ("--stat", "--shortstat", "--numstat", "--name-only", "--name-status", "--check")
# Neither host cuts an output that is shorter than this.
_SURELY_WHOLE = 8000

# Each is matched against the start of a step, as its program's name and its arguments.
_PRINTS_SECRETS = re.compile(
    r"""(?:
        (?:env|set|export|export\ -p|(?:declare|typeset)(?:\ -\w+)?)$
      | (?:.*\ )?printenv\b | (?:declare|typeset)\ -\w*p
      | (?:docker|podman|kubectl|oc|ssh|sudo|env|npm|yarn|pnpm|uv|poetry|direnv|dotenv|xargs)
        \ (?:.*\ )?env$
      | (?:docker|podman)[\ -](?:.*\ )?(?:inspect|config)\b
      | (?:kubectl|oc)\ .*\b(?:secrets?|config\ view)\b
      | ps\ (?:.*\ )?[a-z]*e[a-z]*(?:\ |$)
      | (?:git|npm|pip[0-9.]*|yarn|pnpm)\ (?:.*\ )?(?:config|credential)(?:\ |$)
      | (?:gh|gcloud|az|aws|heroku|vercel|fly|railway|doppler)\ .*
        (?:token|secret|password|credentials|config|\benv\b|get-parameter|variables)
      | (?:vault|op|pass|sops|gpg|age|ansible-vault|security|secret-tool|keyring)\ [^ ]
      | (?:terraform|tofu)\ (?:output|show|state)\b
      | (?:direnv\ (?:export|dump)|systemctl\ .*show-environment|launchctl\ getenv)
      | (?i:(?:get-childitem|gci|dir|ls)\ env:)
    )""",
    re.VERBOSE | re.DOTALL,
)
_CODE_READS_ENVIRONMENT = re.compile(
    r"\benviron\b|\bgetenv\b|\b(?:process|Deno|Bun)\.env\b|\b_?ENV\b|\bENVIRON\b|dotenv"
)
_VARIABLE = re.compile(r"\$\{?!?(?:env:)?(?P<name>[A-Za-z_]\w*)")
_HARMLESS_VARIABLES = (
    *("PWD", "OLDPWD", "HOME", "PATH", "SHELL", "USER", "UID", "TMPDIR", "RANDOM", "SECONDS"),
    *("PIPESTATUS", "pipestatus", "PYTHONPATH", "VIRTUAL_ENV", "NF", "NR"),
)
_USUAL_VARIABLE = re.compile(r"""\b(?P<name>PATH|HOME|SHELL|SHLVL|LOGNAME|PWD)['"]?(?:=|: ['"])""")
_OPTION_OF_A_SESSION = re.compile(r"-[filqsu]*|--(?:norc|noprofile|login|interactive)")
_ADVICE = re.compile(r'ADVISOR (?:RESPONSE|RESULT)\b|"consultation_id"|"strongest_objection"')


def consults(step: Step) -> bool:
    """Whether it runs one of our own commands."""
    if step.program in _LAUNCHERS:
        named = [word for word in step.arguments if word != "run" and not word.startswith("-")]
        return bool(named) and os.path.basename(named[0]) in _OURS
    if INTERPRETER.fullmatch(step.program):
        return step.arguments[:2] == ["-m", "advisor"]
    return step.program in _OURS


def holds_advice(output: str) -> bool:
    return bool(_ADVICE.search(output))


def prints_environment(script: Script, output: str) -> bool:
    """The environment, a variable of it, or a store of credentials."""
    if len({match["name"] for match in _USUAL_VARIABLE.finditer(output)}) > 1:
        return True
    own = _assigned(script)
    for step in script.steps:
        if _PRINTS_SECRETS.match(" ".join([step.program, *step.arguments])[:500]):
            return True
        given = " ".join([*step.arguments, *step.reads, step.heredoc])
        if re.search(r"/proc/\S{1,20}/environ", given):
            return True
        runs_code = any(INTERPRETER.fullmatch(os.path.basename(word)) for word in step.words)
        if (runs_code or step.program in ("awk", "jq")) and _CODE_READS_ENVIRONMENT.search(given):
            return True
        echoes = step.program in ("echo", "printf", "cat") and not _into_file(step)
        if echoes and _variables(given) - own:
            return True
        # Any program may repeat its arguments, in an error or a trace. A name that is not in
        # capitals is more likely a script's own than the environment's.
        if any(name.isupper() for name in _variables(" ".join(step.words + step.reads)) - own):
            return True
    return False


def runs_unseen_commands(script: Script) -> bool:
    """Codex can type into a shell or an interpreter, and does not list what it typed."""
    return any(map(_takes_commands_from_input, script.steps))


def _takes_commands_from_input(step: Step) -> bool:
    """As `bash`, `python -i` and `docker exec -it web sh` do."""
    if step.heredoc or step.reads or step.program in _LOOKUPS:
        return False
    words = [word for word in step.invocation if not _OPTION_OF_A_SESSION.fullmatch(word)]
    last = step.program if len(words) <= 1 else words[-1].rpartition("bin/")[2]
    return last in SHELLS or bool(INTERPRETER.fullmatch(last))


def prints_files(step: Step) -> bool:
    return step.program in (*_PRINTERS, *_GREPS, *_SEARCHERS)


def takes_pattern(step: Step) -> bool:
    """Whether its first plain word is no file."""
    return step.program in (*_GREPS, *_SEARCHERS, "sed", "awk", "jq", "yq")


def searches_tree(step: Step) -> bool:
    if step.program == "git":
        return "grep" in step.arguments
    if step.program in _GREPS:
        return _has_flag(step, "rR", "--recursive", "--dereference-recursive", "recurse")
    return step.program in _SEARCHERS


def _prints_patch(step: Step) -> bool:
    if step.program != "git":
        return False
    shows = any(word in ("diff", "show", "format-patch") for word in step.arguments)
    summarises = any(word in _NO_CONTENT for word in step.arguments)
    return _has_flag(step, "p", "--patch") or (shows and not summarises)


def reads_unnamed_files(script: Script, output: str) -> bool:
    """Whether it printed files of which neither the command nor the output has the names."""
    is_lost = any(map(_enters_unknown_folder, script.steps))
    for index, step in enumerate(script.steps):
        after = _rest_of_pipeline(script.steps, index)
        fed = index > 0 and script.steps[index - 1].piped
        if is_lost and prints_files(step) and not fed:
            return True
        keeps_names = not _hides_names(step) and all(map(_keeps_lines, after))
        if searches_tree(step) and not fed and not keeps_names:
            return True
        keeps_headers = all(later.program in _KEEP_HEADERS for later in after)
        if _prints_patch(step) and (len(output) > _SURELY_WHOLE or not keeps_headers):
            return True
        if _prints_listed_files(step):
            return True
    return False


def only_loads(script: Script, names: list[str]) -> bool:
    """Whether these files are only read whole, so that the command itself holds nothing of them."""
    for step in script.steps:
        given = " ".join([*step.words, *step.reads, step.heredoc])
        if step.program in ("source", ".", "cat") and not step.piped and not step.heredoc:
            given = ""
        given = re.sub(r"--env-file[ =]\S+", "", given)
        if any(name in " ".join([given, *step.overwrites, *step.appends]) for name in names):
            return False
    return all(name in script.text for name in names)


def is_lookup(script: Script) -> bool:
    """Whether it only looks around, so that neither its failure nor its output says much."""
    return all(map(_looks_around, script.steps))


def _looks_around(step: Step) -> bool:
    if _has_flag(step, "q", "--quiet", "--check", "--exit-code") or _into_file(step):
        return False
    if step.program == "find":
        return not any(word.startswith("-exec") for word in step.arguments)
    if step.program == "git":
        return any(word in ("status", "diff", "log", "show", "grep") for word in step.arguments[:1])
    return step.program in _LOOKUPS and not (step.program == "sed" and _has_flag(step, "i"))


def _prints_listed_files(step: Step) -> bool:
    if step.program in ("xargs", "find", "fd", "parallel"):
        run = [os.path.basename(word) for word in step.arguments]
        return any(program in (*_PRINTERS, *_GREPS, *_SEARCHERS, *SHELLS) for program in run)
    if step.program == "git":
        return "cat-file" in step.arguments or (step.piped and "archive" in step.arguments)
    if step.program == "diff":
        return _has_flag(step, "r", "--recursive")
    if step.program in ("tar", "unzip"):
        return step.piped or _has_flag(step, "Op", "--to-stdout")
    if step.program in _PRINTERS:
        return step.substitutes or any(map(_is_variable, step.arguments + step.reads))
    return step.program in _GREPS and any(map(_is_variable, step.arguments[-1:]))


def _enters_unknown_folder(step: Step) -> bool:
    is_computed = step.substitutes or any(map(_is_variable, step.arguments))
    return step.program in ("cd", "pushd") and is_computed


def _is_variable(word: str) -> bool:
    """Whether a variable makes up a part of this path that cannot be known."""
    return bool(re.search(r"(?:^|/)\$(?!\{?(?:HOME|PWD)\b)\{?\w+\}?(?:$|[/.])", word))


def _variables(words: str) -> set[str]:
    return {match["name"] for match in _VARIABLE.finditer(words)}


def _hides_names(step: Step) -> bool:
    letters = "I0" if step.program == "rg" else "hZ"
    return _has_flag(step, letters, "--no-filename", "--json", "--null")


def _keeps_lines(step: Step) -> bool:
    if step.program == "sed":
        return all(re.fullmatch(r"-n|[0-9,$]+p", word) for word in step.arguments)
    return step.program in _KEEP_LINES and not _has_flag(step, "o", "--only-matching")


def _rest_of_pipeline(steps: list[Step], index: int) -> list[Step]:
    end = index
    while end + 1 < len(steps) and steps[end].piped:
        end += 1
    return steps[index + 1 : end + 1]


def _has_flag(step: Step, letters: str, *names: str) -> bool:
    short = "".join(word for word in step.arguments if re.fullmatch(r"-[A-Za-z0-9]+", word))
    return any(letter in short for letter in letters) or any(n in step.arguments for n in names)


def _into_file(step: Step) -> bool:
    return any(not re.match(r"[0-9]$|/dev/", name) for name in step.overwrites + step.appends)


def _assigned(script: Script) -> set[str]:
    """The variables whose values are no secret: a loop's, an exit status, a plain word."""
    names = set(_HARMLESS_VARIABLES)
    for step in script.steps:
        if step.program == "for":
            names.update(step.arguments[:1])
        settings = (re.fullmatch(r"(?P<name>\w+)=(?:\$\?|[^$]+)", word) for word in step.words)
        names.update(setting["name"] for setting in settings if setting)
    return names
