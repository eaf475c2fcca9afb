import hashlib
import json
import shutil
import sys

import pytest

from tests.world import ROOT

OWNED = (
    '# mine\n[standard] # cheap\nmodel = "gpt-5.5" # why\neffort = "low"\n[limits]\nparallel = 1\n'
)


def test_show_says_where_each_seat_comes_from(world):
    file = world.state / "advisor.toml"
    assert world.json("models", "show")["path"] == str(ROOT / "advisor.toml")
    file.write_text(OWNED)
    shown = json.loads(world.run("advisor-models", "show", "--json").stdout)
    assert (shown["path"], shown["sha256"]) == (
        str(file),
        hashlib.sha256(OWNED.encode()).hexdigest(),
    )
    assert [seat["from"] for seat in shown["tiers"].values()] == [
        str(file),
        str(ROOT / "advisor.toml"),
    ]
    assert shown["warnings"] == []


def test_hidden_edits_to_the_shipped_file_are_warned_of(world):
    shutil.copytree(ROOT / "advisor", world.project / "advisor")
    shutil.copy(ROOT / "plugin.toml", world.project)
    world.write("advisor.toml", (ROOT / "advisor.toml").read_text().replace("high", "low"))
    (world.state / "advisor.toml").write_text(OWNED)
    assert (
        "hides those edits" in world.run(sys.executable, "-m", "advisor", "models", "show").stderr
    )


def test_set_reset_and_restore_keep_the_rest_of_the_file(world):
    file, real = world.state / "advisor.toml", world.home / "dotfile.toml"
    real.write_text(OWNED)
    file.symlink_to(real)
    world.json("models", "set", "standard", "--model", "gpt-6-sol")
    assert real.read_text() == OWNED.replace("gpt-5.5", "gpt-6-sol")
    flags = ["--backend", "claude", "--model", "opus", "--effort", "HIGH"]
    assert world.json("models", "set", "claude", *flags)["presets"]["claude"]["effort"] == "high"
    full = real.read_text()
    for bad in (
        ["new", "--model", "m"],
        ["standard", "--model", "a b"],
        ["claude", "--effort=minimal"],
    ):
        assert world.advisor("models", "set", *bad).code == "config_invalid"
    assert real.read_text() == full
    assert world.json("models", "reset")["tiers"]["standard"]["model"] == "gpt-6.1-terra"
    assert "parallel = 1" in real.read_text()
    world.json("models", "restore")
    assert (real.read_text(), file.is_symlink()) == (full, True)
    assert world.json("models", "reset", "claude")["presets"] == {}


def test_a_first_set_and_a_broken_file_can_both_be_undone(world):
    assert world.advisor("models", "restore").code == "not_found"
    shown = world.json("models", "set", "specialist", "--effort", "max")
    assert shown["tiers"]["specialist"]["model"] == "gpt-6.2-sol"
    assert world.json("models", "restore")["tiers"]["specialist"]["effort"] == "high"
    world.json("models", "set", "standard", "--effort", "max")
    (world.state / "advisor.toml").write_text("[broken")
    assert world.json("models", "restore")["tiers"]
    assert (world.state / "advisor.toml.previous").read_text() == "[broken"


@pytest.mark.parametrize("text", ['[projects]\ndeny = ["/nda"\n', 'standard = "m"', "[[presets]]"])
def test_a_malformed_file_is_never_overwritten(world, text):
    file = world.state / "advisor.toml"
    file.write_text(text)
    for command in (["reset"], ["set", "standard", "--model", "m"]):
        assert (world.advisor("models", *command).code, file.read_text()) == (
            "config_invalid",
            text,
        )


def test_restore_does_not_undo_a_restriction_added_by_hand(world):
    world.json("models", "set", "standard", "--effort", "max")
    with (world.state / "advisor.toml").open("a") as file:
        file.write('\n# NDA\n[projects]\ndeny = ["/nda"]\n')
    assert world.advisor("models", "restore").code == "usage"
    world.json("models", "reset")
    assert (world.state / "advisor.toml").read_text().split() == [
        "#",
        "NDA",
        "[projects]",
        "deny",
        "=",
        '["/nda"]',
    ]


@pytest.mark.parametrize(
    "text",
    [
        '[presets.a]\nmodel = "m"\neffort = "low"\n[limits]\n'
        '[presets.b]\nmodel = "m"\neffort = "low"',
        'presets.a.model = "m"\npresets.a.effort = "low"',
        'presets = {a = {model = "m", effort = "low"}}',
    ],
)
def test_presets_can_be_edited_however_they_are_written(world, text):
    (world.state / "advisor.toml").write_text(text)
    world.json("models", "set", "new", "--model", "n", "--effort", "high")
    presets = world.json("models", "set", "a", "--model", "changed")["presets"]
    assert (presets["a"]["model"], presets["new"]["model"]) == ("changed", "n")
    assert set(world.json("models", "reset", "a")["presets"]) == set(presets) - {"a"}


def test_the_catalog_is_listed_and_checked_without_spending(world):
    world.settings(
        '[standard]\nmodel = "future"\neffort = "low"\n'
        '[specialist]\nmodel = "gpt-5.5"\neffort = "max"'
    )
    for command in ("list", "refresh"):
        listed = world.json("models", command)["models"]
        assert any(model["superseded_by"] for model in listed)
        assert any(model["retired"] for model in listed)
    checks = {check["name"]: check for check in world.json("models", "doctor")["checks"]}
    assert "standin" in checks["codex.sign_in"]["message"]
    assert "lacks future" in checks["codex.seat.standard"]["message"]
    assert "no effort max" in checks["codex.seat.specialist"]["message"]
    assert world.heard == []


def test_a_model_test_spends_only_when_authorized(world):
    command = ["models", "test", "gpt-6-sol", "--effort", "low"]
    assert (world.advisor(*command).code, world.heard) == ("usage", [])
    assert world.advisor(*command, "--authorize-usage")["runtime"]["model"] == "gpt-6-sol"


def test_an_alias_is_known_and_likely_slips_are_refused(claude):
    assert {c["status"] for c in claude.json("models", "doctor")["checks"]} == {"ok"}
    for slip in (["standrd", "--model=m", "--effort=low"], ["standard", "--backend=codex"]):
        assert claude.advisor("models", "set", *slip).code == "usage"
