"""Which nodes of tree-sitter's grammars are definitions, and what they are called.

The grammars agree on most of their terms, so one table serves them all.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto

from tree_sitter import Node


class Sort(Enum):
    FUNCTION = auto()
    TYPE = auto()
    VALUE = auto()


@dataclass(frozen=True)
class Definition:
    """`name` is empty for a closure. `signature` are the lines that come before the body."""

    name: str
    sort: Sort
    lines: range
    signature: range
    name_line: int
    parses: bool

    def __str__(self) -> str:
        return f"{self.name[:80]} {self.lines[0]}-{self.lines[-1]}"


_CLOSURES = {"arrow_function", "function_expression", "generator_function", "func_literal"}
_CLOSURES |= {"anonymous_function", "do_block"}
_FUNCTIONS = """
    function_definition function_declaration generator_function_declaration function_item
    method method_definition method_declaration singleton_method local_function_statement
    constructor_declaration compact_constructor_declaration destructor_declaration
    operator_declaration macro_definition preproc_function_def
"""
_TYPES = """
    class class_definition class_declaration abstract_class_declaration module
    interface_declaration enum_declaration record_declaration struct_declaration trait_declaration
    annotation_type_declaration struct_item enum_item union_item trait_item impl_item
    type_spec type_alias type_alias_declaration type_item type_definition alias_declaration
    class_specifier struct_specifier union_specifier enum_specifier
"""
# A function's declaration without its body counts as a value.
_VALUES = """
    assignment variable_declarator declaration const_spec var_spec const_item static_item
    const_element preproc_def field_declaration field_definition public_field_definition
    property_declaration property_element property_signature delegate_declaration
    enumerator enum_variant enum_constant enum_case enum_assignment enum_member_declaration
    function_signature function_signature_item method_signature abstract_method_signature
    method_elem
"""
_SORTS = {
    **dict.fromkeys([*_FUNCTIONS.split(), *_CLOSURES], Sort.FUNCTION),
    **dict.fromkeys(_TYPES.split(), Sort.TYPE),
    **dict.fromkeys(_VALUES.split(), Sort.VALUE),
}
# These give their name to a closure that they hold.
_BINDINGS = {"variable_declarator", "assignment_expression", "pair", "field_definition"}
_BINDINGS |= {"public_field_definition"}
_NAME_FIELDS = ("name", "declarator", "left", "property", "key")
_DECORATED = "decorated_definition"
_ABOVE_NAME = 2
_LONGEST_SIGNATURE = 10


def definition_of(node: Node, parent: Node, text: bytes) -> Definition | None:
    if parent.type == _DECORATED:
        return None
    whole = parent if node.type in _CLOSURES and parent.type in _BINDINGS else node
    named = whole
    if node.type == _DECORATED:
        named = node = node.child_by_field_name("definition") or node
    sort = _SORTS.get(node.type)
    if sort is None or not node.is_named:
        return None
    body = node.child_by_field_name("body")
    if node.type.endswith("_specifier") and body is None:
        return None  # In C, `struct name` alone is a use.
    name_node = _name_node(named)
    if name_node is None and sort is not Sort.FUNCTION:
        return None
    lines = lines_of(whole)
    name_line = lines_of(name_node)[-1] if name_node else lines[0]
    signature_end = name_line
    if body and body.prev_sibling:
        signature_end = max(name_line, lines_of(body.prev_sibling)[-1])
    signature = range(max(lines[0], name_line - _ABOVE_NAME), signature_end + 1)
    return Definition(
        name=_last_word(text[name_node.start_byte : name_node.end_byte]) if name_node else "",
        sort=sort,
        lines=lines,
        signature=signature[:_LONGEST_SIGNATURE],
        name_line=name_line,
        parses=not node.has_error,
    )


def lines_of(node: Node) -> range:
    first_row, _ = node.start_point
    last_row, last_column = node.end_point
    if last_column == 0 and last_row > first_row:
        last_row -= 1  # It ends with its line break, as a #define does.
    return range(first_row + 1, last_row + 2)


def is_comment(node: Node) -> bool:
    return "comment" in node.type


def is_string(node: Node) -> bool:
    """Code that is interpolated into a string has nodes of its own, and is not meant."""
    return "string" in node.type or node.type in ("heredoc_content", "jsx_text")


def _name_node(node: Node) -> Node | None:
    """C wraps a name in one declarator for each pointer, array and list of parameters."""
    if node.type == "impl_item":
        return node.child_by_field_name("type")
    found = None
    while inner := _inner_name(node):
        found = node = inner
    return found


def _inner_name(node: Node) -> Node | None:
    if node.type in ("reference_declarator", "parenthesized_declarator"):
        return node.named_children[-1] if node.named_children else None
    return next(filter(None, map(node.child_by_field_name, _NAME_FIELDS)), None)


def _last_word(name: bytes) -> str:
    without_generics = name[:1000].decode(errors="replace").partition("<")[0]
    words = re.findall(r"\w+", without_generics)
    return words[-1] if words else ""
