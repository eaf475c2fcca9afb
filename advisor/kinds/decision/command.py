"""`advisor consult`."""

import os
import re
import unicodedata

import click

from advisor.core.errors import AdvisorError
from advisor.kinds import options
from advisor.kinds.decision.run import Arguments
from advisor.kinds.inputs import Inputs, as_material
from advisor.kinds.options import Invocation
from advisor.system import streams

_DOCUMENT_NAME = re.compile(r"\.(?:md|markdown|txt|rst|adoc)$", re.IGNORECASE)
_PIPE_WAIT_SECONDS = 1


@click.command("consult")
@click.argument("source", metavar="[FILE | QUESTION]", required=False, type=options.PATH)
@click.option("--blind", is_flag=True, help="Get a view before OPTIONS is shown, then another.")
@options.record
@options.no_continuity
@options.attach
@options.diff
def command(
    inputs: Inputs,
    source: str | None,
    blind: bool,
    record: bool,
    no_continuity: bool,
    attach: tuple[str, ...],
    diff: str | None,
) -> Invocation:
    """Get advice on a decision.

    Give a QUESTION in quotes, or a note, a decision record or a packet in FILE or on stdin.

    \b
    Example:
      advisor consult examples/decision.md --tier specialist
    """
    context = ""
    if source is not None and is_question(source):
        written = source
        piped = inputs.piped_if_ready("The context", wait=_PIPE_WAIT_SECONDS)
        if piped is None:
            click.echo("advisor: stdin is open but silent, so none of it is sent", err=True)
        context = as_material(piped or b"", "The context")
    elif source is None and not streams.has_stdin():
        hint = "Give a question in quotes, or a file that holds a note or a packet."
        raise AdvisorError("usage", "There is no text to advise on.", hint)
    elif source is not None and source != "-" and not os.path.lexists(source):
        hint = "If it is a question, write it as a sentence in quotes, with a question mark."
        raise AdvisorError("usage", f"Cannot read {source}: there is no such file.", hint)
    else:
        written = inputs.document(source, "The packet")
    arguments = Arguments(
        packet=written,
        free_form=True,
        context=context,
        blind=blind,
        record=record,
        continuity=not no_continuity,
        attach=list(attach),
        diff=diff,
    )
    return Invocation(arguments)


def is_question(source: str) -> bool:
    """One word that names no file is a mistyped path, and so is what ends like a document."""
    if os.path.lexists(source) or _DOCUMENT_NAME.search(source):
        return False
    if len(source.split()) > 1:
        return True
    # Chinese and Japanese put no spaces between words.
    has_wide_letters = any(unicodedata.east_asian_width(letter) == "W" for letter in source)
    return has_wide_letters and "/" not in source
