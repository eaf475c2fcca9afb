"""`selftest` and `doctor` try the way that this owner signs in, and spend nothing."""

import json

import pytest

from advisor import backends
from tests import world as worlds
from tests.conftest import LOGINS


def checks_of(world, *command, **options):
    return {check["name"]: check for check in world.json(*command, **options)["checks"]}


@pytest.mark.parametrize(("host", "login"), LOGINS)
def test_the_selftest_rehearses_the_seats_host_with_the_owners_kind_of_login(host, login):
    with worlds.make(host, login=login) as world:
        checks = checks_of(world, "selftest")
        assert world.heard == []
    assert {check["status"] for check in checks.values()} == {"ok"}
    assert {name.partition(".")[0] for name in checks} == {host}
    assert backends.host_checkup_of(host).LOGINS[login] in checks[f"{host}.sign_in"]["message"]


def test_with_no_login_it_rehearses_the_usual_one(world):
    (world.home / ".codex/config.toml").unlink()
    (world.home / ".claude/.credentials.json").unlink()
    checks = checks_of(world, "selftest", "--agent", "both")
    assert "ChatGPT" in checks["codex.sign_in"]["message"]
    assert "subscription" in checks["claude.sign_in"]["message"]


def test_the_rehearsal_gets_no_copy_of_the_owners_login(chatgpt):
    owners = chatgpt.home / ".codex/auth.json"
    login = json.loads(owners.read_text())
    login["tokens"]["refresh_token"] = "THE-OWNERS"
    owners.write_text(json.dumps(login))
    chatgpt.shim(
        "saved = open(os.environ['CODEX_HOME'] + '/auth.json').read()\n"
        "assert 'chatgpt' in saved and 'THE-OWNERS' not in saved; real()"
    )
    assert chatgpt.json("selftest")["ok"]


def test_doctor_fails_where_only_a_saved_login_would_lose_its_answers(claude):
    claude.shim(
        "real()\nhome = os.environ['CLAUDE_CONFIG_DIR']\n"
        "if os.path.exists(home + '/.credentials.json'):\n"
        "    os.remove(glob.glob(home + '/projects/*/*.jsonl')[0])"
    )
    assert checks_of(claude, "doctor")["claude.recipe"]["status"] == "fail"
    with_token = checks_of(claude, "doctor", env={"CLAUDE_CODE_OAUTH_TOKEN": "token"})
    assert with_token["claude.recipe"]["status"] == "ok"


@pytest.mark.parametrize(
    ("provider", "status", "words"),
    [("lacking", "fail", "`lacking` not found"), ("ollama", "ok", "ollama")],
)
def test_a_seats_provider_must_be_one_that_codex_has(world, provider, status, words):
    world.settings(f'[presets.p]\nmodel = "m"\neffort = "low"\nprovider = "{provider}"')
    report = world.json("models", "doctor")
    (sign_in,) = [check for check in report["checks"] if check["name"] == "codex.sign_in"]
    assert (sign_in["status"], report["ok"]) == (status, status == "ok")
    assert words in sign_in["message"]


def test_the_key_of_a_seats_provider_must_be_set(world):
    with (world.home / ".codex/config.toml").open("a") as config:
        config.write('[model_providers.p]\nname = "p"\nenv_key = "P_KEY"\n')
    world.settings('[presets.p]\nmodel = "m"\neffort = "low"\nprovider = "p"')
    assert checks_of(world, "models", "doctor")["codex.sign_in"]["fix"] == "Set P_KEY."
    assert world.json("models", "doctor", env={"P_KEY": "key"})["ok"]


def test_with_no_host_and_no_need_of_one_the_selftest_points_to_doctor(hostless):
    result = hostless.advisor("selftest")
    assert (result.code, "advisor doctor" in result["error"]["hint"]) == ("host_not_found", True)
