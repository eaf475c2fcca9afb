from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from advisor.core.errors import AdvisorError
from advisor.system import config, default_seats
from tests.world import ROOT

FILE = Path("/owner/advisor.toml")
SEAT = '[standard]\nmodel = "m"\neffort = "low"\n'


def test_the_shipped_file_is_the_released_one():
    data = (ROOT / "advisor.toml").read_bytes()
    assert not default_seats.shipped_is_edited()
    assert config.toml(data, FILE) == {
        "standard": {"model": "gpt-6.1-terra", "effort": "high"},
        "specialist": {"model": "gpt-6.2-sol", "effort": "high"},
    }


def test_a_file_saved_on_windows_reads_the_same_and_inherits_the_other_tier():
    settings = config.parse(SEAT.replace("\n", "\r\n").encode("utf-8-sig"), FILE)
    assert [seat.model for seat in settings.seats.values()] == ["m", "gpt-6.2-sol"]
    assert settings.inherited == ("specialist",)


@pytest.mark.parametrize(
    ("text", "named", "hinted"),
    [
        (SEAT.replace("model", "modle"), "standard.modle", "mean `model`"),
        (SEAT.replace("standard", "Standard"), "Standard", "mean `standard`"),
        (SEAT.replace("low", "hihg"), "standard.effort", "mean `high`"),
        (SEAT.replace("low", "ultra"), "standard.effort", "xhigh"),
        (SEAT.replace('"m"', '"--flag"'), "standard.model", "letter or digit"),
        (SEAT.replace('"m"', "\u201cm\u201d"), "line 2", "straight quotes"),
        ('[standard]\nmodel = "m"', "standard.effort", "both"),
        ("standard = 3", "standard", "[standard]"),
        (SEAT.replace("standard", "presets.specialist"), "presets.specialist", "tier"),
        ("[limits]\ndeadline_seconds = 5401", "limits.deadline_seconds", "5,400"),
        ("[limits]\nparallel = true", "limits.parallel", "whole number"),
        ('[projects]\ndeny = ["work"]', "projects.deny", "absolute"),
        ('[projects]\ndeny = ["/clients/*"]', "projects.deny", "Name the folder"),
        ("[history]\ncontinuity = true\nkeep_text = false", "keep_text", "both"),
        ('[gate]\nseat = "cheap"', "gate.seat", "standard"),
        ("#" * 70_000, "65,536", "Shorten"),
    ],
    ids=range(16),
)
def test_a_bad_file_names_itself_the_key_and_the_fix(text, named, hinted):
    with pytest.raises(AdvisorError) as raised:
        config.parse(text.encode(), FILE)
    error = raised.value
    assert (error.code, str(FILE) in error.message) == ("config_invalid", True)
    assert named in error.message
    assert hinted in error.hint


TABLES = ["standard", "presets", "presets.p", "limits", "projects", "history", "gate", "claude"]
KEYS = ["model", "effort", "backend", "parallel", "deny", "allow", "seat", "max_budget_usd", "p"]
VALUES = [
    '"high"',
    '"m"',
    "1",
    "0",
    "nan",
    "true",
    "[]",
    '["/a"]',
    '["~\\u0000"]',
    "{}",
    "2027-01-01",
]
LINES = st.one_of(
    st.sampled_from([f"[{name}]" for name in TABLES] + ["[[limits]]"]),
    st.builds("{} = {}".format, st.sampled_from(KEYS + TABLES), st.sampled_from(VALUES)),
)


@given(st.lists(LINES, max_size=5).map(lambda lines: "\n".join(lines).encode()) | st.binary())
def test_any_file_gives_settings_or_config_invalid(data):
    try:
        outcome = list(config.parse(data, FILE).seats)[:2]
    except AdvisorError as error:
        outcome = error.code
    assert outcome in (["standard", "specialist"], "config_invalid")
