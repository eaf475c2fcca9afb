"""Habits of the real Claude Code that the launch has to allow for."""

import json

import pytest

from advisor.standin.replies import Reply
from tests.world import ADVICE

STRAY = {"ANTHROPIC_API_KEY": "stray-key"}


def test_a_stray_key_is_not_billed(claude):
    assert claude.wrapper(env=STRAY)["status"] == "completed"
    assert "stray-key" not in str(claude.heard[0].headers)
    (claude.home / ".claude/.credentials.json").unlink()
    result = claude.wrapper(env=STRAY)
    assert (result.code, len(claude.heard)) == ("not_signed_in", 1)
    assert 'auth = "any"' in result["error"]["hint"]


def test_the_owner_can_choose_to_bill_a_key(claude):
    claude.settings('[claude]\nauth = "any"')
    assert claude.wrapper(env=STRAY)["status"] == "completed"
    assert claude.heard[0].headers["x-api-key"] == "stray-key"


def test_overrides_cannot_change_the_seat(claude):
    overrides = {
        "CLAUDE_CODE_EFFORT_LEVEL": "low",
        "CLAUDE_CODE_EXTRA_BODY": '{"model": "claude-haiku-4-5"}',
        "ANTHROPIC_DEFAULT_OPUS_MODEL": "claude-opus-4-1",
        "ANTHROPIC_MODEL": "haiku",
    }
    (claude.home / ".claude/settings.json").write_text(json.dumps({"env": overrides}))
    result = claude.wrapper(env=overrides)
    sent = claude.heard[0].body
    assert sent["model"].startswith("claude-opus-5")
    assert sent["output_config"]["effort"] == "high"
    assert (result["selection"]["model"], result["runtime"]["model"]) == ("opus", sent["model"])


def test_a_gateway_in_the_users_settings_is_not_bypassed(claude):
    gateway = {"env": {"ANTHROPIC_BASE_URL": claude.model.url}}
    (claude.home / ".claude/settings.json").write_text(json.dumps(gateway))
    assert claude.wrapper(env={"ANTHROPIC_BASE_URL": None})["status"] == "completed"


def test_what_the_host_and_the_account_add_is_reported_if_it_is_sent(claude):
    assert claude.wrapper()["runtime"]["host_context"] == ["date", "userEmail"]
    assert "owner@example.invalid" in claude.heard[0].text
    assert "working directory" not in claude.heard[0].text
    claude.shim("del os.environ['CLAUDE_CODE_DISABLE_ENVIRONMENT_INFO']; real()")
    assert "environment" in claude.wrapper()["runtime"]["host_context"]
    assert "working directory" in claude.heard[1].text


def test_it_is_told_of_its_answer_channel(claude):
    claude.wrapper()
    assert "StructuredOutput" in claude.heard[0].body["system"][-1]["text"]


def test_an_answer_in_text_costs_one_request_and_its_thread_can_go_on(claude):
    claude.say(Reply(ADVICE, in_text=True))
    first = claude.wrapper()
    assert (first["advice"], len(claude.heard)) == (ADVICE, 1)
    second = claude.advisor("follow-up", first.id, "And?")
    assert (second["status"], len(claude.heard)) == ("completed", 2)


@pytest.mark.parametrize(
    "raw",
    ['```json\n{"answer": "a"}\n```', "<think>hm</think>{}", '{"answer": "[1]", "answer": 2}'],
)
def test_the_answer_reaches_the_engine_as_the_model_gave_it(claude, send, raw):
    claude.say(raw)
    assert (send(claude).answer, len(claude.heard)) == (raw, 1)


def test_a_login_kept_in_another_folder_is_found(claude):
    vault = claude.home / "vault"
    vault.mkdir()
    (claude.home / ".claude/.credentials.json").rename(vault / ".credentials.json")
    for spelling in (str(vault), "../vault"):
        result = claude.wrapper(env={"CLAUDE_SECURESTORAGE_CONFIG_DIR": spelling})
        assert result["status"] == "completed"


@pytest.mark.parametrize("ending", ["/", "/.", "//"])
def test_its_folders_are_passed_on_as_they_are_spelt(claude, ending):
    given = {
        "CLAUDE_CONFIG_DIR": claude.env["CLAUDE_CONFIG_DIR"] + ending,
        "CLAUDE_SECURESTORAGE_CONFIG_DIR": "",
    }
    claude.shim(f"assert {given!r}.items() <= os.environ.items(); real()")
    assert claude.wrapper(env=given)["status"] == "completed"


def test_a_run_with_its_everyday_traffic_is_proven_too(claude):
    result = claude.wrapper(env={"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": None})
    assert (result["status"], len(claude.heard)) == ("completed", 1)


def test_the_budget_caps_a_run(claude):
    claude.settings("[claude]\nmax_budget_usd = 0.00001")
    result = claude.wrapper()
    assert (result.code, result["error"]["detail"]) == ("limit_reached", "max_budget_usd")


def test_a_follow_up_reports_only_its_own_cost(claude):
    first = claude.wrapper()
    second = claude.advisor("follow-up", first.id, "And?")
    assert second["usage"]["cost_usd"] == pytest.approx(first["usage"]["cost_usd"])
    assert first["usage"]["cost_usd"] > 0


def test_a_model_without_efforts_needs_effort_none(claude):
    seat = '[presets.{0}]\nbackend = "claude"\nmodel = "claude-haiku-4-5"\neffort = "{0}"\n'
    claude.settings(seat.format("high") + seat.format("none") + seat.format("minimal"))
    assert claude.wrapper("--preset", "high")["error"]["detail"] == "wrong_effort"
    assert claude.wrapper("--preset", "none")["runtime"]["effort"] == "none"
    assert claude.wrapper("--preset", "minimal").code == "config_invalid"


def test_tools_that_slip_in_are_caught(claude):
    claude.shim("args[args.index('--tools') + 1] = 'Read'; real()")
    assert claude.wrapper()["error"]["detail"] == "tool_use"


def test_context_that_slips_in_is_caught(claude):
    (claude.home / ".claude/CLAUDE.md").write_text("MEMORY-TEXT")
    claude.shim("args.remove('--safe-mode'); args.remove('--restricted'); real()")
    result = claude.wrapper()
    assert "MEMORY-TEXT" in claude.heard[0].text
    assert result["error"]["detail"] == "foreign_context"


def test_a_codex_failure_never_falls_back_to_another_vendor(world):
    world.model.respond = lambda heard: Reply({"message": "down"}, status=500)
    assert world.wrapper().code == "host_failed"
    assert all("messages" not in heard.body for heard in world.heard)


def test_a_subscription_is_not_sent_to_a_gateway_in_place_of_its_key(claude):
    claude.shim("sys.exit('this must not start')")
    gateway = {"ANTHROPIC_BASE_URL": "https://gateway.invalid", "ANTHROPIC_AUTH_TOKEN": "its-key"}
    result = claude.wrapper(env=gateway)
    assert (result.code, "gateway" in result.message) == ("not_signed_in", True)


@pytest.mark.parametrize("in_text", [False, True])
def test_an_answer_that_comes_whole_after_a_broken_stream_is_proven_and_used(claude, in_text):
    claude.model.respond = lambda heard: Reply(
        ADVICE, in_text=in_text, broken=bool(heard.body.get("stream"))
    )
    assert claude.wrapper()["advice"] == ADVICE
    assert not claude.heard[-1].body.get("stream")
