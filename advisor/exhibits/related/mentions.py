"""How a line mentions a name, judged from that line alone.

This is quick enough for every line that a search finds, and it works on removed lines and in any
language. Where a parser can, it confirms the judgement before anything is sent.
"""

import re
from collections.abc import Iterator
from enum import Enum, auto

LONGEST_LINE = 400


class Use(Enum):
    # A function with its body, or a type.
    DEFINES = auto()
    # A constant, a field, or a function without its body.
    DECLARES = auto()
    IMPORTS = auto()
    CALLS = auto()
    WRITES = auto()
    READS = auto()

    @property
    def introduces(self) -> bool:
        return self in (Use.DEFINES, Use.DECLARES)


_IMPORT = re.compile(
    r"""\s*(?: import\b | from\s+\S+\s+import\b | (?:pub\s+)?use\s | using\s+[\w.]+; | \#\s*include
             | require(?:_relative|_once)?\b | export\s+(?:\*|\{) | .*=\s*require\( )""",
    re.VERBOSE,
)
_AFTER_KEYWORD = re.compile(
    r"""\b(?: def|defp|fn|fun|func|function|sub|proc|define|macro_rules!
            | class|enum|interface|module|object|record|trait|type|message )
        [\s*&]+ (?: self\. | \([^()]*\)\s* )? $""",
    re.VERBOSE,
)
# Modifiers and a type, as before a function or a field in C, Java and their kin.
_AFTER_TYPE = re.compile(
    r"""\s*(?! (?:return|new|await|throw|raise|yield|else|case|if|elif|while|for|in|not|assert
                 |with|go|defer|match|del|delete|echo|print|puts|when|unless|goto)\b )
        (?:pub\(\w+\)\s)? \w[\w\s:<>,.\[\]*&?]* (?:[\s*&$]|::)$""",
    re.VERBOSE,
)
_BINDS_FUNCTION = re.compile(r"\s*[:=]\s*(?:async\s+)?(?:function\b|(?:\(.*\)|\w+)\s*=>)")
_BINDS_BEFORE = re.compile(r"\b(?:for|let|var|const|as|catch|lambda)\b[^=:;]*$|\|[\w\s,]*$")
_BINDS_AFTER = re.compile(r"[\w\s,]*(?::=|\)?\s*=>)")
_LOCAL_VARIABLE = re.compile(r"\s+(?:const|let|var)\s")
_QUALIFIER = re.compile(r"(\w+)(?:\.|::|->)$")
_ASSIGNS = re.compile(r"(?:\[[^\]]*\])?['\"\]]*\s*(?:(?:[-+*/|&^:]|<<|>>|\|\|)?=(?![=>~])|\+\+|--)")
_OPENS_CALL = re.compile(r"[!?]?\s?(?:(?:::)?<[\w\s,.<>\[\]]*>)?\(")
_MEMBER_OF = re.compile(r"(?:(?<!\.)\.\#?|->|::|@)$")
_COMMENT = re.compile(r"\s*(?://|/\*|\*(?:\s|/|$)|\#(?:\s|$)|--\s)")
_WORD = re.compile(r"\w+")
_TOKEN = re.compile(
    r"""
      (?P<comment> (?:^|\s) (?://|\#\s|/\*) .* )
    | \[masked\ [^\]]*\]
    | (?P<quote>["']) (?P<key>[A-Za-z_]\w{3,}) (?P=quote)
    | "[^"{$]*" | '[^'{$]*'
    | (?P<word> \b[^\W\d]\w* )
    """,
    re.VERBOSE,
)


def use_of(line: str, start: int, end: int) -> Use:
    before, after = line[:start], line[end:]
    if _IMPORT.match(line):
        return Use.IMPORTS
    if _AFTER_KEYWORD.search(before) or _BINDS_FUNCTION.match(after):
        return Use.DEFINES
    if _OPENS_CALL.match(after):
        if not _starts_function(before, after):
            return Use.CALLS
        return Use.DECLARES if after.rstrip().endswith(";") else Use.DEFINES
    if _starts_value(before, after):
        is_local = _LOCAL_VARIABLE.match(before) and line[start].islower()
        return Use.WRITES if is_local else Use.DECLARES
    return Use.WRITES if _ASSIGNS.match(after) else Use.READS


def binds(line: str, start: int, end: int) -> bool:
    """Whether a variable comes into being here: by a declaration, in a loop or as a parameter."""
    before, after = line[:start], line[end:]
    is_declared = bool(before.strip()) and _starts_value(before, after)
    return is_declared or bool(_BINDS_BEFORE.search(before) or _BINDS_AFTER.match(after))


def is_assigned(line: str, start: int, end: int) -> bool:
    """At the start of a line. Further on, `Type = …` may be the end of an annotation."""
    return not line[:start].strip() and bool(_ASSIGNS.match(line[end:]))


def is_member(line: str, start: int) -> bool:
    return bool(_MEMBER_OF.search(line[max(start - 2, 0) : start]))


def qualifier(line: str, start: int) -> str:
    """The `a` of `a.b`."""
    found = _QUALIFIER.search(line[max(start - 40, 0) : start])
    return found[1] if found else ""


def is_quoted(line: str, start: int, end: int) -> bool:
    """A string that is one word is most often a key, and so ties code together as a name does."""
    return start > 0 and line[start - 1] in "'\"" and line[end : end + 1] == line[start - 1]


def is_comment(line: str) -> bool:
    return bool(_COMMENT.match(line))


def is_import(line: str) -> bool:
    return bool(_IMPORT.match(line[:LONGEST_LINE]))


def names_in(line: str) -> Iterator[tuple[int, int]]:
    """Where each name starts and ends, outside comments and longer strings."""
    if len(line) > LONGEST_LINE or is_comment(line):
        return
    for token in _TOKEN.finditer(line):
        if token["word"]:
            yield token.span("word")
        elif token["key"]:
            yield token.span("key")


def spans_of(name: str, line: str) -> list[tuple[int, int]]:
    """Where a name stands in a line, as a whole word."""
    if name not in line:
        return []
    return [word.span() for word in _WORD.finditer(line) if word[0] == name]


def _starts_function(before: str, after: str) -> bool:
    if before.strip():
        is_scoped_call = before.endswith("::") and before[0].isspace()
        return bool(_AFTER_TYPE.match(before)) and not is_scoped_call and "," not in before[-2:]
    # A method in JavaScript, or a C function whose type stands on the line above.
    return after.rstrip().endswith("{") or not (before or after.rstrip().endswith(";"))


def _starts_value(before: str, after: str) -> bool:
    if before.strip():
        declares = after.lstrip()[:1] in (";", "=", ":", "{", "[") and not after.startswith("::")
        return declares and "," not in before[-2:] and bool(_AFTER_TYPE.match(before))
    return bool(re.match(r"\s*(?:=(?!=)|\??:(?!:))|\s+[\w*\[]\S*\s*(?:$|[=`/])", after))
