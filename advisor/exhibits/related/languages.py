"""What a file's name says: which grammar reads it, and how much its content matters."""

import importlib
import os
import re
from dataclasses import dataclass
from functools import cache

import tree_sitter

from advisor.exhibits import file_types
from advisor.exhibits.file_types import Rank


@dataclass(frozen=True)
class Grammar:
    """Languages of one `family` call each other's code, so they are searched together."""

    family: str
    module: str
    entry: str = "language"


_C = Grammar("c", "tree_sitter_c")
_CPP = Grammar("c", "tree_sitter_cpp")
_JAVASCRIPT = Grammar("javascript", "tree_sitter_javascript")
_TYPESCRIPT = Grammar("javascript", "tree_sitter_typescript", "language_typescript")
_GRAMMARS = {
    ".c": _C,
    # A header may be in either language, and the larger grammar reads both.
    **dict.fromkeys([".h", ".hh", ".hpp", ".hxx", ".cc", ".cpp", ".cxx"], _CPP),
    ".cs": Grammar("c#", "tree_sitter_c_sharp"),
    ".go": Grammar("go", "tree_sitter_go"),
    ".java": Grammar("java", "tree_sitter_java"),
    **dict.fromkeys([".js", ".jsx", ".mjs", ".cjs"], _JAVASCRIPT),
    **dict.fromkeys([".ts", ".mts", ".cts"], _TYPESCRIPT),
    ".tsx": Grammar("javascript", "tree_sitter_typescript", "language_tsx"),
    ".php": Grammar("php", "tree_sitter_php", "language_php"),
    **dict.fromkeys([".py", ".pyi"], Grammar("python", "tree_sitter_python")),
    **dict.fromkeys([".rb", ".rake"], Grammar("ruby", "tree_sitter_ruby")),
    ".rs": Grammar("rust", "tree_sitter_rust"),
}
_FAMILIES = {
    **{suffix: grammar.family for suffix, grammar in _GRAMMARS.items()},
    **dict.fromkeys([".vue", ".svelte"], "javascript"),
    **dict.fromkeys([".kt", ".scala", ".groovy"], "java"),
    ".erb": "ruby",
    ".pyx": "python",
}
# Their keys, columns and fields are read by code in any language.
_SETTINGS = {".cfg", ".graphql", ".ini", ".json", ".properties", ".proto", ".sql", ".toml"}
_SETTINGS |= {".yaml", ".yml"}
_EXAMPLE = re.compile(r"(?:^|/)(?:examples?|bench(?:marks?|es))/")


def parser_for(path: str) -> tree_sitter.Parser | None:
    grammar = _GRAMMARS.get(suffix_of(path))
    return tree_sitter.Parser(_load(grammar)) if grammar else None


@cache
def suffixes_sharing_names(path: str) -> frozenset[str]:
    """The kinds of file in which a name from this one may mean the same thing."""
    suffix = suffix_of(path)
    if suffix in _SETTINGS:
        return frozenset(_FAMILIES)
    if family := _FAMILIES.get(suffix):
        return frozenset(other for other in _FAMILIES if _FAMILIES[other] == family)
    return frozenset([suffix] if suffix[1:].isalnum() else [])


def assignment_declares(path: str) -> bool:
    """In the other languages, a bare name that is only assigned is a field or a global."""
    return _FAMILIES.get(suffix_of(path)) in ("python", "ruby", "php")


def is_document(path: str) -> bool:
    return file_types.rank(path) is Rank.PROSE or file_types.holds_records(path)


def is_peripheral(path: str) -> bool:
    """Tests, examples and copies of libraries say less of a change than the product's own code."""
    return file_types.rank(path) >= Rank.TEST or bool(_EXAMPLE.search(path))


def suffix_of(path: str) -> str:
    return os.path.splitext(path)[1]


@cache
def _load(grammar: Grammar) -> tree_sitter.Language:
    module = importlib.import_module(grammar.module)
    return tree_sitter.Language(getattr(module, grammar.entry)())
