"""Find a literal that stands under a name which says that it is a secret, in any common syntax."""

from collections.abc import Iterator

from advisor.exhibits.secrets import arguments, calls, literals, looks, names, pairs, values, yaml
from advisor.exhibits.secrets.literals import QUOTE, Literal
from advisor.exhibits.secrets.names import Mention
from advisor.exhibits.secrets.places import Place, Syntax
from advisor.exhibits.secrets.spans import REACH, Span, compiled

# password = x    "password": x    ["password"] => x    PASSWORD: &str = x    **Password:** x
_ASSIGNED = rf"""
    {QUOTE}? (?: \] | \[\w{{0,20}}\] | \*\* | \ \{{\ ?get;[\w;\ ]{{0,20}}\}} )? [ \t]{{0,80}}+
    (?: (?: :\ ? [&\w][\w\[\]<>|?&'.\ ]{{0,40}}? | (?i: (?:as\ )? string ) )     # its type
        \ =\ (?= (?:\w{{0,2}} | \w{{1,20}}\( (?:default=)? ) ["'`] )
      | := | => | <- | [?|+]{{0,2}}=(?![=~]) | :(?![:=])(?:\*\*)? )
    [ \t]{{0,80}}+
    (?: (?: &\w{{1,80}} | !!\w{{1,10}} | !unsafe ) \ + )?                        # YAML's marks
"""
# The shell's ${PASSWORD:-x} and Spring's ${password:x}.
_VARIABLE_DEFAULT = r"""
    ["']? \$\{ [\w.-]{1,100}+ :[-=]?+ (?P<value> [^?+\s}][^\s}]{0,200} ) \}
"""
# credentials = ("user", "x")    user, password = "user", "x"
_AFTER_USER = r"""\(? ["'][\w@.-]{1,60}["'] ,\ (?= ["'][^"'\s]{6,80}["'] (?:\)|\r?\n) )"""
_ITEM = r"[\[,] \s{0,80}"
_BARE_ITEM = r"""[\[,] \ ? (?P<value> [^\s,\[\]"']{1,200}+ ) (?=[,\]])"""
_HEREDOC = r"<<[-~]? \w{1,20} \r?\n [ \t]{0,80} (?P<value> \S{1,200}+ )"
_MEMBER = r"""[{,] \s{0,80} ["']? [\w.@-]{1,80} ["']? \ ?(?::|=>?)\ ?"""


def find(text: str, place: Place) -> Iterator[Span]:
    done = 0
    for mention in names.mentions(text):
        if mention.start < done:
            continue
        for literal in _literals(text, mention, place):
            is_secret = values.is_secret(literal.value, mention.name, place)
            if is_secret:
                yield Span(literal.start, literal.end, mention.name.kind)
            # Each name inside a value would have the rest of it read again.
            is_adjacent = literal.start - mention.end < len(" := b'''")
            is_long = len(literal.value) > REACH
            if (is_secret and is_adjacent) or (is_long and looks.is_random(literal.value)):
                done = literal.end


def _literals(text: str, mention: Mention, place: Place) -> Iterator[Literal]:
    if mention.before.endswith("${"):
        yield from _variable_default(text, mention.start - len("${"))
    elif assigned := compiled(_ASSIGNED).match(text, mention.end):
        yield from _assigned(text, mention, assigned.end(), place)
    else:
        yield from pairs.find(text, mention, place)
        yield from arguments.find(text, mention, place)
        yield from calls.beside(text, mention, place)


def _assigned(text: str, mention: Mention, position: int, place: Place) -> Iterator[Literal]:
    yield from _variable_default(text, position)
    may_be_login = mention.name.is_plural or mention.before.endswith(", ")
    if may_be_login and (login := compiled(_AFTER_USER).match(text, position)):
        yield from filter(Literal.stands_out, literals.joined_strings(text, login.end()))
    if strings := list(literals.joined_strings(text, position)):
        yield from strings
    elif compiled(r"(?: [|>][+-]? )? \r?\n").match(text, position):
        yield from _on_next_lines(text, mention, position, place)
    elif text.startswith("{", position):
        # Terraform's outputs: "password": {"value": "x"}.
        yield from pairs.values_after(text, position, place)
        if mention.name.is_plural:
            yield from _strings_after(_MEMBER, text, position)
    elif text.startswith("[", position):
        yield from filter(Literal.stands_out, _items(text, position, place))
    elif heredoc := compiled(_HEREDOC).match(text, position):
        yield from filter(Literal.stands_out, [Literal.at(text, *heredoc.span("value"))])
    elif literal := literals.unquoted(text, mention, position, place.syntax):
        yield literal


def _variable_default(text: str, position: int) -> Iterator[Literal]:
    if default := compiled(_VARIABLE_DEFAULT).match(text, position):
        yield Literal.at(text, *default.span("value"))


def _on_next_lines(text: str, mention: Mention, position: int, place: Place) -> Iterator[Literal]:
    if place.syntax is not Syntax.SOURCE:
        depth = len(mention.before)
        yield from yaml.nested_values(text, position, depth)
        if mention.name.is_plural:
            yield from yaml.entry_values(text, position, depth)
    # A formatter moves a long string to a line of its own.
    if space := compiled(r"\s{1,80}").match(text, position):
        strings = literals.joined_strings(text, space.end())
        is_json = text.startswith('":', mention.end)
        yield from strings if is_json else filter(Literal.stands_out, strings)


def _items(text: str, position: int, place: Place) -> Iterator[Literal]:
    yield from _strings_after(_ITEM, text, position)
    while place.syntax is Syntax.SETTINGS and (item := compiled(_BARE_ITEM).match(text, position)):
        yield Literal.at(text, *item.span("value"))
        position = item.end()


def _strings_after(lead: str, text: str, position: int) -> Iterator[Literal]:
    """A list's or a mapping's strings, up to the first value that is none."""
    while found := compiled(lead).match(text, position):
        if not (literal := literals.quoted(text, found.end())):
            return
        yield literal
        position = literal.end + 1
