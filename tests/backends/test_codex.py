"""Habits of the real Codex that the launch has to allow for."""

import socket

import pytest

from tests.world import AWS_KEY, PACKET


def configure(world, top="", tables=""):
    config = world.home / ".codex/config.toml"
    config.write_text(f"{top}\n{config.read_text()}\n{tables}\n")


def plant_skill(world, folder=".codex/skills"):
    skill = world.home / folder / "deploy/SKILL.md"
    skill.parent.mkdir(parents=True)
    skill.write_text("---\nname: deploy\ndescription: d\n---\nSKILL-BODY\n")


def without(*words):
    """A shim that drops each -c override that holds one of these words."""
    return (
        f"for n in reversed([n for n, a in enumerate(args) if any(w in a for w in {words!r})]):\n"
        "    del args[n - 1 : n + 1]\nreal()"
    )


def test_the_global_agents_file_is_reported(world):
    (world.home / ".codex/AGENTS.md").write_text("Be brief.")
    assert world.wrapper()["runtime"]["host_context"] == ["agents_md.instructions"]


def test_what_an_account_adds_is_named_and_costs_no_answer(chatgpt):
    chatgpt.model.account.commit_attribution = True
    chatgpt.model.account.managed_requirements = 'additional_developer_instructions = "EMPLOYER"'
    first = chatgpt.wrapper()
    assert first["runtime"]["host_context"] == [
        "git_attribution.instructions",
        "managed_config.developer_instructions",
    ]
    assert "EMPLOYER" in chatgpt.heard[0].text
    assert chatgpt.advisor("follow-up", first.id, "And?")["status"] == "completed"


def test_an_employers_servers_are_switched_off_too(chatgpt):
    chatgpt.model.account.managed_config = (
        '[mcp_servers.local]\ncommand = "/bin/false"\nrequired = true\n'
        f'[mcp_servers.remote]\nurl = "{chatgpt.model.url}/mcp"\nrequired = true\n'
    )
    assert chatgpt.wrapper()["status"] == "completed"
    assert chatgpt.heard[0].tools == []


def test_a_proxy_that_refuses_websockets_costs_no_answer(chatgpt):
    chatgpt.model.account.websocket_status = 403
    assert chatgpt.wrapper()["status"] == "completed"


def test_a_short_outage_costs_no_answer(chatgpt):
    chatgpt.model.account.lookup_failures = [503] * 5
    assert chatgpt.wrapper()["status"] == "completed"


@pytest.mark.parametrize(
    ("model", "setting"), [("gpt-5.5", 'service_tier = "fast"'), ("gpt-6-sol", "")]
)
def test_no_costlier_tier_comes_from_the_user_or_the_catalog(chatgpt, model, setting):
    configure(chatgpt, setting)
    chatgpt.settings(f'[standard]\nmodel = "{model}"\neffort = "high"')
    assert chatgpt.wrapper()["status"] == "completed"
    assert chatgpt.heard[0].body.get("service_tier", "default") == "default"


@pytest.mark.parametrize("key", ["instructions", "model_instructions_file"])
def test_the_users_own_base_instructions_are_replaced(world, key):
    own = world.write("OWN-TEXT.md", "OWN-TEXT")
    configure(world, f'{key} = "{own}"')
    first = world.wrapper()
    assert first["runtime"]["host_context"] == []
    assert world.advisor("follow-up", first.id, "And?")["status"] == "completed"
    assert not any("OWN-TEXT" in request.text for request in world.heard)


def test_base_instructions_that_the_launch_could_not_replace_are_named(world):
    world.shim(without('instructions=""'))
    assert world.wrapper()["runtime"]["host_context"] == ["model.base_instructions"]


def test_the_labels_of_messages_cannot_be_switched_off(world):
    configure(world, tables="[features]\ncontent_item_kinds = false")
    assert world.wrapper()["status"] == "completed"


def test_features_that_the_user_turned_on_add_no_tool(world):
    names = ["current_time_reminder", "request_permissions_tool", "deferred_executor", "code_mode"]
    configure(
        world, 'web_search = "live"', "[features]\n" + "".join(f"{n} = true\n" for n in names)
    )
    assert world.wrapper()["status"] == "completed"
    assert world.heard[0].tools == []


def test_servers_with_odd_names_or_no_voice_are_left_alone(world):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"http://127.0.0.1:{silent.getsockname()[1]}/mcp"
        configure(world, tables=f'[mcp_servers."a.b"]\nurl = "{url}"\n')
        assert world.wrapper()["status"] == "completed"
        silent.setblocking(False)
        with pytest.raises(BlockingIOError):
            silent.accept()


@pytest.mark.parametrize("folder", [".codex/skills", ".agents/skills"])
def test_thousands_of_dollar_names_pull_in_no_skill(world, folder):
    plant_skill(world, folder)
    names = " ".join(f"$name{number}" for number in range(20_000))
    assert world.wrapper(stdin=f"{PACKET}{names} $deploy")["status"] == "completed"
    assert "SKILL-BODY" not in world.heard[0].text


