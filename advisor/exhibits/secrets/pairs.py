"""Values in XML, and those that stand beside their name: `name: PASSWORD` above `value: x`."""

from collections.abc import Iterator

from advisor.exhibits.secrets import literals, yaml
from advisor.exhibits.secrets.literals import QUOTE, Literal
from advisor.exhibits.secrets.names import Mention
from advisor.exhibits.secrets.places import Place, Syntax
from advisor.exhibits.secrets.spans import REACH, compiled, line_before

_BEFORE_NAME = rf"""(?i)
    < (?:\w+:)? $
  | (?: name | key | variable | id | <input\ type ) {QUOTE}? \ * (?: [:=]\ * | > ) {QUOTE}? $
  | \b (?: variable | output | resource\ \S+ ) \ " $                              # Terraform
"""
_VALUE_KEY = rf"""
    (?<![\w.-]) (?: (?:[Pp]arameter|[Ss]tring|current|android:)?[Vv]alue | [Dd]efault
                  | secret_string )
    {QUOTE}? \ {{0,40}} [:=] \ {{0,40}}
  | <(?:value|string)>
"""
_PAIR_START = r"[{<] | (?:\n|\A)\ *-\ "
_NEXT_PAIR = r"""(?i)
    \b(?:name|key)\W{0,8}[:=] | \} | /> | <(?:name|key|array|dict)> | \n\s*-\  | valueFrom
"""
_ELEMENT_TEXT = r"""
    [^<>\n]{0,200}+ (?<!/)> (?: <!\[CDATA\[ (?P<data> .{1,1000}? ) \]\]> | (?P<text> [^<>]*+ ) </ )
"""


def find(text: str, mention: Mention, place: Place) -> Iterator[Literal]:
    if not compiled(_BEFORE_NAME).search(mention.before[-60:]):
        return
    yield from _element_text(text, mention.end)
    if following := list(values_after(text, mention.end, place)):
        yield from following
        return
    # The value may come first, but only in the same list item, object or element.
    earliest = max(0, mention.start - REACH)
    if starts := list(compiled(_PAIR_START).finditer(text, earliest, mention.start)):
        yield from values_after(text, starts[-1].end(), place)


def values_after(text: str, position: int, place: Place) -> Iterator[Literal]:
    """Each `value` before the next pair begins. A diff shows two: the old and the new."""
    limit = position + REACH
    while key := compiled(_VALUE_KEY).search(text, position, limit):
        if compiled(_NEXT_PAIR).search(text, position, key.start()):
            return
        position = key.end()
        if key[0].endswith(">"):
            yield from _element_text(text, position - len(">"))
        elif literal := literals.quoted(text, position):
            yield literal
        elif text.startswith(("|", ">"), position):
            yield from yaml.nested_values(text, position, len(line_before(text, key.start())))
        elif place.syntax is not Syntax.SOURCE and not text.startswith(("{", "["), position):
            yield literals.word(text, position)


def _element_text(text: str, position: int) -> Iterator[Literal]:
    if found := compiled(_ELEMENT_TEXT).match(text, position):
        yield Literal.at(text, *found.span("data" if found["data"] else "text"))
