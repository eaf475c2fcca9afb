"""Words that say nothing about one project, since every project in the language has them."""

import re

CONSTRUCTORS = frozenset(["__init__", "__new__", "__construct", "constructor", "initialize"])

_KEYWORDS = """
    False NULL None Self True abstract and as assert async auto await begin bool boolean break byte
    case catch chan char class cls const continue crate def default defer define defined del do
    double dyn elif else elsif end endif ensure enum except export extends extern false final
    finally float fn for foreach from fun func function global go goto if ifdef ifndef impl
    implements import in inline instanceof int interface internal is lambda let local long loop mut
    namespace new nil nonlocal not null nullptr or override package pass private protected pub
    public raise range readonly ref rescue return self short signed sizeof static std str string
    struct super switch synchronized then this throw throws true try typedef typename typeof
    undefined unless unsafe unsigned until using val var virtual void volatile when where while
    with yield
"""
KEYWORDS = frozenset(_KEYWORDS.split())

_BUILT_IN = """
    Array Box Err Error Exception Integer List Map Math Object Ok Option Promise Result Set Some
    String TypeError ValueError Vec append bytes clone collect concat dict each equals err error
    extend filter fmt forEach format free getattr hasattr indexOf into isEmpty isinstance items iter
    join keys len length list make map max memcpy memset min new pop print printf println push
    size_t slice sorted split startswith strip strlen sum toString to_s to_string tuple unwrap
    values
"""
BUILT_IN = frozenset(_BUILT_IN.split())

_COMPOUND = re.compile(r"[a-z0-9][A-Z]|[A-Za-z0-9]_[A-Za-z0-9]")


def is_distinctive(name: str) -> bool:
    """Two files that both say `parse_header` mean the same thing; two that say `size` may not."""
    return not name.startswith("__") and (len(name) > 10 or bool(_COMPOUND.search(name)))
