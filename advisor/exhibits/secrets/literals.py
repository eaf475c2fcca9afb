"""Read the literal that starts at a position, quoted or not."""

from collections.abc import Iterator
from typing import NamedTuple

from advisor.exhibits.secrets import looks
from advisor.exhibits.secrets.names import Mention
from advisor.exhibits.secrets.places import Syntax
from advisor.exhibits.secrets.spans import REACH, compiled


class Literal(NamedTuple):
    start: int
    value: str

    @classmethod
    def at(cls, text: str, start: int, end: int) -> "Literal":
        """Without the spaces around it."""
        value = text[start:end].lstrip()
        return cls(end - len(value), value.rstrip())

    @property
    def end(self) -> int:
        return self.start + len(self.value)

    def stands_out(self) -> bool:
        """From ordinary words, to which an exclamation mark or stars may add emphasis."""
        if len(self.value) < 6 or " " in self.value:
            return False
        return looks.is_mixed(self.value.strip("!?*")) or looks.is_random(self.value)


# As it is, or escaped for a string or an attribute that holds the whole text.
QUOTE = r"""(?: \\{0,7}["'`] | &quot; )"""
_OPENING = rf"""
    (?: \(\s{{0,40}} )?
    (?: (?: new\ )?                                  # what only converts the string after it
        (?: \[\]byte | String(?:::from|::new)? | Some | Secret\w{{0,12}}(?:::new)? | Buffer\.from
          | aws\.String | str | bytes | sensitive | (?:base64\.)?b64decode | atob | Field ) \(
        (?: default= )?
    ){{0,2}}
    (?: [bfruBFRULN@$]{{1,2}} | r\# )?
    (?P<quote> \"\"\" | ''' | {QUOTE} )
"""
# In `"password=" + given + "&"`, what stands between the two quotes is code.
_BETWEEN_STRINGS = r"""["'`]? (?: \s .* | [+.,)\];:] (?: .* [+.,(\[:=\s] )? ["'`]? )"""
_CONTINUED = r"""["'] \ ?[+.\\]? \r?\n [ \t]{1,80} (?:[+.]\ )? (?! [^\n]{0,80} ["']\ ?[:=] )"""
_WORD = r"""(?: [^\s"'`\\<] | \\(?![nrt"'\\\s]) | <(?![/A-Za-z]) )*+"""
_UP_TO_COMMENT = r"(?: \S | [ \t]++ (?![\#;\\]) )*+"
# The next field of a connection string or a query.
_NEXT_FIELD = r"(?: [;,] | &(?:amp;)? ) \ ? [A-Za-z][\w.\ -]{1,30} ="
# Indentation, a list's or a comment's mark, and what `grep -n` and `cat -n` put before a line.
_LINE_START = r"(?: (?:\S+:)? \s*+[0-9]++ [-:\t] | \S+\.\w+: )? [\s\#>+\ufeff-]*+"
# As people choose a password, and seldom a name: Summer2024, or Summer24!
_CHOSEN = r"(?=.{9}) (?: [A-Z][A-Za-z]+[0-9]{2,} | (?=.*[0-9]) \w+ [!@\#%^*+-] \S* )"
_ONE_WORD = "[A-Z]?[a-z-]+ | [0-9]+"
_EXPRESSION = r"""
    [&*!$@:(\[{-]* [A-Za-z_][\w$]* [?!]? (?: [(\[<] | (?: \. | -> | :: ) [A-Za-z_] ) | [(\[{=>|]
"""


def quoted(text: str, position: int) -> Literal | None:
    opening = compiled(_OPENING).match(text, position)
    if not opening:
        return None
    start, quote = opening.end(), opening["quote"]
    end = _closing(text, start, quote)
    if end < 0:
        return None
    if quote in ('"""', "'''"):
        return Literal.at(text, start, end)
    value = text[start:end]
    is_code = compiled(_BETWEEN_STRINGS).fullmatch(value[:REACH]) and not looks.is_random(value)
    if is_code or "\n" in value:
        return None
    return Literal(start, value)


