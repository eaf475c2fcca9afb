"""Passwords that a command takes by a bare option or by position, in a script or as a list."""

from collections.abc import Iterator

from advisor.exhibits.secrets import values
from advisor.exhibits.secrets.names import Name, Strength
from advisor.exhibits.secrets.places import Place
from advisor.exhibits.secrets.spans import Span, compiled

QUOTE = r"""\\{0,3}["']"""
ARGUMENT = rf"""
    {QUOTE}? (?P<value> (?<=["']) [^"'\\\n]{{1,200}} | [^\s"'`\\-][^\s"'`\\]{{0,200}} )
"""
SAME_COMMAND = r"(?: [^\n|;&] | (?<=\\)\n ){0,200}?"
# Between two arguments, as in `mysql -u root` and in `["mysql", "-u", "root"]`.
_GAP = r"""(?: \ | ["'],\s{0,40} (?=["']) ["']?+ )"""
_WORD = r"""(?: "[^"\n]{1,60}" | '[^'\n]{1,60}' | [^\s"'-][^\s"']{0,100}+ )"""
_USER = r"""["']? [^\s:"']{0,100}"""

# The programs, and what stands right before the password among their arguments.
_BEFORE_PASSWORD = {
    "curl": rf"(?: -[uU]{_GAP}? | --(?:proxy-)?user (?:=|{_GAP}) ) {_USER} :",
    "http https xh": rf"(?:-a|--auth) {_GAP} {_USER} :",
    "lftp": rf"-u {_GAP} [\w.@-]+ ,",
    "smbclient": rf"-U {_GAP}? [^\s%]{{1,100}} %",
    "mysql mysqldump mysqladmin mariadb 7z 7za rar unrar": r"""-h?p (?!["'],)""",
    "sshpass mongo mongosh mongodump mongorestore": rf"-p {_GAP}?",
    "docker podman az oc registry": rf"login (?=[\ \"']) {SAME_COMMAND} {_GAP} -p {_GAP}?",
    "sqlcmd bcp": rf"-P {_GAP}?",
    "zip unzip ipmitool mosquitto_pub mosquitto_sub": rf"-P {_GAP}",
    "redis-cli valkey-cli": rf"-a {_GAP}",
    "ldapadd ldapdelete ldapmodify ldappasswd ldapsearch ldapwhoami": rf"-w {_GAP}",
    "ssh-keygen": rf"-[NP] {_GAP}",
    "openssl nuget": rf"-k {_GAP}",
    "signtool signtool.exe": rf"/p {_GAP}",
    "security": rf"(?: \w+-keychain | import ) {SAME_COMMAND} {_GAP} -[pP] {_GAP}",
    "sqlplus expdp impdp": r"\w+ / (?=[^\s@]{1,200}@)",
    "htpasswd": rf"-\w*b\w* (?: {_GAP}{_WORD} ){{2}} {_GAP}",
    "rabbitmqctl": rf"(?: add_user | change_password ) {_GAP}{_WORD}{_GAP}",
    "nmcli": rf"(?: password | wifi-sec\.psk ) {_GAP}",
    "mc": rf"alias {_GAP} set (?: {_GAP}{_WORD} ){{3}} {_GAP}",
    "dotnet": rf"user-secrets {_GAP} set {_GAP}{_WORD}{_GAP}",
    "net": r"(?: user | use\ \w: | use ) \ \S{1,100}\ (?=[^\s\\]{1,100}\ /(?:add|user:))",
    "xfreerdp": "/p:",
    "wpa_passphrase": rf"{_WORD}{_GAP}",
}
_PASSWORD = Name("password", "password", Strength.SURE)


def find(text: str, place: Place) -> Iterator[Span]:
    for programs, before in _BEFORE_PASSWORD.items():
        for program in programs.split():
            # Each pattern is compiled only for a text that may need it.
            if program not in text or not any(program + after in text for after in " \"'"):
                continue
            named = rf"""{program} (?<![\w-]{program}) (?=[\ "'])"""
            pattern = f"{named} {SAME_COMMAND} {_GAP} {before} {ARGUMENT}"
            for found in compiled(pattern).finditer(text):
                if values.is_secret(found["value"], _PASSWORD, place):
                    yield Span(*found.span("value"), _PASSWORD.kind)
