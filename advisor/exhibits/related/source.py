"""A screened file, and what its parser can say about a line of it."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from tree_sitter import Node

from advisor.exhibits import secrets
from advisor.exhibits.exhibit import Exhibit
from advisor.exhibits.related import mentions, parsing, syntax
from advisor.exhibits.related.syntax import Definition, Sort

_DEEPEST = 200
# `name as alias`: in an import, or alone on one of its lines.
_ALIAS = re.compile(r"\b(?P<name>\w+) as (?P<alias>\w+)")
_LINES_OF_IMPORTS = 400


class Source:
    """The whole text is screened first, so that no excerpt can begin inside a secret."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.text, self.secrets = secrets.mask(text, path)
        self._lines = self.text.removesuffix("\n").split("\n")
        self.numbers = range(1, len(self._lines) + 1)
        self._enclosing: dict[int, list[Definition]] = {}

    def line(self, number: int) -> str:
        return self._lines[number - 1].removesuffix("\r") if number in self.numbers else ""

    def within(self, lines: range) -> range:
        return range(max(lines.start, 1), min(lines.stop, self.numbers.stop))

    def agrees_with(self, shown: Exhibit) -> bool:
        """A hunk and a whole file may be masked differently, so masked lines are not compared."""
        pairs = [(x.text, self.line(x.number)) for x in shown.lines() if x.mark != "-"]
        return bool(pairs) and all(
            theirs.removeprefix("\ufeff") == ours or "[masked " in theirs + ours
            for theirs, ours in pairs
        )

    def lines_with(self, pattern: re.Pattern[str]) -> Iterator[int]:
        number, counted, reported = 1, 0, 0
        for match in pattern.finditer(self.text):
            number += self.text.count("\n", counted, match.start())
            counted = match.start()
            if number != reported:
                reported = number
                yield number

    @cached_property
    def imported_names(self) -> dict[str, str]:
        """By each alias that an import gives, the name under which it is defined."""
        head = [text[: mentions.LONGEST_LINE] for text in self._lines[:_LINES_OF_IMPORTS]]
        imports = [x for x in head if mentions.is_import(x) or _ALIAS.fullmatch(x.strip(" \t,\r"))]
        return {alias: name for name, alias in _ALIAS.findall("\n".join(imports))}

    @property
    def is_parsed(self) -> bool:
        return self._root is not None

    @property
    def parses(self) -> bool:
        return self._root is not None and not self._root.has_error

    def definitions_at(self, number: int, column: int | None = None) -> list[Definition]:
        """Those that hold this place, outermost first. A function's own variables are none."""
        found: list[Definition] = []
        for parent, node in pairwise(self._descent(number, column)):
            definition = syntax.definition_of(node, parent, self._bytes)
            is_local = bool(found) and found[-1].sort is Sort.FUNCTION
            if definition and not (is_local and definition.sort is Sort.VALUE):
                found.append(definition)
        return found

    def enclosing(self, number: int) -> list[Definition]:
        """The definitions that hold a line, outermost first, or that begin on it."""
        if number not in self._enclosing:
            # `export const f = () => {` starts outside the function, and `}` ends inside it.
            at_start = self.definitions_at(number)
            at_end = self.definitions_at(number, len(self.line(number).rstrip(" \t;,")) - 1)
            self._enclosing[number] = max(at_start, at_end, key=len)
        return self._enclosing[number]

    def definition_named(self, name: str, number: int) -> Definition | None:
        """The definition that gives this name on this line."""
        for start, _ in mentions.spans_of(name, self.line(number)[: mentions.LONGEST_LINE]):
            for definition in self.definitions_at(number, start):
                if definition.name == name and definition.name_line == number:
                    return definition
        # The name of a closure stands outside it.
        for definition in self.enclosing(number):
            if definition.name == name and definition.name_line == number:
                return definition
        return None

    def is_prose(self, number: int, column: int | None = None) -> bool:
        """Whether a comment or a string stands here."""
        nodes = self._descent(number, column)
        return bool(nodes) and (syntax.is_string(nodes[-1]) or any(map(syntax.is_comment, nodes)))

    def _descent(self, number: int, column: int | None) -> list[Node]:
        """The nodes from the root down to a character, by default the line's first."""
        if self._root is None or number not in self.numbers:
            return []
        text = self.line(number)
        if column is None:
            column = len(text) - len(text.lstrip())
        offset = len(text[: max(column, 0)].encode(errors="replace"))
        leaf = self._root.descendant_for_point_range((number - 1, offset), (number - 1, offset + 1))
        nodes = [self._root]
        while leaf and nodes[-1] != leaf and len(nodes) < _DEEPEST:
            nodes.append(nodes[-1].child_with_descendant(leaf) or leaf)
        return nodes

    @cached_property
    def _bytes(self) -> bytes:
        return self.text.encode(errors="replace")

    @cached_property
    def _root(self) -> Node | None:
        return parsing.parse(self.path, self._bytes)
