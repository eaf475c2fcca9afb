"""The files that are withheld by their name alone, because holding secrets is what they are for.

A file that holds a secret among other things (`terraform.tfvars`, `.my.cnf`, a kubeconfig) is
not here: it is sent, with its secrets masked.
"""

import fnmatch
import re
from functools import cache

# Patterns as a shell has them, in lower case. Each matches a path's last parts.
_FILES = (
    # Environment files, as dotenv, direnv, Flask and Wrangler read them.
    ".env",
    ".env[!a-z0-9]*",
    "*.env",
    "*.env.local",
    "*.env.dev",
    "*.env.development",
    "*.env.staging",
    "*.env.prod",
    "*.env.production",
    ".envrc",
    ".envrc[!a-z0-9]*",
    ".flaskenv",
    ".dev.vars",
    ".dev.vars.*",
    ".renviron",
    # Private keys, and stores of them.
    "id_rsa",
    "id_dsa",
    "id_ecdsa",
    "id_ecdsa_sk",
    "id_ed25519",
    "id_ed25519_sk",
    "ssh_host_*_key",
    "*.pem",
    "*.key",
    "*.p8",
    "*.p12",
    "*.pfx",
    "*.ppk",
    "*.jks",
    "*.keystore",
    "*.keytab",
    "*.kdbx",
    "secring.gpg",
    # Logins that a tool saves.
    ".*sh_history",
    ".netrc",
    "_netrc",
    ".authinfo",
    ".npmrc",
    ".pypirc",
    ".pgpass",
    "pgpass.conf",
    ".git-credentials",
    ".htpasswd",
    ".smbcredentials",
    ".vault-token",
    ".vault[-_]pass",
    ".vault[-_]password",
    "*vault[-_]pass*.txt",
    "credentials.json",
    ".credentials.json",
    "credentials.tfrc.json",
    "application_default_credentials.json",
    "client_secret*.json",
    ".codex/auth.json",
    ".cargo/credentials",
    ".cargo/credentials.toml",
    ".gem/credentials",
)
# These are private too, but for where they are code: a Helm chart's `templates/secrets.yaml`, an
# email's `reset_password.txt`, a workflow that scans for secrets.
_FOLDERS_OF_CODE = {"templates", "views", "workflows", "tasks", "locales"}
_STAGES = ("local", "dev", "staging", "prod")
_SYNTAXES = ("toml", "json", "yaml", "yml")
_UNLESS_CODE = (
    # An application's own secrets, whose keys may have any name (Streamlit, Dynaconf, .NET, act).
    "secrets.toml",
    "secrets.json",
    "secrets.yaml",
    "secrets.yml",
    *(f"secrets[._-]{stage}*.{syntax}" for stage in _STAGES for syntax in _SYNTAXES),
    "secrets.ini",
    "secrets.properties",
    "secrets.txt",
    ".secrets",
    ".secrets.toml",
    ".secrets.json",
    ".secrets.yaml",
    ".secrets.yml",
    ".secret",
    "*.secret",
    # One value with no key before it, which leaves the screen nothing to go by.
    "password.txt",
    "*[-_.]password.txt",
    "secret.txt",
    "*[-_.]secret.txt",
    "*api[-_]key.txt",
    "apikey.txt",
    ".password",
    ".token",
    "token.txt",
    "*[-_.]token.txt",
    ".*[-_]token",
    ".*[-_]password",
    # As Docker Compose keeps them.
    "secrets/*.txt",
    "secrets/*password",
    "secrets/*token",
    "secrets/*secret",
    "secrets/*key",
)
# Everything below these is private.
_FOLDERS = (".ssh", ".gnupg", ".aws", ".secrets", ".password-store", ".env", ".env.d", ".envs")

# A template is committed so that people can read it.
_TEMPLATE = r"[._-](?:example|sample|template|tmpl|tpl|dist)(?:\.env)?$|^(?:example|sample)\.env$"
# What people and editors add to the name of a copy.
_COPY = r"(?:~|\.(?:bak|backup|old|orig|save|swp|tmp|copy|[0-9-]{1,10})| copy(?: [0-9]+)?){1,3}$"


def is_private(relative_path: str) -> bool:
    *folders, name = relative_path.lower().split("/")
    if any(folder in _FOLDERS for folder in folders):
        return True
    # Emacs saves a copy as #name#, and Vim as .name.swp.
    original = re.sub(_COPY, "", name.strip("#"))
    if re.search(_TEMPLATE, original):
        return False
    spellings = [original, "/".join([*folders[-1:], original])]
    if name.endswith(".swp"):
        spellings.append(original.removeprefix("."))
    names = _FILES + _UNLESS_CODE if _FOLDERS_OF_CODE.isdisjoint(folders[-3:]) else _FILES
    return any(_pattern(names).match(spelling) for spelling in spellings)


@cache
def _pattern(names: tuple[str, ...]) -> re.Pattern[str]:
    alone = "|".join(fnmatch.translate(name) for name in names if "/" not in name)
    in_folder = "|".join(fnmatch.translate(name) for name in names if "/" in name)
    return re.compile(f"(?!.*/)(?:{alone})|{in_folder}")
