"""Markdown, in which no text becomes a link, an image, a tag, a heading or a mention."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import assert_never

from advisor.core.text import one_line, printable
from advisor.doors.cli.drawing import text
from advisor.doors.cli.pages import Page
from advisor.kinds import fences
from advisor.kinds.blocks import Block, Bullets, Code, Data, Heading, Note, Paragraph, SideBySide

_INLINE = re.compile(
    r"""
      ` (?P<code> [^`\n]{1,400}+ ) `
    | (?P<live>                                 # what a forge would link, or notify someone of
        \b (?: https?:// | ftp:// | www\. ) [^\s`]{0,2000} [^\s`.,;:!?)]
        | (?<![\w.+-]) [\w.+-]{0,64}+ @ [\w/-]++ (?: \.[\w-]++ )*+
        | \# [0-9]++
      )
    | (?P<special> [\\`*\[\]<>&|~$#] | (?<![^\W_]) _ | _ (?![^\W_]) )
    """,
    re.VERBOSE | re.IGNORECASE,
)
# At the start of a line these would begin a list, a rule, an underline or a GitLab command.
_LINE_START = re.compile(r"^(?P<digits>[0-9]*)(?P<mark>(?<=[0-9])[.)]|^[-+=/:])")


def draw(page: Page) -> str:
    pieces = [f"# {_inline(one_line(page.title))}"]
    for chapter in page.chapters:
        pieces += [f"## {chapter.title}", *_blocks(chapter.blocks)]
    return "\n\n".join(piece for piece in pieces if piece) + "\n"


def _blocks(blocks: Iterable[Block]) -> Iterator[str]:
    for block in blocks:
        match block:
            case Heading():
                yield f"### {_inline(one_line(block.text))}"
            case Paragraph():
                yield from _paragraph(printable(block.text))
            case Note():
                yield _line(one_line(block.text))
            case Bullets():
                yield "\n".join(_bullet(printable(item)) for item in block.items)
            case Code() | Data():
                yield _fenced("\n".join(text.lines(block)))
            case SideBySide():
                yield from _blocks(chain.from_iterable(block.columns))
            case _:
                assert_never(block)


def _bullet(item: str) -> str:
    return "- " + "\n\n".join(_paragraph(item)).replace("\n", "\n  ")


def _paragraph(words: str) -> Iterator[str]:
    """Code that the writer fenced keeps its lines, in a fence of our own."""
    start = 0
    for line in fences.lines(words):
        if line.code is not None:
            yield _prose(words[start : line.offset])
            yield _fenced(line.code)
            start = line.fence_end
    yield _prose(words[start:])


def _prose(words: str) -> str:
    paragraphs = re.split(r"\n\s*\n", words.strip())
    return "\n\n".join("  \n".join(map(_line, one.split("\n"))) for one in paragraphs)


def _line(line: str) -> str:
    words = line.strip()
    indentation = "&nbsp;" * (len(line) - len(line.lstrip()))
    return indentation + _LINE_START.sub(r"\g<digits>\\\g<mark>", _inline(words))


def _inline(words: str) -> str:
    span_ended = None

    def harmless(match: re.Match[str]) -> str:
        nonlocal span_ended
        if match["special"]:
            return f"\\{match['special']}"
        # Backticks that touched would read as one longer delimiter.
        touches = match.start() == span_ended or words.endswith("`", 0, match.start())
        span_ended = match.end()
        span = f"`{match['code'] or match['live']}`"
        return f" {span}" if touches else span

    return _INLINE.sub(harmless, words)


def _fenced(code: str) -> str:
    longest_run = max((len(run) for run in re.findall("`+", code)), default=0)
    fence = "`" * max(3, longest_run + 1)
    return f"{fence}\n{code}\n{fence}"
