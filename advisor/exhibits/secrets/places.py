"""What a file's path says about how to read it."""

from enum import Enum, auto
from typing import NamedTuple

from advisor.exhibits.secrets.spans import compiled


class Syntax(Enum):
    """What an unquoted word after `password:` is."""

    SOURCE = auto()  # a name
    SETTINGS = auto()  # a value, which runs to the end of the line
    SHELL = auto()  # a value, which runs to the next space
    UNKNOWN = auto()  # any of these: prose, logs, a command's output


_EXTENSIONS = {
    Syntax.SOURCE: """
        py pyi pyx ipynb js jsx mjs cjs ts tsx mts cts vue svelte go rs java kt kts scala groovy
        gradle c h cc cpp cxx hpp hh m mm cs fs vb rb rake php pl pm t lua swift dart ex exs erl
        hs ml clj r jl zig nim sql tf hcl bicep nix proto graphql prisma ps1 tcl css scss map
    """,
    Syntax.SETTINGS: """
        yml yaml ini cfg cnf conf config properties env toml tfvars service xcconfig s3cfg
        boto msmtprc muttrc gitconfig kubeconfig credentials editorconfig
    """,
    Syntax.SHELL: """
        sh bash zsh fish ksh bat cmd bashrc zshrc profile bash_profile dockerfile containerfile
        makefile mk procfile crontab
    """,
}
_SYNTAX = {name: syntax for syntax, names in _EXTENSIONS.items() for name in names.split()}

_ILLUSTRATIVE = r"""
    (?<![a-z])
    (?: (?!latest|attest|contest|protest) [a-z]*tests? | testing | testdata | testsuite | conftest
      | specs? | e2e | fixtures? | mocks? | dummy\w* | fuzz | benchmarks?
      | examples? | samples? | demos? | docs? | documentation | readme | changelog )
    (?![a-z])
  | (?:^|/) t/                                   # Perl's folder of tests
"""
_TRANSLATED = r"(?<![a-z]) (?: locales? | i18n | l10n | lang | translations? | po ) (?![a-z])"


class Place(NamedTuple):
    """Tests and docs are `illustrative`: most passwords and keys in them are made up."""

    syntax: Syntax
    illustrative: bool
    translated: bool
    extension: str

    @classmethod
    def of(cls, path: str) -> "Place":
        # From the right, so that config.yml.j2 and Dockerfile.prod are known too.
        name_parts = path.lower().rpartition("/")[2].split(".")[::-1]
        known = (_SYNTAX[part] for part in name_parts if part in _SYNTAX)
        syntax = next(known, Syntax.UNKNOWN)
        if not path:
            return cls(syntax, illustrative=False, translated=False, extension="")
        words = compiled(r"(?<=[a-z])(?=[A-Z])").sub("_", path).lower()
        # Java puts a company's name in the path, and project generators call it "example".
        words = words.replace("com/example/", "")
        return cls(
            syntax,
            illustrative=bool(compiled(_ILLUSTRATIVE).search(words)),
            translated=bool(compiled(_TRANSLATED).search(words)),
            extension=name_parts[0],
        )
