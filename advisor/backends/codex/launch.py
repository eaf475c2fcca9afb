"""The command line of a Codex child that is offered no tool and none of the user's context."""

import json
from concurrent.futures import ThreadPoolExecutor

from advisor.backends import child
from advisor.backends.codex import catalog, command, evidence, login, servers, skills, transcript
from advisor.backends.contract import Call
from advisor.core.records import Json
from advisor.hosts import codex, traces
from advisor.system import programs

_LOCKDOWN: Json = {
    "sandbox_mode": "read-only",
    "approval_policy": "never",
    # The user's settings, or the model's entry in the catalog, may choose a tier that costs more.
    "service_tier": "default",
    # In place of Codex's own. It would send these twice, so ours are `developer_instructions`.
    "instructions": "",
    "notify": [],
    "project_doc_max_bytes": 0,
    "analytics.enabled": False,
    "agents.enabled": False,
    "skills.include_instructions": False,
    "skills.bundled.enabled": False,
    "include_permissions_instructions": False,
    "include_environment_context": False,
    "include_apps_instructions": False,
    "include_collaboration_mode_instructions": False,
    "tools.experimental_request_user_input.enabled": False,
    "tools.update_plan.enabled": False,
}
_FEATURES_OFF = (
    "apps",
    "goals",
    "hooks",
    "image_generation",
    "memories",
    "multi_agent",
    "multi_agent_v2",
    "plugins",
    "shell_snapshot",
    "shell_tool",
    "sleep_tool",
    "unbounded_connection_retries",
    "unified_exec",
    "view_image",
)
# Some versions refuse a feature that they do not know. These have the right value by default, so
# each is set only if the user's settings name it.
_FEATURES_IF_NAMED = {
    "code_mode": False,
    "code_mode_only": False,
    "current_time_reminder": False,
    "deferred_executor": False,
    "executor_capability_discovery_v2": False,
    "multi_env_copy_file": False,
    "request_permissions_tool": False,
    "rollout_budget": False,
    "send_message_to_user_async": False,
    "token_budget": False,
    # The labels by which the transcript says where each message came from.
    "content_item_kinds": True,
}
# A root's own variables would pass the child off as the root.
_ROOT_VARIABLES = ("CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_INTERNAL_ORIGINATOR_OVERRIDE")


def prepare(call: Call) -> child.Launch:
    program = codex.program()
    child.require_access(codex.home(), codex.TITLE)
    env = _environment(call, program)
    config = codex.user_config()
    login.require(call.seat, config, call.watch)
    with ThreadPoolExecutor(1) as pool:
        entry = pool.submit(catalog.entry_without_tools, call.seat.model, call.watch, env)
        no_servers = servers.all_disabled(call, config, env)
    model = entry.result()
    if call.web_search and codex.provider_of(call.seat, config) != codex.OPENAI:
        # Only OpenAI has the search that Codex gives such a model. This asks for the hosted one.
        model["use_responses_lite"] = False

    keys = _LOCKDOWN | _features(config)
    keys |= {
        "web_search": "live" if call.web_search else "disabled",
        "model_reasoning_effort": call.seat.effort,
        "model_catalog_json": _write(call, "catalog.json", json.dumps({"models": [model]})),
        "developer_instructions": call.instructions,
        "skills.config": skills.to_disable(call.prompt),
        "mcp_servers": no_servers,
    }
    if "model_instructions_file" in config:
        # It comes before `instructions`, and can be neither unset nor empty.
        keys["model_instructions_file"] = _write(call, "role.md", transcript.ROLE)
    if call.seat.provider:
        keys["model_provider"] = call.seat.provider

    argv = [program, "exec"]
    argv += ["resume", call.resume] if call.resume else ["--thread-source", "advisor"]
    argv += ["--json", "--skip-git-repo-check", "-m", call.seat.model]
    argv += ["--output-schema", _write(call, "schema.json", json.dumps(call.schema))]
    argv += [*command.overrides(keys), "-"]
    return child.Launch(argv=argv, env=env, stdin=call.prompt.encode())


def _environment(call: Call, program: str) -> dict[str, str]:
    env = child.environment(call, programs.environment_for(program))
    for name in _ROOT_VARIABLES:
        env.pop(name, None)
    if env.get("CODEX_HOME"):
        # A relative one means something else in the child's folder.
        env["CODEX_HOME"] = str(codex.home())
    return env | {"RUST_LOG": evidence.LOG_FILTER}


def _features(config: Json) -> Json:
    named = traces.table(config, "features")
    values = dict.fromkeys(_FEATURES_OFF, False)
    values |= {name: value for name, value in _FEATURES_IF_NAMED.items() if name in named}
    return {f"features.{name}": value for name, value in values.items()}


def _write(call: Call, name: str, content: str) -> str:
    path = call.folder / name
    path.write_text(content, "utf-8")
    return str(path)
