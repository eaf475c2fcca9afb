"""Text stays text, in each way that a result is drawn."""

import io

from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

from advisor.doors.cli.drawing import markdown, terminal, text
from advisor.doors.cli.pages import Chapter, Page
from advisor.kinds.blocks import Bullets, Code, Heading, Note, Paragraph, SideBySide

PIECES = [
    *(
        "`",
        "``",
        "```",
        "\n```\n",
        "\n~~~\n",
        "\n",
        "\n\n",
        "    ",
        "\t",
        "\\",
        "a",
        " ",
        "_",
        "**",
    ),
    *("# ", "- ", "1. ", "> ", "---", "===", "|a|b|\n|-|-|", "<img src=x>", "<!--", "&lt;", "~~"),
    *("[a](b)", "![a](b)", "[a]: b", "<http://x.y>", "https://x.y/z", "@team", "#12", "\r"),
]
HOSTILE = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)
# What the page's own structure is made of.
HARMLESS = {"paragraph", "inline", "text", "code_inline", "hardbreak", "fence"}


def tokens(*blocks):
    page = markdown.draw(Page("Title", [Chapter("Chapter", [*blocks, Heading("END")])]))
    parsed = MarkdownIt().enable(["table", "strikethrough"]).parse(page)
    assert parsed[-2].content == "END"
    return [inner for token in parsed[6:-3] for inner in (token, *(token.children or ()))]


def kinds(found):
    return {token.type.removesuffix("_open").removesuffix("_close") for token in found}


@given(HOSTILE)
def test_no_text_becomes_markup(words):
    assert kinds(tokens(Paragraph(words), Note(words), Code.quoting("a.py", words, 1))) <= HARMLESS
    listed = tokens(Bullets([words, "last"]))
    assert kinds(listed) <= HARMLESS | {"bullet_list", "list_item"}
    assert sum(token.type == "list_item_open" for token in listed) == 2
    assert kinds(tokens(Heading(words))) <= HARMLESS | {"heading"}


def test_code_keeps_its_lines_and_what_a_forge_would_link_is_code():
    words = "Ask @team about `a_b` and snake_case, see https://x.y/z.\n```py\nif a:\n\n    b()\n```"
    found = tokens(Paragraph(words))
    assert [t.content for t in found if t.type == "code_inline"] == [
        "@team",
        "a_b",
        "https://x.y/z",
    ]
    assert [t.content for t in found if t.type == "fence"] == ["if a:\n\n    b()\n"]
    assert "snake_case" in found[1].content


def test_piped_text_is_neither_wrapped_nor_padded():
    long = "word " * 60 + "end"
    column = [Heading("WHY"), Paragraph(long), Code.quoting("a.py", "if a:\n    b()", 9)]
    drawn = f"WHY\n  {long}\n     9 if a:\n    10     b()\n"
    assert text.draw([SideBySide([column, column])]) == f"{drawn}\n{drawn}"


def test_a_terminal_gets_wrapped_text_and_no_escape_but_ours():
    hostile = "[bold red]x[/] \x1b]0;title\x07 " + "word " * 30
    blocks = [
        Heading(hostile),
        Paragraph(hostile),
        Bullets([hostile]),
        Code.quoting("a", hostile, 1),
    ]
    console = Console(file=io.StringIO(), width=80, markup=False)
    drawn = terminal.draw([SideBySide([blocks, blocks])], console)
    assert drawn.count("[bold red]x[/]") == 8
    assert not {"\x1b", "\x07"} & set(drawn)
    assert max(len(line) for line in drawn.splitlines()) <= 80
