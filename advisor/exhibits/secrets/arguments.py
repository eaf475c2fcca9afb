"""Values that follow their name with no assignment: in calls, commands, comparisons and prose."""

from collections.abc import Iterator

from advisor.exhibits.secrets import literals, looks
from advisor.exhibits.secrets.literals import QUOTE, Literal
from advisor.exhibits.secrets.names import Mention, Strength
from advisor.exhibits.secrets.places import Place, Syntax
from advisor.exhibits.secrets.spans import compiled

# getenv("PASSWORD", "x")    define('PASSWORD', 'x')    fetch("PASSWORD") { "x" }
_SECOND_ARGUMENT = rf"{QUOTE} (?: ,\s{{0,40}} (?: default(?:Value)?\ ?[=:]\ ? )? | \)\ \{{\ )"
_TAKES_VALUE = (
    r"(?i) (?: env | define | set | put | get | fetch | add | config | header ) \w*\(\W*$"
)
# password == "x"    env.PASSWORD || "x"    getenv("PASSWORD") or "x"    password.equals("x")
_COMPARED_OR_DEFAULT = rf"""
    {QUOTE}? [\])]?
    (?: \ ?(?: [=!]==? | \|\| | \?\? | \?: | \ or\  )\ ? | \.(?: equals | unwrap_or )\( )
"""
_SETTER = r"(?: .*\. )? (?: [Ss]et | [Ww]ith ) \w+"
_TOLD = r"""
    (?: \ for (?:\ \S{1,40}){1,3}? )?
    \ (?: (?: is | was | to ) (?: \ now | \ set\ to )? :?
         | (?<=[a-z]\ ) - (?=\ [^\s.(]+\s) ) \x20
"""
# ENV PASSWORD x    login me password x    --password x    proxy_set_header X-Api-Key x
_BEFORE_COMMAND_NAME = r"""
    (?<![A-Za-z0-9]) (?: ENV | [Ss]et[Ee]nv | setx? | set\ -\w+ | (?:set|add)_header
         | (?:login|user|username)\ (?!or|and)\S+ )
    [ \t]+ $
  | (?: ^ | [\s"'\[] ) --? $
"""
# | Admin password | x |
_NEXT_CELL = r"[`*\ ]{0,80} \| [`\ ]{1,80} (?P<value> [^\s|`]{1,200}+ ) [`\ ]{1,80} \|"
_SQL = r"(?i) \b(?:create|alter)\ (?:user|role) | \bwith\ "


def find(text: str, mention: Mention, place: Place) -> Iterator[Literal]:
    """Where the syntax leaves doubt, only a value that stands out from words is taken."""
    end = mention.end
    if second := compiled(_SECOND_ARGUMENT).match(text, end):
        literal = _second_argument(text, mention, second.end())
    elif compared := compiled(_COMPARED_OR_DEFAULT).match(text, end):
        literal = _compared(text, mention, compared.end())
    elif text.startswith(("(", "{"), end):
        literal = _only_argument(text, mention)
    elif item := mention.before.endswith("- --") and compiled(r"\r?\n\ *-\ (?!-)").match(text, end):
        literal = literals.quoted_or_word(text, item.end())
    elif cell := mention.before.startswith("|") and compiled(_NEXT_CELL).match(text, end):
        literal = _standing_out(Literal.at(text, *cell.span("value")))
    elif mention.name.text.lower() == "pass" and not mention.before.endswith("-"):
        return  # The verb.
    elif told := compiled(_TOLD).match(text, end):
        literal = _told(text, mention, told.end(), place)
    elif space := compiled(r"[ \t]{1,80} (?:[0-9]\ )? (?![-\s])").match(text, end):
        literal = _after_space(text, mention, space.end(), place)
    else:
        return
    if literal:
        yield literal


def _second_argument(text: str, mention: Mention, position: int) -> Literal | None:
    literal = literals.quoted(text, position)
    if mention.before.endswith("--"):
        return literal
    # In `parser.get("secret", "path")` the two are a section and a key.
    is_lookup = mention.before[:-2].endswith(".get") and not mention.name.text.isupper()
    if compiled(_TAKES_VALUE).search(mention.before[-40:]) and not is_lookup:
        return literal
    if mention.before[:-1].endswith("(") and mention.name.strength is Strength.SURE:
        return _standing_out(literal)
    # It may be no more than the next name in a list.
    is_random = literal and looks.is_random(literal.value)
    return literal if is_random and mention.name.is_variable else None


def _compared(text: str, mention: Mention, position: int) -> Literal | None:
    literal = literals.quoted(text, position)
    is_one_word = literal and literal.value.isalpha()
    if mention.name.strength is Strength.SURE and (is_one_word or mention.name.is_variable):
        return literal
    return _standing_out(literal)


def _only_argument(text: str, mention: Mention) -> Literal | None:
    literal = literals.quoted(text, mention.end + 1)
    if not literal or not text.startswith((")", "}"), literal.end + 1):
        return None
    return literal if compiled(_SETTER).fullmatch(mention.name.text) else _standing_out(literal)


def _told(text: str, mention: Mention, position: int, place: Place) -> Literal | None:
    is_prose = place.syntax is Syntax.UNKNOWN and not text.startswith("`", position)
    if is_prose and mention.name.kind == "password" and (said := literals.quoted(text, position)):
        return said
    return _standing_out(literals.quoted_or_word(text, position))


def _after_space(text: str, mention: Mention, position: int, place: Place) -> Literal | None:
    is_command = compiled(_BEFORE_COMMAND_NAME).search(mention.before[-80:])
    starts_line = compiled(r"\s* (?:\#\s*define\s+)?").fullmatch(mention.before)
    if literal := literals.quoted(text, position):
        is_keyword = mention.before.endswith(":") or compiled(_SQL).search(mention.before)
        is_value = is_command or starts_line or is_keyword
        return literal if is_value else _standing_out(literal)
    literal = literals.word(text, position)
    ends_line = compiled(r";? \r? (?:\n|\Z)").match(text, literal.end)
    is_setting = is_command or (starts_line and ends_line)
    if is_setting and place.syntax in (Syntax.SETTINGS, Syntax.SHELL):
        return literal
    # (password x), in prose.
    if mention.before.endswith("(") and text.startswith(")", literal.end):
        return _standing_out(literal) if place.syntax is Syntax.UNKNOWN else None
    if is_command:
        return literal if mention.name.is_variable and ends_line else _standing_out(literal)
    is_generated = compiled(r"[A-Za-z0-9+/=_-]{20,}").fullmatch(literal.value)
    if (is_setting or is_generated) and place.syntax is not Syntax.SOURCE:
        return _standing_out(literal)
    return None


def _standing_out(literal: Literal | None) -> Literal | None:
    return literal if literal and literal.stands_out() else None
