"""Columns whose heading names a secret: in CSV, Markdown, a database's output or an INSERT."""

import re
from collections.abc import Iterator

from advisor.exhibits.secrets import looks, names, values
from advisor.exhibits.secrets.names import Name
from advisor.exhibits.secrets.places import Place, Syntax
from advisor.exhibits.secrets.spans import Span, compiled, lower_case

_DELIMITERS = ",;\t|"
_DATA_FILES = ("csv", "tsv")
_HEADING = r"""\ufeff? [\ "'`*]* (?P<name> [A-Za-z_][\w\ ./()-]{0,60}+ )? [\ "'`*\r]*"""
_INSERT = r"""(?i)
    insert\s+into\s+ [\w."`\[\]]{1,100} \s* \( (?P<columns> [^()]{1,2000} ) \) \s* values
"""
_SQL_ROW = r"""[\s,]*+ \( (?P<cells> (?: '[^']*+' | [^'()] | \([^()]*+\) )*+ ) \)"""


def find(text: str, place: Place) -> Iterator[Span]:
    lowered = lower_case(text)
    if "insert" in lowered:
        yield from _inserted(text, place)
    if place.syntax is not Syntax.UNKNOWN:
        return
    position = 0
    while stem := compiled(names.STEMS).search(lowered, position):
        start = text.rfind("\n", 0, stem.start()) + 1
        position = _line_end(text, stem.end())
        delimiter = max(_DELIMITERS, key=text[start:position].count)
        headings = _cells(text, start, position, delimiter)
        columns = _secret_columns(headings)
        while columns and position < len(text):
            end = _line_end(text, position + 1)
            row = _cells(text, position + 1, end, delimiter)
            if len(row) != len(headings) and place.extension not in _DATA_FILES:
                break
            yield from _secrets_in(row, columns, place)
            position = end


def find_without_headings(text: str, place: Place) -> Iterator[Span]:
    """A hunk of a data file may show rows alone."""
    if place.extension in _DATA_FILES:
        for cell in compiled(r"""[^\s,;"]{16,}""").finditer(text):
            if looks.is_random(cell[0]) and not cell[0].islower() and not cell[0].isupper():
                yield Span(*cell.span(), "secret")


def _inserted(text: str, place: Place) -> Iterator[Span]:
    position = 0
    while insert := compiled(_INSERT).search(text, position):
        columns = _secret_columns(_cells(text, *insert.span("columns"), ","))
        position = insert.end()
        while columns and (row := compiled(_SQL_ROW).match(text, position)):
            cells = _cells(text, *row.span("cells"), ",")
            strings = {n: name for n, name in columns.items() if _is_string(cells[n : n + 1])}
            yield from _secrets_in(cells, strings, place)
            position = row.end()


def _is_string(cells: list[re.Match[str]]) -> bool:
    return any(cell["cell"].lstrip().startswith(("'", '"')) for cell in cells)


def _line_end(text: str, position: int) -> int:
    end = text.find("\n", position)
    return len(text) if end < 0 else end


def _cells(text: str, start: int, end: int, delimiter: str) -> list[re.Match[str]]:
    pattern = compiled(
        rf"""(?P<cell> \ *+ (?: (?:"[^"]*+")++ | (?:'[^']*+')++ )? [^{delimiter}]*+ )
             (?P<more> [{delimiter}] )?"""
    )
    cells = []
    for cell in pattern.finditer(text, start, end):
        cells.append(cell)
        if not cell["more"]:
            break
    return cells


def _secret_columns(cells: list[re.Match[str]]) -> dict[int, Name]:
    """Nothing, unless there are several cells and each reads as a heading."""
    is_filled = [bool(cell["cell"].strip()) for cell in cells]
    if is_filled.count(True) < 2 or not all(is_filled[1:-1]):
        return {}
    columns = {}
    for index, cell in enumerate(cells):
        heading = compiled(_HEADING).fullmatch(cell["cell"].strip()[:100])
        if not heading or len((heading["name"] or "").split()) > 4:
            return {}
        if name := names.judge((heading["name"] or "").lower()):
            columns[index] = name
    return columns


def _secrets_in(row: list[re.Match[str]], columns: dict[int, Name], place: Place) -> Iterator[Span]:
    for index, cell in enumerate(row):
        value = cell["cell"].strip().strip("\"'`")
        if index in columns and " " not in value and values.is_secret(value, columns[index], place):
            start = cell.start() + cell["cell"].index(value)
            yield Span(start, start + len(value), columns[index].kind)
