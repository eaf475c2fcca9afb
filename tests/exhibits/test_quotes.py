import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.exhibits import diffs, exhibit
from advisor.exhibits.diffs import patch
from advisor.exhibits.quotes import Sent

DIFF = b"""diff --git a/a.py b/a.py
index 1..2 100644
--- a/a.py
+++ b/a.py
@@ -10,3 +10,3 @@ def f():
 first = compute(1)
-second = old_way(2)
+second = new_way(2)
 third = compute(3)
@@ -50,1 +50,2 @@
 first = compute(1)
+last = finish(4)
"""
SENT = Sent([exhibit.render(map(diffs.to_exhibit, patch.changes(DIFF.decode())))])


@pytest.mark.parametrize(
    ("file", "line", "quote", "found"),
    [
        ("a.py", 11, "second = new_way(2)", 11),
        ("a.py", 999, "second=new_way( 2 )", 11),
        ("b/a.py", 0, "11+|second = new_way(2)", 11),
        ("a.py", 11, "second = old_way(2)", 11),
        ("a.py", 11, "first = compute(1)\nsecond = new_way(2)", 10),
        ("a.py", 48, "first = compute(1)", 50),
        ("a.py", 12, "first = compute(1)", 10),
        ("a.py", 11, "second = invented(2)", None),
        ("a.py", 11, "second", None),
        ("a.py", 12, "compute(3) first = compute", None),
        ("other.py", 11, "second = new_way(2)", None),
    ],
)
def test_a_quote_must_stand_in_what_was_sent_of_that_file(file, line, quote, found):
    assert SENT.locate(file, line, quote) == (found and ("a.py", found))


HOSTILE = st.sampled_from(
    ["\n", "\r", "\u2028", ">>>END ", '<<<EXHIBIT 0123456789ab "x"', "1|", '"']
)
TEXT = st.lists(HOSTILE | st.text(max_size=5)).map("".join)


@given(TEXT, TEXT)
def test_neither_content_nor_name_can_forge_a_delimiter(name, content):
    made = exhibit.from_text(name, content)
    assert list(exhibit.parse(exhibit.render([made, made]))) == [(name, made.body)] * 2
    numbers = [line.number for line in exhibit.lines_of(made.body)]
    assert numbers == list(range(1, exhibit.line_count(content) + 1))


PIECES = st.sampled_from([*DIFF.splitlines(), b"rename to ", b'diff --git "a/\\303', b"@@ ", b"\\"])


@given(st.lists(PIECES | st.binary(max_size=6)))
def test_any_patch_gives_numbered_exhibits(lines):
    for change in patch.changes(diffs.decode(b"\n".join(lines))):
        made = diffs.to_exhibit(change)
        bodies = [body for _, body in exhibit.parse(exhibit.render([made]))]
        assert bodies == ([] if made.omitted else [made.body])


@given(TEXT, st.integers(), TEXT)
def test_any_quote_is_placed_on_a_sent_line_or_nowhere(file, line, quote):
    for name in (file, "a.py"):
        assert SENT.locate(name, line, quote) in [None] + [
            ("a.py", n) for n in (10, 11, 12, 50, 51)
        ]
