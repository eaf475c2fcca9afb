"""YAML's values that are not on their key's line, and the data of a Kubernetes Secret."""

from collections.abc import Iterator
from itertools import islice

from advisor.exhibits.secrets import literals, stand_ins
from advisor.exhibits.secrets.literals import Literal
from advisor.exhibits.secrets.spans import REACH, Span, compiled

_ENTRY = r"""["']? (?P<key> [\w.-]++ ) ["']? :(?: \ ++ | (?=\r?\n) | \Z )"""
_NEXT_ROW = r"[^\n]*+ \n (?:\s*\n)? (?P<indent> \ *+ ) (?P<row> \S[^\n]*+ )"
_VALUE_KEYS = ("value", "default", "Default", "Value")
# Reading all would take a deeply nested text once for each level.
_MOST_ENTRIES = 30


def nested_values(text: str, position: int, depth: int) -> Iterator[Literal]:
    """Under a key at that depth: a block of text, a list's items, or its `value` or `default`."""
    rows = _indented(text, position, depth)
    if text.startswith(("|", ">"), position):
        if block := list(rows):
            yield Literal.at(text, block[0].start, block[-1].end)
        return
    is_mapping = False
    for row in islice(rows, _MOST_ENTRIES):
        if entry := compiled(_ENTRY).match(text, row.start):
            is_mapping = True
            if entry["key"] in _VALUE_KEYS:
                yield _scalar(text, entry.end())
        elif not is_mapping:
            item = _scalar(text, row.end - len(row.value.lstrip(" -")))
            if item.stands_out() and compiled(r"[^(\[]+").fullmatch(item.value):
                yield item


def entry_values(text: str, position: int, depth: int) -> Iterator[Literal]:
    for row in islice(_indented(text, position, depth), _MOST_ENTRIES):
        entry = compiled(_ENTRY).match(text, row.start)
        if entry and entry["key"] != "public":
            yield _scalar(text, entry.end())


def kubernetes_secrets(text: str) -> Iterator[Span]:
    """Every value of a Secret is one, whatever its key is called."""
    if "Secret" not in text or "kind" not in text:
        return
    for literal in [*_yaml_data(text), *_json_data(text)]:
        if not literal.value.startswith("#") and not stand_ins.is_stand_in(literal.value[:REACH]):
            yield Span(literal.start, literal.end, "secret")


def _yaml_data(text: str) -> Iterator[Literal]:
    start = 0
    for separator in compiled(r"\n--- | \Z").finditer(text):
        if compiled(r"(?m) ^[\ -]*+kind:\ [\"']?Secret\b").search(text, start, separator.start()):
            yield from _data_values(text, start, separator.start())
        start = separator.end()


def _data_values(text: str, position: int, end: int) -> Iterator[Literal]:
    heading = compiled(r"(?m) ^(?P<indent>[\ -]*+) (?:data|stringData): \ *\r?$")
    while data := heading.search(text, position, end):
        position = data.end()
        for row in _indented(text, data.end(), depth=len(data["indent"])):
            position = row.end
            entry = compiled(_ENTRY).match(text, row.start)
            yield _scalar(text, entry.end()) if entry else row


def _json_data(text: str) -> Iterator[Literal]:
    """`kubectl` prints these, and keeps them in an annotation as a string."""
    if not compiled(r'kind\\?": \ ? \\?"Secret\\?"').search(text):
        return
    for data in compiled(r'"(?:data|stringData)\\?": \ ? \{ [^{}]*+').finditer(text):
        for entry in compiled(r':\ ? \\?" (?P<value> [^"\\]++ )').finditer(text, *data.span()):
            yield Literal.at(text, *entry.span("value"))


def _scalar(text: str, position: int) -> Literal:
    return literals.quoted(text, position) or literals.rest_of_line(text, position)


def _indented(text: str, position: int, depth: int) -> Iterator[Literal]:
    """The lines after this one, for as long as they are indented deeper. Blank ones are skipped."""
    while depth < REACH and (found := compiled(_NEXT_ROW).match(text, position)):
        if len(found["indent"]) <= depth:
            return
        yield Literal.at(text, *found.span("row"))
        position = found.end()
