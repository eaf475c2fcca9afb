import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.core.errors import AdvisorError
from advisor.kinds.debate import claims as debate
from advisor.kinds.decision.packet import SECTIONS, options_span, sections

STYLES = [
    *("{0}\n", "{1}:\n", "## {0}\n", "### {1} ###\n", "**{1}**\n", "**{1}:** ", "**{0}**: "),
    *("{0}: ", "- {0}\n", "  * **{1}**\n", "3. {1}\n", "\t{2}  \n", "{1}\n=====\n", "> {0}\n"),
    *("{0} - ", "[{0}]\n", "\u00a0{0}\u00a0\n", "## 1) {1} (short)\n"),
]


def packet(styles=STYLES[:1] * 5, names=SECTIONS, **bodies):
    return "".join(
        style.format(name, name.title(), name.lower()) + bodies.get(name, f"text {number}") + "\n"
        for number, (style, name) in enumerate(zip(styles, names, strict=False))
    )


def bodies(text):
    return [text[one.body : one.end].strip("=\r\n ") for one in sections(text).values()]


@given(
    st.lists(st.sampled_from(STYLES), min_size=5, max_size=5),
    st.sampled_from(["", "# A title\n\n", "Decision time for the queue\n"]),
    st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_every_way_of_typing_headings_is_the_same_packet(styles, title, newline):
    text = (title + packet(styles)).replace("\n", newline)
    assert bodies(text) == [f"text {number}" for number in range(5)]


@given(st.lists(st.sampled_from([*SECTIONS, "```", "~~~", "x", "", "#"]) | st.text(max_size=9)))
def test_any_text_gives_five_ordered_sections_or_a_named_error(lines):
    try:
        found = sections("\n".join(lines))
    except AdvisorError as error:
        assert error.code == "packet_invalid"  # noqa: PT017
    else:
        offsets = [offset for section in found.values() for offset in vars(section).values()]
        assert (tuple(found), offsets) == (SECTIONS, sorted(offsets))


@pytest.mark.parametrize(
    ("section", "inside"),
    [
        ("CONTEXT", "```\nOPTIONS\n```"),
        ("CONTEXT", "````md\n```\nOPTIONS\n```\n````"),
        ("CONTEXT", "x = a[0]\n    ~~~~^^^\n```\nnever closed"),
        ("CONTEXT", "```\nOPTIONS\n`````"),
        ("CONTEXT", "Request: GET /orders"),
        ("OPTIONS", "- Boundaries: none\n- the rest"),
        ("REQUEST", "OPTIONS\nagain"),
    ],
)
def test_a_heading_in_the_wrong_company_is_text(section, inside):
    assert bodies(packet(**{section: inside}))[SECTIONS.index(section)] == inside


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "packet is empty"),
        (packet(names=SECTIONS[:2] + SECTIONS[3:]), "OPTIONS section is missing"),
        (packet(BOUNDARIES="  \n---"), "BOUNDARIES section is empty"),
        (packet(names=("CONTEXT", "DECISION", *SECTIONS[2:])), "CONTEXT section is misplaced"),
        (packet(CONTEXT="```", OPTIONS="```"), "OPTIONS .* inside a code fence"),
        (
            "# Decision\n" + packet(["## {0}\n", "{0}\n"] * 3, DECISION=""),
            "DECISION section is empty",
        ),
    ],
)
def test_the_message_names_the_section(text, message):
    with pytest.raises(AdvisorError, match=message):
        sections(text)


@pytest.mark.parametrize("form", ["{}. c", "{}) c", "Claim {}: c", "**{}.** c", "## Claim {}\nc"])
def test_claims_are_counted_however_they_are_numbered(form):
    claims = [form.format(1), "   1. nested", "```\n7. code\n```", form.format(2)]
    assert debate.count("We hold this.\r\n" + "\r\n".join(claims)) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [("p", "0 numbered"), ("Position:\n1. c", "no position"), ("p\n1. c\n3. d", "numbered 3")],
)
def test_a_malformed_debate_is_named(text, message):
    with pytest.raises(AdvisorError, match=message):
        debate.count(text)


def test_a_fence_may_open_on_a_headings_line():
    assert bodies(packet(["{0}: "] * 5, CONTEXT="```\nOPTIONS: no\n```"))[2] == "text 2"


@pytest.mark.parametrize("styles", [["# {0}\n"] + ["## {0}\n"] * 4, STYLES[:5], ["- {1}: "] * 5])
def test_a_blind_turn_withholds_every_option(styles):
    text = packet(styles, OPTIONS="1. One\n- Boundaries: weak\n2. TENTATIVE")
    start, end = options_span(text)
    assert "TENTATIVE" in text[start:end]
    assert "text 3" in text[end:]
