"""JavaScript forgives a few slips in a pattern that the validator does not. Spell those out."""

import re

_PIECE = re.compile(
    r"""
      (?P<set> \[ (?: \\. | [^\]\\] )*+ \] )
    | (?P<escape> \\[pPu]\{ [^{}]*+ \} | \\k<\w++> | \\. )
    | (?P<count> \{ [0-9]*+ ,? [0-9]*+ (?<!\{) \} )
    | (?P<brace> [{}] )
    """,
    re.VERBOSE | re.DOTALL,
)
# A hyphen beside a class such as \w makes no range.
_IN_SET = re.compile(r"(?P<beside_class> -?\\[dDsSwW]-? ) | \\.", re.VERBOSE | re.DOTALL)
# The validator takes \< and \> for the edges of a word. \Z is Python's end of the text.
_ESCAPES = {r"\<": "<", r"\>": ">", r"\Z": "$"}


def spelled_out(pattern: str) -> str:
    return _PIECE.sub(_piece, pattern)


def _piece(piece: re.Match[str]) -> str:
    if piece["set"]:
        return _IN_SET.sub(_hyphen, piece["set"])
    if piece["brace"]:
        return "\\" + piece["brace"]
    return _ESCAPES.get(piece[0], piece[0])


def _hyphen(found: re.Match[str]) -> str:
    return found[0].replace("-", r"\-") if found["beside_class"] else found[0]
