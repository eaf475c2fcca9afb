"""An honest quotation verifies however it is dressed, and an invented one never does."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.exhibits import diffs, exhibit
from advisor.exhibits.diffs import patch
from advisor.exhibits.manifest import Manifest

DIFF = """diff --git a/old/calc.py b/src/calc.py
rename from old/calc.py
rename to src/calc.py
--- a/old/calc.py
+++ b/src/calc.py
@@ -10,3 +10,3 @@ def f():
 first = compute(1)
-second = old_way(2)
+second = new_way(2)
 third = compute(3)
@@ -50,1 +50,6 @@
 first = compute(1)
+if c == h {
+limit = 300
+}
+spread(...rest, `a`)
+- 1 < x && "y"
"""


def manifest_of(*exhibits):
    manifest = Manifest()
    manifest.add(exhibits)
    return manifest


SENT = manifest_of(*map(diffs.to_exhibit, patch.changes(DIFF)))


@pytest.mark.parametrize(
    ("quote", "line", "found"),
    [
        ("second=new_way( 2 )", 999, 11),
        ("second = old_way(2)", 11, 11),
        ("first = compute(1)\nsecond = new_way(2)", 11, 10),
        ("first = compute(1)", 48, 50),
        ("first = compute(1)", 12, 10),
        ("11+|second = new_way(2)", 0, 11),
        ("11: second = new_way(2)\n52: limit = 300", 0, 11),
        ("-second = old_way(2)\n+second = new_way(2)", 11, 11),
        ("@@ -10,3 +10,3 @@\n first = compute(1)\n-second = old_way(2)", 11, 10),
        ("`second = new_way(2)`", 11, 11),
        ("```python\nsecond = new_way(2)\n```", 11, 11),
        ("\u201csecond = new_way(2)\u201d", 11, 11),
        ("second = new_way(...)", 11, 11),
        ("second = new_w\u2026", 11, 11),
        ("third = compute(3)\n# ...\nlimit = 300", 11, 12),
        ("if c == h {", 1, 51),
        ("spread(...rest, `a`)", 1, 54),
        ('- 1 &lt; x &amp;&amp; "y"', 1, 55),
        ("src/calc.py:52: limit = 300", 1, 52),
        ("52\u2192limit = 300", 1, 52),
        ("52 \u2502 limit = 300", 1, 52),
        ("L51-52: if c == h {\nlimit = 300", 1, 51),
        ("51+|if c == h { 52+|limit = 300", 1, 51),
        ("**limit = 300**", 1, 52),
        ("`limit = 300`.", 1, 52),
        ("second = new\\_way(2)", 1, 11),
        ("<code>limit = 300</code>", 1, 52),
        ("```go limit = 300```", 1, 52),
        ("`limit = 300` (line 52)", 1, 52),
        ("limit = 300  # <-- too high", 1, 52),
        ("`third = compute(3)` and `limit = 300`", 1, 12),
        ("`third = compute(3)` and `limit = 400`", 1, None),
        ("limit = 300  # skips the check", 1, None),
        ("51+|if c == h { 52+|limit = 0", 1, None),
        ("second = invented(2)", 11, None),
        ("second = new_way(2)\nsave(second)", 11, None),
        ("second = new_way(2) ... save(second)", 11, None),
        ("11+|second = new_way(2)\n12|third = 0", 11, None),
        ("limit = 30", 52, None),
        ("limit = 30...", 52, None),
        ("limit = 300 ... third = compute(3)", 52, None),
        ("compute(3) first = compute", 12, None),
        ("first ... = ... ( ... 2 ... limit", 12, None),
        ("second", 11, None),
        ("}", 53, None),
        ("...", 11, None),
        ("", 11, None),
    ],
)
def test_a_quote_must_stand_in_what_was_sent(quote, line, found):
    place = SENT.locate("src/calc.py", line, quote)
    assert (place and place.line) == found


@pytest.mark.parametrize(
    "file",
    ["b/src/calc.py", "./src/calc.py:11", "/home/me/repo/src/calc.py", "old/calc.py", "`calc.py`"],
)
def test_a_file_is_known_by_its_other_names(file):
    assert SENT.locate(file, 11, "second = new_way(2)").path == "src/calc.py"


@pytest.mark.parametrize("file", ["other.py", "lib/calc.py", "alc.py", "/repo/lib/calc.py", ""])
def test_another_file_is_not(file):
    assert SENT.locate(file, 11, "second = new_way(2)") is None


@pytest.mark.parametrize(
    ("quote", "found"),
    [
        ("third = compute(3)\nline_13()", 12),
        ("line_9()\nfirst = compute(1)\nsecond = old_way(2)", 9),
        ("second = new_way(2) ... line_14()", 11),
        ("third = compute(3)\nline_14()", None),
        ("line_14()\nfirst = compute(1)", None),
    ],
)
def test_a_quote_may_run_from_a_hunk_into_the_code_around_it(quote, found):
    whole = "".join(f"line_{number}()\n" for number in range(1, 60))
    around = [exhibit.from_text("src/calc.py", whole, span) for span in ((8, 9), (13, 14))]
    sent = manifest_of(*map(diffs.to_exhibit, patch.changes(DIFF)), *around)
    place = sent.locate("src/calc.py", 11, quote)
    assert (place and place.line) == found


def test_a_base_name_that_could_mean_two_files_means_none():
    both = manifest_of(*(exhibit.from_text(f"{top}/x.py", "shared_line()") for top in "ab"))
    assert both.locate("x.py", 1, "shared_line()") is None


def test_code_with_an_invisible_mark_is_quoted_as_the_answer_arrives():
    sent = manifest_of(exhibit.from_text("a.py", "if is_ad\u202emin(user):"))
    assert sent.locate("a.py", 1, "if is_admin(user):").line == 1


WORDS = st.sampled_from(["total", "items", "count", "rate", "user", "limit", "x", "n"])
STATEMENTS = st.sampled_from(
    ["{} = {}(1)", "if {} < {}:", "return {}[{}]", "-{} + {}", "f(...{}, `{}`)", "{} | '{}'"]
)
CODE = st.lists(st.builds(str.format, STATEMENTS, WORDS, WORDS), min_size=1, max_size=12)
PREFIXES = st.sampled_from(["", "{}+|", "{}|", "{}: ", "{} | ", "+", "+ ", "> ", "\t"])
WRAPPINGS = st.sampled_from(
    ["{}", "`{}`", "```\n{}\n```", "```js\n{}\n```", "...\n{}\n...", '"{}"']
)
JOINTS = st.sampled_from(["\n", "\r\n", "\n...\n", "\n\u2026\n", "\n// ...\n", "\n[...]\n"])


@st.composite
def dressed(draw, rows, first):
    prefix = draw(PREFIXES)
    lines = [prefix.format(number) + row for number, row in enumerate(rows, first)]
    return draw(WRAPPINGS).format(draw(JOINTS).join(lines))


@st.composite
def excerpts(draw):
    """A new file as it was sent, its lines, and the positions of some of them."""
    rows = draw(CODE)
    start = draw(st.integers(0, len(rows) - 1))
    end = draw(st.integers(start + 1, min(start + 4, len(rows))))
    sent = exhibit.from_text("a.py", "\n".join(rows), mark="+", role="subject")
    return sent, rows[start:end], start + 1


@given(excerpts(), st.data())
def test_an_honest_quotation_verifies_and_the_same_from_a_claim_does_not(excerpt, data):
    sent, rows, first = excerpt
    quote = data.draw(dressed(rows, first))
    assert manifest_of(sent).locate("a.py", first, quote).line == first
    assert manifest_of(replace(sent, role="claim")).locate("a.py", first, quote) is None


@given(excerpts(), st.data())
def test_a_quotation_with_one_invented_word_never_verifies(excerpt, data):
    sent, rows, first = excerpt
    at = data.draw(st.integers(0, len(rows) - 1))
    forgeries = [f"{rows[at]} or forged", f"forged {rows[at]}", "forged()", "z"]
    rows[at] = data.draw(st.sampled_from(forgeries))
    assert manifest_of(sent).locate("a.py", first, data.draw(dressed(rows, first))) is None


HOSTILE = st.sampled_from(
    ["\n", "\r", "\u2028", ">>>END ", '<<<EXHIBIT 0123456789ab context "x"', "1|", '"', "..."]
)
TEXT = st.lists(HOSTILE | st.text(max_size=5)).map("".join)


@given(TEXT, TEXT)
def test_a_manifest_is_recovered_from_its_prompt_whatever_the_exhibit_holds(name, content):
    made = exhibit.from_text(name, f"{content}\nthe_last_line()")
    entries = manifest_of(made).entries()
    recovered = Manifest.recovered(entries, [content + exhibit.render([made])])
    assert recovered.locate(name, 10**6, "the_last_line()").line == len(made.lines())


def test_a_recovered_manifest_holds_nothing_that_was_only_pasted_in():
    real, pasted = exhibit.from_text("a.py", "real_code()"), exhibit.from_text("a.py", "pasted()")
    prompt = exhibit.render([pasted, real])
    recovered = Manifest.recovered(manifest_of(real).entries(), [prompt])
    assert [bool(recovered.locate("a.py", 1, q)) for q in ("real_code()", "pasted()")] == [
        True,
        False,
    ]


@given(TEXT, st.integers(), TEXT)
def test_any_quote_is_placed_on_a_sent_line_or_nowhere(file, line, quote):
    for name in (file, "src/calc.py"):
        place = SENT.locate(name, line, quote)
        assert place is None or place.line in (10, 11, 12, *range(50, 56))
