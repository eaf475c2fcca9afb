"""Enough of the shell's grammar to tell which programs a command runs, and on what."""

import os
import re
from dataclasses import dataclass, field

_DEEPEST = 3
_QUOTED = r"""\\.? | '[^']*+'? | "(?:[^"\\]++|\\.?)*+"?"""
_TOKEN = re.compile(
    rf"""
      (?P<space>     (?:[^\S\n]|\\\n)++ )
    | (?P<comment>   \#[^\n]*+ )
    | (?P<heredoc>   <<(?!<)-? )
    | (?P<redirect>  [0-9]?(?:<<<|>>|>\||[<>]&?) | &>>? )
    | (?P<separator> \|\| | \|&? | \$\( | [;&\n()`] )
    | (?P<word>      (?:[^\s'"\\;&|<>()`$]++ | \$(?!\() | {_QUOTED})++ )
    """,
    re.VERBOSE | re.DOTALL,
)
_QUOTING = re.compile(_QUOTED, re.VERBOSE | re.DOTALL)
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*\+?=")
_KEYWORDS = ("if", "then", "elif", "else", "fi", "while", "until", "do", "done", "!", "{", "}")
# Each of these runs the program that is named after its own options.
_WRAPPERS = ("env", "sudo", "time", "timeout", "nice", "nohup", "exec", "builtin", "stdbuf")
_WRAPPERS_OPTION = re.compile(r"-.*|[0-9.]+[smhd]?")
SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish")


@dataclass
class Step:
    """One simple command. `words` are as the program gets them, less any expansion."""

    words: list[str] = field(default_factory=list)
    reads: list[str] = field(default_factory=list)
    overwrites: list[str] = field(default_factory=list)
    appends: list[str] = field(default_factory=list)
    heredoc: str = ""
    # Its output goes to the next step.
    piped: bool = False
    # A word of it is the output of another command.
    substitutes: bool = False

    @property
    def invocation(self) -> list[str]:
        """The program and its arguments, without what only sets the program up."""
        wrapper: list[str] = []
        for index, word in enumerate(self.words):
            if os.path.basename(word) in _WRAPPERS or self._is_plain_command(index):
                wrapper = [word]
            elif wrapper and (_WRAPPERS_OPTION.fullmatch(word) or self.words[index - 1] == "-u"):
                continue
            elif word not in _KEYWORDS and not _ASSIGNMENT.match(word):
                return self.words[index:]
        return wrapper

    def _is_plain_command(self, index: int) -> bool:
        """`command X` runs X, but `command -v X` only looks for it."""
        return self.words[index] == "command" and self.words[index + 1 : index + 2] != ["-v"]

    @property
    def program(self) -> str:
        return os.path.basename(next(iter(self.invocation), ""))

    @property
    def arguments(self) -> list[str]:
        return self.invocation[1:]


@dataclass(frozen=True)
class Script:
    """`text` is the command without its comments. `nested` are the steps inside its quotations."""

    text: str
    outer: list[Step]
    nested: list[Step]

    @property
    def steps(self) -> list[Step]:
        return self.outer + self.nested


def parse(command: str, depth: int = 0) -> Script:
    steps, kept = [Step()], []
    heredocs: list[tuple[Step, str]] = []
    operator, position = "", 0
    while token := _TOKEN.match(command, position):
        position, text, step = token.end(), token[0], steps[-1]
        if token.lastgroup != "comment":
            kept.append(text)
        if token.lastgroup in ("heredoc", "redirect"):
            operator = text
        elif token.lastgroup == "word":
            if operator in ("<<", "<<-"):
                heredocs.append((step, _unquoted(text)))
            else:
                _list_for(step, operator).append(_unquoted(text))
            step.substitutes |= "$(" in text or "`" in text
            operator = ""
        elif token.lastgroup == "separator":
            step.piped = text in ("|", "|&")
            step.substitutes |= text in ("$(", "`")
            steps.append(Step())
            while text == "\n" and heredocs:
                owner, delimiter = heredocs.pop(0)
                owner.heredoc, end = _heredoc(command, position, delimiter)
                kept.append(command[position:end])
                position = end
    outer = [step for step in steps if step != Step()]
    inner = [text for step in outer for text in _scripts_in(step)] if depth < _DEEPEST else []
    nested = [step for text in inner for step in parse(text, depth + 1).steps]
    return Script("".join(kept).strip(), outer, nested)


def _list_for(step: Step, operator: str) -> list[str]:
    if operator.endswith(">>"):
        return step.appends
    if ">" in operator:
        return step.overwrites
    return step.reads if operator else step.words


def _heredoc(command: str, start: int, delimiter: str) -> tuple[str, int]:
    """The body, and where the command goes on."""
    position = start
    while position < len(command):
        end = command.find("\n", position) + 1 or len(command)
        if command[position:end].strip() == delimiter:
            return command[start:position], end
        position = end
    return command[start:], position


def _scripts_in(step: Step) -> list[str]:
    """The arguments that a shell will run in its turn."""
    programs = [os.path.basename(word) for word in step.words]
    if any(program in (*SHELLS, "eval", "ssh", "su", "watch") for program in programs):
        # What our own launcher is fed is a packet.
        fed = [] if "run-advisor.sh" in programs else [step.heredoc]
        options = zip(step.words, step.words[1:], strict=False)
        return fed + [word for before, word in options if " " in word or _takes_script(before)]
    return [word[word.index("$(") :] for word in step.words if "$(" in word]


def _takes_script(word: str) -> bool:
    return word == "eval" or bool(re.fullmatch(r"-[a-z]*c", word))


def _unquoted(word: str) -> str:
    return _QUOTING.sub(_inside, word)


def _inside(quoted: re.Match[str]) -> str:
    mark, rest = quoted[0][0], quoted[0][1:]
    if mark == '"':
        return re.sub(r'\\([\\"$`])', r"\1", rest.removesuffix(mark))
    return rest.removesuffix(mark) if mark == "'" else rest
