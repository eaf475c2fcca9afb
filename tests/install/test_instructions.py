"""The marked block in a project's AGENTS.md or CLAUDE.md."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.core.errors import AdvisorError
from advisor.setup.install import instructions

PIECES = [b"# Rules", b"\n", b"\r\n", b"\xef\xbb\xbf", b"caf\xe9", b"<!-- note -->", b" "]
texts = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map(b"".join)


@given(texts)
def test_adding_twice_and_removing_gives_back_every_byte(tmp_path, text):
    file = tmp_path / "AGENTS.md"
    file.write_bytes(text)
    instructions.add(file)
    once = file.read_bytes()
    instructions.add(file)
    assert file.read_bytes() == once
    assert b"work of several steps or files" in once
    assert instructions.remove(file)
    assert file.read_bytes() == text


def test_text_that_was_written_below_the_block_keeps_a_line_of_its_own(tmp_path):
    file = tmp_path / "AGENTS.md"
    file.write_text("above")
    instructions.add(file)
    file.write_text(f"{file.read_text()}below\n")
    instructions.remove(file)
    assert file.read_text() == "above\nbelow\n"


def test_half_a_block_is_refused_and_left_alone(tmp_path):
    file = tmp_path / "AGENTS.md"
    file.write_text("<!-- codex-advisor:begin -->\nmine\n")
    with pytest.raises(AdvisorError, match="do not make one pair"):
        instructions.add(file)
    assert file.read_text() == "<!-- codex-advisor:begin -->\nmine\n"