def joined_strings(text: str, position: int) -> Iterator[Literal]:
    """A string, and those on the next lines that continue it."""
    while literal := quoted(text, position):
        yield literal
        if not (continued := compiled(_CONTINUED).match(text, literal.end)):
            return
        position = continued.end()


def word(text: str, position: int) -> Literal:
    """Up to a space, a quote or the next field, and without the punctuation that follows it."""
    end = _end_of(_WORD, text, position)
    if next_field := compiled(_NEXT_FIELD).search(text, position, end + 32):
        end = min(end, next_field.start())
    return Literal(position, text[position:end].rstrip(",;.)]}"))


def quoted_or_word(text: str, position: int) -> Literal:
    return quoted(text, position) or word(text, position)


def rest_of_line(text: str, position: int) -> Literal:
    if text.startswith("# ", position):
        return Literal(position, "")
    return Literal.at(text, position, _end_of(_UP_TO_COMMENT, text, position))


def unquoted(text: str, mention: Mention, position: int, syntax: Syntax) -> Literal | None:
    """What follows `name=` or `name: `, unless it is code."""
    starts_line = compiled(_LINE_START).fullmatch(mention.before[-100:])
    if syntax is Syntax.SETTINGS and starts_line and not mention.before.endswith("--"):
        line = rest_of_line(text, position)
        # A CI file holds scripts too, where a command follows: PASSWORD=x psql -h db.
        may_be_script = mention.name.is_variable and text[mention.end : position] == "="
        if not may_be_script or compiled(r"\S+ | [a-z]+ (?:\ [a-z]+){2,}").fullmatch(line.value):
            return line
    literal = word(text, position)
    value = literal.value[:REACH]
    if looks.is_unlike_code(value):
        return literal
    if compiled(_EXPRESSION).match(value):
        return None
    if text[mention.end : position] == "=" and _is_field(text, mention, literal, syntax):
        return literal
    if syntax is Syntax.SETTINGS and mention.before.rstrip().endswith(("{", ",", '"', "'")):
        return literal
    ends_line = compiled(r"[ \t\r]{0,80} (?: \n | \Z )").match(text, literal.end)
    if syntax is Syntax.SOURCE:
        # In a comment, or in a string of several lines.
        is_text = starts_line or mention.before.lstrip().startswith(("#", "//"))
        is_password = compiled(_CHOSEN).fullmatch(value) or looks.is_random(value)
        return literal if is_text and ends_line and is_password else None
    is_whole_line = starts_line and ends_line and compiled(_ONE_WORD).fullmatch(value)
    return literal if is_whole_line or literal.stands_out() else None


def _is_field(text: str, mention: Mention, literal: Literal, syntax: Syntax) -> bool:
    """Whether `name=word` is part of a command or a string, and no keyword argument."""
    if syntax in (Syntax.SHELL, Syntax.SETTINGS) or mention.before.endswith(tuple(";?&-\"'")):
        return True
    is_notebook_command = mention.before.lstrip().startswith(("%env ", "!"))
    if is_notebook_command or any(mention.before.count(quote) % 2 for quote in "\"'"):
        return True
    ends_argument = compiled(r"\) | ,\s").match(text, literal.end)
    return syntax is Syntax.UNKNOWN and not ends_argument


def _closing(text: str, start: int, quote: str) -> int:
    if len(quote) > 1:
        return text.find(quote, start)
    # A backslash escapes a quote, and so does doubling it in YAML and SQL.
    inside = compiled(rf"(?: [^{quote}\\\n] | \\. | {quote}{quote} )*+ (?={quote})")
    closed = inside.match(text, start)
    return closed.end() if closed else -1


def _end_of(pattern: str, text: str, position: int) -> int:
    """Only what looks generated is followed past the screen's reach, since it will be masked."""
    near = compiled(pattern).match(text, position, position + REACH)
    if near and near.end() == position + REACH and looks.is_random(near[0]):
        near = compiled(pattern).match(text, position)
    return near.end() if near else position
