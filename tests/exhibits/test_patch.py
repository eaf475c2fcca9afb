"""The reader of unified diffs."""

import difflib
from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from advisor.exhibits import diffs
from advisor.exhibits.diffs import patch

LOOKALIKES = ["", "-- a/x", "++ b/x", "@@ -1 +1 @@", "- ", "diff --git a/y b/y", "\\ No", "a", "b"]
FILES = st.lists(st.sampled_from(LOOKALIKES), min_size=1, max_size=12)


@given(st.lists(st.tuples(FILES, FILES), max_size=3), st.integers(0, 3))
def test_a_diff_gives_back_its_new_files_though_their_lines_look_like_headers(pairs, context):
    changed = {f"f{number}": pair for number, pair in enumerate(pairs) if pair[0] != pair[1]}
    rows = [
        row
        for name, (old, new) in changed.items()
        for row in difflib.unified_diff(old, new, f"a/{name}", f"b/{name}", n=context, lineterm="")
    ]
    changes = list(patch.changes("".join(f"{row}\n" for row in rows)))
    assert [(change.path, change.gap) for change in changes] == [(name, None) for name in changed]
    for change, (old, new) in zip(changes, changed.values(), strict=True):
        assert replace(change, before="\n".join(old)).after() == "\n".join(new)


PIECES = st.sampled_from(
    [
        *(b"diff --git a/a b/a", b'diff --git "a/\\303', b"--- a/a", b"+++ b/a", b"+++ /dev/null"),
        *(b"@@ -1,2 +1,2 @@", b"@@ ", b"+new", b"-old", b" same", b"\\", b"rename to ", b""),
        *(b"new file mode 100644", b"Binary files a and b differ", b"Only in a: b", b"diff --cc a"),
    ]
)


@given(st.lists(PIECES | st.binary(max_size=6)))
def test_any_bytes_give_exhibits_whose_lines_are_all_numbered(rows):
    for change in patch.changes(diffs.decode(b"\n".join(rows))):
        made = diffs.to_exhibit(change)
        shown = 0 if made.omitted else sum(len(hunk.rows) for hunk in change.hunks)
        assert len(made.lines()) == shown
        assert made.render().encode()
