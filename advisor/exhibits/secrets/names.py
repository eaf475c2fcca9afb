"""How strongly a name, such as `DB_PASSWORD` or `nextToken`, says that its value is a secret."""

import string
from collections.abc import Iterator
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from advisor.exhibits.secrets.spans import compiled, line_before, lower_case


class Strength(IntEnum):
    """Which values are masked under such a name."""

    POSSIBLE = 1  # long random ones
    LIKELY = 2  # any but plain words
    SURE = 3  # any literal


class Name(NamedTuple):
    text: str
    kind: str
    strength: Strength

    @property
    def is_variable(self) -> bool:
        """Written as environment variables and constants are."""
        return self.text.rpartition(".")[2].isupper()

    @property
    def is_plural(self) -> bool:
        return self.text.lower().endswith(_PLURALS)


class Mention(NamedTuple):
    """A name in a text, and what stands `before` it on its line."""

    name: Name
    start: int
    end: int
    before: str


def word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


# Every name that says anything holds one of these, in lower case.
STEMS = """
    pass | pw | psk | secret | token | key | auth | cred | salt | pepper | cookie | sess | sig
  | _pat | _pin | _seed | mnemonic | login | jwt
"""

_LONGEST = 100
_NAME_CHARACTERS = string.ascii_letters + string.digits + "_.-"

_PLURALS = ("secrets", "tokens", "keys", "passwords", "credentials", "oauth")
_PASSWORD_ENDINGS = ("password", "passwd", "passphrase", "passcode", "passwort")
_SHORT_FOR_PASSWORD = word_set("pass pw pwd pword psk pin")
_WHOSE_PASSWORD = word_set("""
    db database mysql pg postgres redis mongo smtp mail email ftp ssh ldap bind admin root user
    login auth store key keystore require vault become sudo wifi wpa rabbitmq master
""")
_JOINED_PASSWORDS = {whose + short for whose in _WHOSE_PASSWORD for short in ("pass", "pw", "pwd")}
_NGINX_PASSES = word_set("proxy fastcgi uwsgi scgi grpc memcached")
_SECRET_KEYS = word_set("""
    api secret private access encryption signing master auth license licence shared preshared
    subscription hmac jwt account
""")
_PUBLIC_KEYS = word_set("""
    public pub publishable primary foreign cache sort partition row object host gpg pgp
    idempotency authorized translation site recipe resource websocket
""")
_SECRET_TOKENS = word_set("api auth access refresh bearer secret private bot session admin oauth")
_SECRET_LISTS = {"keys": _SECRET_KEYS, "tokens": _SECRET_TOKENS}
_PUBLIC_TOKENS = word_set("page next continuation sync cancellation public resume client")
_OTHER_SECRETS = word_set("""
    auth authorization salt pepper cookie sessionid sessid sig pat
    login jwt seed secrets tokens keys oauth
""")
# These tell one secret from another of its kind: API_KEY_PROD, secret_key_base, client-key-data.
_VARIANTS = word_set("""
    prod production dev development staging stage live test qa local old new value string str
    data base b64 base64 hex raw plain plaintext text primary secondary default confirmation
""")
# With one of these, the name is about a secret: PASSWORD_FILE, token_url, secretName.
_DESCRIPTIONS = word_set("""
    file filename path dir url uri endpoint name names id ids type kind field header param ref arn
    length len size pattern regex chars alphabet format prefix suffix algorithm version hash
    digest sha checksum fingerprint label address class method at hashers
""")
# And with one of these it is mostly a switch, a message or the name of a stored secret.
_TALK = word_set("""
    is has use show hide forgot reset change invalid missing wrong bad incorrect err error msg
    label prompt enter existing pull tls no need needs ask allow enable with without get update
""")


def mentions(text: str) -> Iterator[Mention]:
    for found in compiled(rf"(?:{STEMS}) (?:[\w.-]*\w)?").finditer(lower_case(text)):
        head = text[max(0, found.start() - _LONGEST) : found.start()]
        prefix = head[len(head.rstrip(_NAME_CHARACTERS)) :].lstrip(".-")
        start = found.start() - len(prefix)
        # After an escaped line break, the n is no part of the name.
        if text[start - 1 : start + 1] in ("\\n", "\\t") and prefix:
            start += 1
        if found.end() - start <= _LONGEST and (name := judge(text[start : found.end()])):
            yield Mention(name, start, found.end(), before=line_before(text, start))


@lru_cache(maxsize=4096)
def judge(name: str) -> Name | None:
    words = [word for word in words_of(name) if not word.isdigit()]
    while len(words) > 1 and words[-1] in _VARIANTS:
        words.pop()
    if words[-2:] == ["secret", "id"]:
        return Name(name, "secret", Strength.POSSIBLE)  # In Vault, that is the secret itself.
    if not words or words[-1] in _DESCRIPTIONS:
        return None
    if meaning := _meaning(words):
        kind, strength = meaning
        is_talk = not _TALK.isdisjoint(words_of(name.rpartition(".")[2])[:2]) and not name.isupper()
        return Name(name, kind, min(strength, Strength.LIKELY) if is_talk else strength)
    # The telling word may come earlier, as in PASSWORD_FOR_REPLICA or TOKEN_GITHUB.
    for end in range(len(words) - 1, 0, -1):
        meaning = _meaning(words[:end])
        if meaning and meaning[1] > Strength.POSSIBLE:
            kind, strength = meaning
            is_setting = name.isupper() and strength is Strength.SURE
            return Name(name, kind, Strength.LIKELY if is_setting else Strength.POSSIBLE)
    return None


def words_of(text: str) -> list[str]:
    pieces = compiled(r"[A-Z]+(?![a-z]) | [A-Z]?[a-z]+ | [0-9]+").findall(text)
    return [piece.lower() for piece in pieces]


def _meaning(words: list[str]) -> tuple[str, Strength] | None:
    """What the last word means, with the one before it. The two may be joined, as in `apikey`."""
    last = words[-1]
    previous = words[-2] if len(words) > 1 else ""
    if last.endswith(_PASSWORD_ENDINGS) or previous + last in _PASSWORD_ENDINGS:
        return "password", Strength.SURE
    if last.endswith("secret") or last == "masterauth":
        return "secret", Strength.SURE
    if last in ("mnemonic", "credential", "credentials", "creds", "passwords"):
        return "secret", Strength.LIKELY
    if last in _SHORT_FOR_PASSWORD:
        if previous in _NGINX_PASSES:
            return None
        is_plain = previous in _WHOSE_PASSWORD or last in ("pw", "pwd", "psk")
        return "password", Strength.SURE if is_plain else Strength.LIKELY
    if last in _JOINED_PASSWORDS:
        return "password", Strength.SURE
    if last.endswith("key"):
        whose = last.removesuffix("key") or previous
        if whose in _PUBLIC_KEYS:
            return None
        return "key", Strength.SURE if whose in _SECRET_KEYS else Strength.POSSIBLE
    if last.endswith("token"):
        whose = last.removesuffix("token") or previous
        if whose in _PUBLIC_TOKENS:
            return None
        return "token", Strength.SURE if whose in _SECRET_TOKENS else Strength.LIKELY
    if previous in _SECRET_LISTS.get(last, ()):
        return "secret", Strength.LIKELY
    if last in _OTHER_SECRETS or previous + last in _OTHER_SECRETS:
        return "secret", Strength.POSSIBLE
    return None
