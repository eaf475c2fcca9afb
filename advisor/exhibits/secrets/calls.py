"""Passwords and keys that are passed by position to a call which signs in, connects or encrypts.

Libraries are too many to list, so the argument is known by its looks and not by its place.
"""

from collections.abc import Iterator

from advisor.exhibits.secrets import looks, stand_ins, values
from advisor.exhibits.secrets.literals import Literal
from advisor.exhibits.secrets.names import Mention, Name, Strength
from advisor.exhibits.secrets.places import Place
from advisor.exhibits.secrets.spans import REACH, Span, compiled, lower_case

# Each is sought by itself, which is three times as quick as one pattern for all.
_CALLEES = r"""
    auth(?!or\b|ors) log[io]n sign_?in connect credential passw pw secret crypt hmac securitykey
    keystore x509 cookieparser cookiestore signer timedserializer sequelize client dialer minio
    simple_bind ldap_bind create_?(?:super)?user wifi\.begin smtp imap amqp jedis redis
"""
_REST_OF_CALL = r"\w{0,30}+ (?: \.(?:basic|load) )? (?: \ =\ )? \("
# A string, or a bracket.
_PIECE = r"""(?P<quote>["']) (?P<value> [^"'\\\n]*+ ) (?P=quote) (?!\ ?[:=]) | [()]"""
# A host, an address, a path, a list of settings, or words with a number among them.
_OTHER_THINGS = r"""
    [\w@.-]+ \. \w+  |  .* :// .*  |  .{0,12} [/:=] .{0,15}  |  .* [\s,;] .*  |  [^0-9]{0,19}
  | [a-z0-9]+ (?:[-_][a-z0-9]+)+  |  [A-Z0-9]+ (?:[-_][A-Z0-9]+)+
"""
# As people choose one: Summer2024, or Summer24! But not Argon2 or Base64.
_CHOSEN = r"[A-Za-z]{4,}[0-9]{4} | [A-Z][a-z]{5,}[0-9]{2,} | (?=.*[0-9]) \w{4,} [!@\#%^*+$-] \S*"
# fill("#password", "x")    setValue("x", forHTTPHeaderField: "X-API-Key")
_AFTER_NAME = r"""["'],\ ? ["'] (?P<value> [^"'\\\n]{1,200} ) ["'] [,)]"""
_BEFORE_NAME = r"""\( ["'] (?P<value> [^"'\\\n]{1,200} ) ["'],\ \w{1,30}:\ ["'] $"""
_ARGUMENT = Name("argument", "password", Strength.LIKELY)


def find(text: str, place: Place) -> Iterator[Span]:
    done = 0
    for start in sorted(set(_argument_lists(lower_case(text)))):
        depth = 1
        for piece in compiled(_PIECE).finditer(text, max(start, done), start + REACH):
            done = piece.end()
            if piece["quote"] and _could_be_password(piece["value"], place):
                yield Span(*piece.span("value"), _ARGUMENT.kind)
            depth += {"(": 1, ")": -1}.get(piece[0], 0)
            if not depth:
                break


def beside(text: str, mention: Mention, place: Place) -> Iterator[Literal]:
    """In any call, the argument next to one that is the name of a secret."""
    if mention.name.strength is not Strength.SURE or "(" not in mention.before:
        return
    line_start = mention.start - len(mention.before)
    after = compiled(_AFTER_NAME).match(text, mention.end)
    found = after or compiled(_BEFORE_NAME).search(text, line_start, mention.start)
    if found and _could_be_password(found["value"], place):
        yield Literal.at(text, *found.span("value"))


def _argument_lists(lowered: str) -> Iterator[int]:
    """Where the arguments of each such call start."""
    for callee in _CALLEES.split():
        if compiled(callee).search(lowered):
            yield from (call.end() for call in compiled(callee + _REST_OF_CALL).finditer(lowered))


def _could_be_password(value: str, place: Place) -> bool:
    if len(value) < 8 or compiled(_OTHER_THINGS).fullmatch(value) or stand_ins.is_stand_in(value):
        return False
    if place.illustrative:
        return False  # Tests pass such calls ids, hashes and vectors far more often than passwords.
    is_generated = looks.is_random(value) or looks.is_scrambled(value)
    if not is_generated and not compiled(_CHOSEN).fullmatch(value):
        return False
    return values.is_secret(value, _ARGUMENT, place)
