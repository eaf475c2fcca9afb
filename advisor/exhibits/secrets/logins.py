"""Credentials known by their position and not by a name: in URLs, headers and well-known calls."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from advisor.exhibits.secrets import looks, stand_ins, values
from advisor.exhibits.secrets.commands import ARGUMENT, QUOTE, SAME_COMMAND
from advisor.exhibits.secrets.names import Name, Strength
from advisor.exhibits.secrets.places import Place
from advisor.exhibits.secrets.spans import Span, compiled


class Form(NamedTuple):
    """`pattern` has a group named `value`, and is tried only on a text that holds a cue."""

    kind: str
    cues: tuple[str, ...]
    pattern: str
    strength: Strength = Strength.SURE


_STRING = rf"""{QUOTE} (?P<value> [^"'\\\n]{{1,200}} ) {QUOTE}"""
_ANY_ARGUMENT = r"""\s{0,40}+ (?: [^,()\n] | \([^()\n]{0,60}\) ){1,200}+ , \s{0,40}"""
_TOKEN = r"(?P<value> [\w.~+/=:|-]{6,}+ )"

_TAKE_USER_AND_PASSWORD = (
    *("asicAuth(", "asicauth(", "asic_auth(", "basic_auth ", "DigestAuth(", "NtlmAuth("),
    *("auth=(", "auth = (", "auth.basic(", "db.auth(", ".login(", "WiFi.begin(", "_pw_set("),
    *("NetworkCredential(", "PasswordCredential(", "PasswordCredentials(", "PlainCredentials("),
    *("PasswordAuthentication(", "UserPassword("),
)

_FORMS = (
    Form(
        "token",
        ("Bearer", "bearer "),
        rf"""[Bb]earer (?: \  | ",\ ?" ) {_TOKEN}""",
        Strength.LIKELY,
    ),
    Form(
        "credentials",
        ("uthorization", "UTHORIZATION"),
        rf"(?i: uthorization [^\w\n]{{1,12}} (?!bearer|digest|aws4) [a-z-]{{3,12}} )\ {_TOKEN}",
        Strength.LIKELY,
    ),
    Form(
        "token",
        ("uthorization",),
        rf"uthorization [^\w\n]{{1,12}} (?: Bearer | Basic | Token )\ {_TOKEN}",
    ),
    Form(
        "credentials",
        ("Basic ",),
        r"Basic\ (?P<value> [A-Za-z0-9+/]{16,}+ =* )",
        Strength.POSSIBLE,
    ),
    Form(
        "cookie",
        ("ookie:", 'ookie":'),
        r"""[Cc]ookie"?:\ "?
            (?P<value> [\w.-]{1,60}= [^\s"'\\]++ (?: \ [\w.-]{1,60}=[^\s"'\\]++ )*+ )""",
        Strength.POSSIBLE,
    ),
    Form(
        "password",
        (" -p ",),
        rf"\ (?: -u | --user(?:name)? )\ \S{{1,100}}\ -p\ (?![0-9$]\S*:) {ARGUMENT}",
        Strength.LIKELY,
    ),
    Form("password", ("stats auth",), rf"stats\ auth\ \w{{1,60}}: {ARGUMENT}"),
    Form(
        "secret",
        ("secret set",),
        rf"secret\ set {SAME_COMMAND} \ (?:-b|--body|--value)\ {ARGUMENT}",
    ),
    Form("secret", ("create secret",), rf"""--from-literal[=\ ]["']?[\w.-]{{1,80}}= {ARGUMENT}"""),
    Form("secret", ("community",), rf"(?: snmp-server\  | \br[ow] ) community\ {ARGUMENT}"),
    Form(
        "password hash",
        (":$",),
        r":(?P<value> \$ (?: [156y] | 2[aby] | apr1 ) \$ [\w./$=]{20,200} )",
    ),
    Form(
        "password",
        ("chpasswd",),
        r"""echo\ ["']? \w{1,40} : (?P<value> [^\s"']{1,200} ) ["']?
            \ ?\|\ ? (?:sudo\ )? chpasswd""",
    ),
    Form(
        "password",
        ("--password-stdin", "--with-token", "sudo -S"),
        rf"""echo\ {ARGUMENT} {QUOTE}? \ ?\| {SAME_COMMAND}
             (?: --password-stdin | --with-token | sudo\ -S )""",
    ),
    Form(
        "password",
        ("IDENTIFIED", "identified"),
        rf"(?i: identified\ (?:with\ \w{{1,40}}\ )? by )\ {_STRING}",
    ),
    Form("password", ("IDENTIFIED BY",), r"IDENTIFIED\ BY\ (?P<value>[\w\#$]+)", Strength.LIKELY),
    *(
        Form("password", (call,), rf"{re.escape(call)} {_ANY_ARGUMENT} {_STRING}")
        for call in _TAKE_USER_AND_PASSWORD
    ),
    Form(
        "password",
        ("getConnection(", "PDO(", "mysql", "MySQLdb", "DBI->", "FTP(", "Sequelize(", "ftp_login("),
        rf"""(?: getConnection | new\ PDO | mysqli | mysqli?[_.]connect | MySQLdb\.connect
               | DBI->connect | FTP | new\ Sequelize | ftp_login ) \(
             (?:{_ANY_ARGUMENT}){{2}} {_STRING}""",
    ),
    Form("password", (" pass:",), rf"-pass(?:in|out|word)?\ pass:{ARGUMENT}"),
    Form("password", ("-SecureString",), rf"ConvertTo-SecureString\ (?:-String\ )? {_STRING}"),
    Form("password", ("btoa(",), rf"""btoa\(["'][\w.@-]{{1,60}}: {ARGUMENT}"""),
    Form("password", (" on >",), rf"user\ \S+\ on\ > {ARGUMENT}"),  # Redis's list of users
    Form("password", ("enable ",), rf"(?m)^enable\ (?:secret|password)\ (?:[0-9]\ )? {ARGUMENT}$"),
    # In notes: "Login: admin / x".
    Form(
        "password",
        ("ogin: ", "redentials: "),
        rf"(?: ogin | redentials ):\ `?[\w.@-]{{1,60}}`?\ /\ `? {ARGUMENT}",
        Strength.LIKELY,
    ),
    Form("key", ("appid=",), r"[?&]appid=(?P<value>[0-9a-f]{32,}+)", Strength.POSSIBLE),
    Form("key", ("Fernet(",), rf"Fernet\( b? {_STRING}"),
    Form(
        "key",
        ("jwt.", "JWT.", "createHmac("),
        rf"""(?: (?:jwt|JWT)\.(?:sign|verify|encode|decode) | createHmac ) \(
             (?: \{{[^{{}}]{{0,200}}\}},\s? | {_ANY_ARGUMENT} ) {_STRING}""",
    ),
    # What Terraform generated, in its state.
    Form(
        "password",
        ('"random_password"',),
        rf'"random_password" (?s: .{{0,1500}}? ) "result":\ ? {_STRING}',
    ),
    Form("password", ("USERPWD",), rf"""USERPWD,\ ?["'][^:"']{{1,100}}: {ARGUMENT}"""),
    # Twilio's token, after its account's id.
    Form("token", ('"AC', "'AC"), rf"""["']AC[0-9a-f]{{32}}["'],\s{{0,40}} {_STRING}"""),
    # In a connection string a password may hold spaces and, between braces, semicolons.
    Form(
        "password",
        (";Password=", ";Pwd=", ";PWD="),
        r""";(?:Password|Pwd|PWD)= \{?
            (?P<value> (?<=\{) [^};]{1,100} ; [^}]{0,100} | (?<==) [^;"'\\\n]{1,100} (?=;) )""",
    ),
    # The addresses of Go's MySQL driver and of Oracle, which are no URLs.
    Form("password", ("@tcp(",), r""": (?P<value> [^\s:"'`]{1,200} ) @tcp\("""),
    Form("password", ("jdbc:oracle:",), r"jdbc:oracle:\w+:\w+/ (?P<value> [^\s@]{1,200} ) @"),
)

# People leave / and @ unescaped in a password, so it runs to the last @ before the path.
_URL = r"""
    :(?:\\?/){2} (?P<user> [^\s/:"'<>?\#\[]{0,128}+ ) :
    (?P<value> (?: (?!://) (?!@[\w-]+\.[\w.-]+/) [^\s"'<>`] ){1,256} )
    @ (?P<host> [\w\[$%{<][\w.-]{0,100} )
"""
_URL_WITH_TOKEN = r"://(?P<value> [\w-]{20,200}+ ) :? @\w"
_URL_PASSWORD = Name("password", "password in a URL", Strength.SURE)


def find(text: str, place: Place) -> Iterator[Span]:
    if "@" in text and "/" in text:
        yield from _in_urls(text, place)
    for form in _FORMS:
        if not any(cue in text for cue in form.cues):
            continue
        name = Name(form.kind, form.kind, form.strength)
        for found in compiled(form.pattern).finditer(text):
            if values.is_secret(found["value"].replace("; ", ";"), name, place):
                yield Span(*found.span("value"), form.kind)


def _in_urls(text: str, place: Place) -> Iterator[Span]:
    for url in compiled(_URL).finditer(text):
        if _has_password(url) and values.is_secret(url["value"], _URL_PASSWORD, place):
            yield Span(*url.span("value"), _URL_PASSWORD.kind)
    for url in compiled(_URL_WITH_TOKEN).finditer(text):
        if looks.is_random(url["value"]) and not stand_ins.is_stand_in(url["value"]):
            yield Span(*url.span("value"), "token")


def _has_password(url: re.Match[str]) -> bool:
    is_image_digest = url["host"] in ("sha256", "sha512")
    scheme = url.string[max(0, url.start() - len("https")) : url.start()]
    may_be_host = "." in url["user"] or url["user"] == "localhost" or "http" in scheme
    is_port_and_path = may_be_host and compiled(r"(?: [0-9]+ | \$\w+ ) [/?\#,]").match(url["value"])
    is_default = url["value"] == url["user"]
    return not (is_image_digest or is_port_and_path or is_default)
