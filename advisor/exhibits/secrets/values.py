"""Whether a literal could be a secret, given its name and its place, or is a label or a sample."""

from advisor.exhibits.secrets.looks import basic_password, is_mixed, is_random, is_unlike_code
from advisor.exhibits.secrets.names import Name, Strength, word_set, words_of
from advisor.exhibits.secrets.places import Place, Syntax
from advisor.exhibits.secrets.spans import REACH, compiled
from advisor.exhibits.secrets.stand_ins import is_stand_in

_PATH = r"""
    (?: ~ | \.\.? | [A-Z]: )? (?: [/\\]+ [\w.@-]+ )+ /? (?: \#[\w-]+ )?
  | [\w./\\-]+ \. (?: pem | key | crt | json | txt | ya?ml | p12 | jks | html | js | py | pub )
"""
_NOT_VALUES = word_set("""
    true false yes no on off none null nil undefined empty unset required optional string str
    text bool boolean int integer number bytes any object auto default enabled disabled always
    never read write inherit include omit prompt ask hidden simple same origin bearer basic
    x oauth authorization
""")
# What manuals write for a password. Masking one hides nothing, and the advisor should object.
_STOCK_PASSWORDS = word_set("secret password passwd pass pwd pw test foo bar baz tiger guest")
_MADE_UP = r"""(?i)
    test | se[ck]ret | s3cr3t | p[a@4]ss(?:w[o0]r?d)? | pwd | token | key | user | admin | name
  | foo | bar | baz | mock | asdf | qwerty | hello | abc[d-f]* | 123[4-9]*
  | wrong | (?:in)?valid | some | value | my | new | old | super | %[0-9A-F]{2} | [\W_]
"""
# Counting, and the hash of a made-up password.
_SHOWN_IN_TESTS = r"(?i) abcdefg | 1234567 | (?:^|:) \$\w{1,8}\$ | ^pbkdf2"
# etcd-cluster-1
_NUMBERED = r"[a-z_-]+ [-_] [0-9]{1,2}"
# abc123def456: too short to tell whether it is random.
_SHORT_KEY = r"(?=.{12}) (?: [A-Za-z]*+ [0-9]++ ){2,} [A-Za-z]*"
_MEETS_PASSWORD_RULES = r"(?=.*[a-z]) (?=.*[A-Z]) (?=.*[0-9]) .{8}"
# These make `my-super-secret` a password, though `db-secret` is the name of one.
_BOASTS = word_set("my super very top strong secure long")
_SENTENCE_WORDS = word_set("""
    the a an to of for is are be not or and in with if that this must no password secret token key
""")


def is_secret(value: str, name: Name, place: Place) -> bool:
    """`value` is a literal that stands under `name`."""
    value = value[:REACH]
    if is_stand_in(value):
        return False
    if password := basic_password(value):
        return not place.illustrative or _is_deliberate(password, place)
    if is_random(value):
        return not (place.illustrative and compiled(_SHOWN_IN_TESTS).search(value))
    if len(value) < 4 or value in _STOCK_PASSWORDS or _only_names(value, name, place):
        return False
    if place.illustrative and not _is_deliberate(value, place):
        return False
    match _strength(name, place):
        case Strength.SURE:
            fewest_words = 2 if _is_setting(name, place) else 3
            return " " not in value or _is_passphrase(value, fewest_words)
        case Strength.LIKELY if " " in value:
            return _is_passphrase(value, fewest_words=12)
        case Strength.LIKELY:
            return len(value) >= 7 and is_mixed(value) and not compiled(_NUMBERED).fullmatch(value)
        case Strength.POSSIBLE:
            return name.is_variable and bool(compiled(_SHORT_KEY).fullmatch(value))


def _is_setting(name: Name, place: Place) -> bool:
    """An environment variable in a deployment's files has a value, not a label."""
    return name.is_variable and place.syntax is not Syntax.SOURCE


def _strength(name: Name, place: Place) -> Strength:
    """Source has tokens and passes of other sorts. In settings, `github_token` is a secret."""
    if place.syntax is Syntax.SOURCE or (place.syntax is Syntax.UNKNOWN and not name.is_variable):
        return name.strength
    text = name.text.lower()
    if name.strength is Strength.LIKELY and text.endswith(("token", "pass", "pw")):
        return Strength.SURE
    is_key = name.is_variable and text.endswith("_key")
    if is_key or text.endswith(("_auth", "_salt")):
        return max(name.strength, Strength.LIKELY)
    return name.strength


def _only_names(value: str, name: Name, place: Place) -> bool:
    """As in `TOKEN = "token"`, `secret: required` and `api_key = "OPENAI_API_KEY"`."""
    if compiled(_PATH).fullmatch(value) and not is_unlike_code(value):
        return True
    if place.translated:
        return not is_mixed(value)
    if not value.isascii():
        return not is_mixed(value) and place.syntax is not Syntax.SETTINGS
    if not compiled(r"[A-Za-z_.:/ -]+").fullmatch(value):
        return False
    words, name_words = words_of(value), words_of(name.text)
    if _NOT_VALUES.issuperset(words) or "".join(words) in "".join(name_words):
        return True
    if value.startswith(("--", "id_")) or "/" in value or (value.isupper() and "_" in value):
        return True
    if _is_setting(name, place) or not _BOASTS.isdisjoint(words):
        return False
    return len(words) > 1 and words[-1] in (name_words[-1], "pass", "password")


def _is_deliberate(value: str, place: Place) -> bool:
    """In tests and docs a real password stands out from the made-up ones by its effort."""
    if " " in value or compiled(_SHOWN_IN_TESTS).search(value):
        return False
    if compiled(_NUMBERED).fullmatch(value):
        return False
    if compiled(_MEETS_PASSWORD_RULES).match(value):
        return True
    is_setting = place.syntax in (Syntax.SETTINGS, Syntax.SHELL)
    return (is_setting or is_mixed(value)) and len(compiled(_MADE_UP).sub("", value)) >= 7


def _is_passphrase(value: str, fewest_words: int) -> bool:
    words = value.split()
    if not _SENTENCE_WORDS.isdisjoint(words_of(value)) or value.endswith((".", ":", "?")):
        return False
    if is_mixed(value) and compiled("[0-9]").search(value):
        return len(words) >= fewest_words - 1
    return len(words) >= fewest_words and value.islower()