def test_a_model_that_the_catalog_lacks_gets_no_tool(world):
    world.settings('[standard]\nmodel = "future/model:7b"\neffort = "XHigh"')
    assert world.wrapper()["runtime"]["effort"] == "xhigh"
    assert (world.heard[0].body["model"], world.heard[0].tools) == ("future/model:7b", [])


def test_a_seat_can_name_a_provider_whose_key_is_in_the_environment(world):
    provider = f'name = "l"\nbase_url = "{world.model.url}"\nenv_key = "LOCAL_KEY"'
    configure(world, tables=f"[model_providers.local]\n{provider}")
    world.settings('[presets.local]\nmodel = "m"\neffort = "low"\nprovider = "local"')
    keyless = world.wrapper("--preset", "local")
    assert (keyless.code, keyless["error"]["hint"]) == ("not_signed_in", "Set LOCAL_KEY.")
    result = world.wrapper("--preset", "local", env={"LOCAL_KEY": "k"})
    assert (result["status"], result["selection"]["source"]) == ("completed", "preset")
    assert world.heard[0].headers["authorization"] == "Bearer k"


def test_errors_on_stderr_do_not_fail_a_good_answer_and_show_only_screened(world):
    world.shim(f"print('ERROR retrying with {AWS_KEY}', file=sys.stderr); real()")
    assert "retrying" not in world.wrapper().done.stderr
    result = world.wrapper(env={"ADVISOR_DEBUG": "1"})
    assert result["status"] == "completed"
    assert "retrying with [masked" in result.done.stderr


def test_the_sandbox_variable_alone_proves_nothing(world):
    assert world.wrapper(env={"CODEX_SANDBOX_NETWORK_DISABLED": "1"})["status"] == "completed"


def test_a_home_that_it_cannot_write_to_is_a_sandbox_only_under_an_agent(world):
    world.shim("sys.exit('Error: failed to initialize in-process app-server client')")
    alone = world.wrapper()
    assert (alone.code, world.env["CODEX_HOME"] in alone.message) == ("host_failed", True)
    assert world.wrapper(env={"CODEX_SANDBOX_NETWORK_DISABLED": "1"}).code == "sandboxed"


def test_an_item_of_an_unknown_kind_is_refused_without_blaming_the_model(world):
    item = {"type": "response_item", "payload": {"type": "novelty"}}
    world.shim(
        "real(); (path,) = glob.glob(os.environ['CODEX_HOME'] + '/sessions/*/*/*/*.jsonl')\n"
        f"open(path, 'a').write(json.dumps({item!r}) + '\\n')"
    )
    result = world.wrapper()
    assert (result["error"]["detail"], "novelty" in result.message) == ("tool_use", True)
    assert "the model" not in result.message


def test_a_loose_sandbox_is_caught(world):
    world.shim("args[:] = [a.replace('read-only', 'danger-full-access') for a in args]; real()")
    assert world.wrapper()["error"]["detail"] == "not_read_only"


def test_a_skill_that_slips_in_is_caught(world):
    plant_skill(world)
    world.shim(without("skills.config"))
    assert world.wrapper(stdin=PACKET + "$deploy")["error"]["detail"] == "foreign_context"


def test_tools_that_slip_in_are_caught(world):
    if world.is_codex("0.153"):
        pytest.skip("this version does not record offered tools")
    world.shim(without("model_catalog_json"))
    assert world.wrapper()["error"]["detail"] == "tool_use"
    assert world.heard[0].tools


def test_another_originator_is_caught(world):
    world.shim("real(env=os.environ | {'CODEX_INTERNAL_ORIGINATOR_OVERRIDE': 'other'})")
    assert world.wrapper()["error"]["detail"] == "provenance"


def test_a_roots_originator_is_not_inherited(world):
    env = {"CODEX_INTERNAL_ORIGINATOR_OVERRIDE": "codex_vscode"}
    assert world.wrapper(env=env)["status"] == "completed"


@pytest.mark.parametrize("zone", ["AAA-14", "BBB+12"])
def test_the_transcript_is_found_in_any_time_zone(world, zone):
    assert world.wrapper(env={"TZ": zone})["status"] == "completed"


def test_a_grandchild_is_ended_too(world):
    world.shim("subprocess.Popen(['sleep', '300']); real()")
    assert world.wrapper()["status"] == "completed"


def test_a_host_that_never_stops_printing_is_ended(world):
    world.shim("while True: sys.stdout.write('x' * 65536)")
    assert "printed more than" in world.wrapper().message


def test_broken_codex_settings_are_named(world):
    configure(world, "this is not TOML")
    result = world.wrapper()
    assert result.code == "host_failed"
    assert "config.toml" in result["error"]["hint"]


@pytest.mark.parametrize("whose", ["the parent's", "the first attempt's"])
def test_a_child_in_the_same_thread_as_another_is_caught(world, whose):
    env = {}
    if whose == "the parent's":
        env["CODEX_THREAD_ID"] = world.wrapper()["runtime"]["thread_id"]
    else:
        world.say("prose")
    world.shim(
        "old = glob.glob(os.environ['CODEX_HOME'] + '/sessions/*/*/*/*.jsonl')\n"
        "if old: args[1:3] = ['resume', old[0][-42:-6]]\nreal()"
    )
    assert world.wrapper(env=env)["error"]["detail"] == "same_thread"
