"""Private keys: as PEM text, encoded once more, without their markers, or as a JSON Web Key."""

import base64
from collections.abc import Iterator

from advisor.exhibits.secrets import looks
from advisor.exhibits.secrets.places import Place
from advisor.exhibits.secrets.spans import Span, compiled

_KIND = "private key"
_SHORTEST = 64  # An Ed25519 key, encoded.
_BEGIN = r"BEGIN\ [A-Z0-9\ ]{0,30} PRIVATE\ KEY (?:\ BLOCK)? \ ?-{4,5}"
_END = r"-{4,5}\ ?END\ [A-Z0-9\ ]{1,50} -{4,5}"
_ENCODED = r"[A-Za-z0-9+/]"
# Between a key's lines stand quotes, escapes, comment marks, line numbers or `.append(`.
_NEXT_LINE = rf"(?s: .{{0,120}}? ) (?P<line> {_ENCODED}{{32,}}+ =* )"
_LAST_LINE = rf"(?s: .{{0,120}}? ) {_END}"
_HEADERS = r"(?: [^A-Za-z]{1,40} [nr]? [A-Z][\w-]{2,20}:\ [^\n\\]{1,200}+ ){1,6}"

# "-----BEGIN" in base64, and the first bytes of a private key's own encodings.
_ENCODED_STARTS = ("LS0tLS1CRUdJTi", "MII", "MIG", "MHcCAQEE", "MC4CAQAw", "b3BlbnNzaC1rZXktdjE")
_WRAPPED = rf"{_ENCODED}{{40,}}+ (?: \r?\n[ \t]*+ {_ENCODED}{{4,}}+ (?=[=\r\n\"']|\Z) )*+ =*"
# After DER's sequence and length comes the version, 0 or 1, which no certificate begins with.
_DER_PRIVATE_KEY = r"(?s) \x30 (?: \x82.. | \x81. | . ) \x02\x01[\x00\x01][\x02\x04\x30]"
_WEB_KEY_PART = r"""
    ["'] (?: d | p | q | dp | dq | qi | k ) \\?["'] \s?:\s? \\?["'] (?P<value> [\w-]{22,} )
"""
_PUTTY = r"Private-Lines:\ \d+ \s+ (?P<value> (?: [A-Za-z0-9+/=]++ \s++ )++ )"
# A whole line as PEM (64), OpenSSH (70) and MIME (76) wrap it, and the short line after the last.
_BODY = rf"""(?m)
    ^[ \t"'\#]{{0,40}}+ (?P<line> {_ENCODED}{{64}} (?: {_ENCODED}{{6}} ){{0,2}} )
    (?:\\n)? ["',+\\\ \r]{{0,8}} $
    (?: \n [ \t"'\#]{{0,40}}+ (?P<short> {_ENCODED}{{2,63}}+ =* )
        (?= (?:\\n)? ["',+;\ \r]{{0,8}} $ ) )?
"""
_BEFORE_END = rf"""(?m)
    ^[ \t"'\#]{{0,40}}+ (?P<line> {_ENCODED}{{4,76}}+ =* ) (?:\\n)? ["',+\\\ \r]{{0,8}} \n
    [ \t"'\#]{{0,40}}+ -----END\ [A-Z\ ]{{0,30}}PRIVATE
"""


def find(text: str, place: Place) -> Iterator[Span]:
    for start, end in [*_pem_blocks(text), *_encoded(text)]:
        # Tests hold keys that were made for them, and manuals show a part of one.
        is_abridged = end - start < _SHORTEST or "..." in text[start : end + 40]
        yield Span(start, end, _KIND, certain=not place.illustrative and not is_abridged)
    for cue, pattern in (("kty", _WEB_KEY_PART), ("Private-Lines", _PUTTY)):
        if cue in text:
            yield from (Span(*key.span("value"), _KIND) for key in compiled(pattern).finditer(text))


def find_bodies(text: str) -> Iterator[Span]:
    """Lines from the inside of a key. They cannot be told from those of a certificate."""
    for body in compiled(_BODY).finditer(text):
        if looks.is_random(body["line"]) and not compiled("[0-9a-fA-F]+").fullmatch(body["line"]):
            end = body.end("short") if body["short"] else body.end("line")
            yield Span(body.start("line"), end, "part of an encoded block")
    if "PRIVATE KEY" in text:
        for body in compiled(_BEFORE_END).finditer(text):
            yield Span(*body.span("line"), "part of an encoded block")


def _pem_blocks(text: str) -> Iterator[tuple[int, int]]:
    """Code that only names the marker has no key after it."""
    if "PRIVATE KEY" not in text:
        return
    position = 0
    while begin := compiled(_BEGIN).search(text, position):
        headers = compiled(_HEADERS).match(text, begin.end())
        position, size = (headers or begin).end(), 0
        while line := compiled(_NEXT_LINE).match(text, position):
            if "----" in line[0] or not _is_key_material(line["line"], size):
                break
            position, size = line.end(), size + len(line["line"])
        if size:
            position = _end_of_block(text, position)
            dashes = text[max(0, begin.start() - 5) : begin.start()]
            yield begin.start() - len(dashes) + len(dashes.rstrip("-")), position


def _is_key_material(line: str, size_so_far: int) -> bool:
    return size_so_far > 0 or looks.is_random(line) or line.startswith(_ENCODED_STARTS)


def _end_of_block(text: str, position: int) -> int:
    short_line = rf"(?:\\[rn]|\s){{1,40}} {_ENCODED}{{1,31}}+ =* (?=[\r\n\"'\\]|\Z)"
    rest = compiled(_LAST_LINE).match(text, position) or compiled(short_line).match(text, position)
    return rest.end() if rest else position


def _encoded(text: str) -> Iterator[tuple[int, int]]:
    for start in _ENCODED_STARTS:
        if start not in text:
            continue
        for found in compiled(f"{start} (?<![A-Za-z0-9+/]{start}) {_WRAPPED}").finditer(text):
            head = base64.b64decode(found[0][:40]).decode("latin-1")
            is_pem = head.startswith("-----BEGIN") and "PRIVATE" in head
            if is_pem or head.startswith("openssh-key") or compiled(_DER_PRIVATE_KEY).match(head):
                yield found.span()
