"""The command line of a Codex child that is offered no tool and none of the user's context."""

import json
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor

from advisor.backends import failures
from advisor.backends.child import Launch, child_environment
from advisor.backends.codex import catalog, host, skills
from advisor.backends.contract import Call
from advisor.core.records import Json
from advisor.hosts import codex, traces
from advisor.system import process

_FEATURES = (
    *("plugins", "apps", "hooks", "shell_tool", "unified_exec", "shell_snapshot", "multi_agent"),
    *("multi_agent_v2", "goals", "view_image", "image_generation", "memories", "sleep_tool"),
    "unbounded_connection_retries",
)
# Off by default, and unknown to some versions, which refuse a name that they do not know.
_OPT_IN_FEATURES = (
    *("current_time_reminder", "deferred_executor", "executor_capability_discovery_v2"),
    *("multi_env_copy_file", "request_permissions_tool", "send_message_to_user_async"),
    *("token_budget", "rollout_budget", "code_mode", "code_mode_only"),
)
_LOCKDOWN: Json = {
    "sandbox_mode": "read-only",
    "approval_policy": "never",
    "web_search": "disabled",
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
} | {f"features.{name}": False for name in _FEATURES}
# A root's own variables would pass the child off as the root.
_INHERITED = ("CODEX_THREAD_ID", "CODEX_SESSION_ID", "CODEX_INTERNAL_ORIGINATOR_OVERRIDE")


def launch(call: Call) -> Launch:
    program = codex.program()
    failures.refuse_sandbox(codex.home())
    env = {k: v for k, v in child_environment(call).items() if k not in _INHERITED}
    if env.get("CODEX_HOME"):
        env["CODEX_HOME"] = str(codex.home())
    user = codex.user_config()
    host.require_login(user, call.seat, call.watch)
    with ThreadPoolExecutor(1) as pool:
        bundled = pool.submit(catalog.entries, call.watch, env)
        servers = _servers(program, traces.table(user, "mcp_servers"), call, env, call.watch)
    models = catalog.without_tools(bundled.result(), call.seat.model)
    files = {
        # Codex sends this file twice, so the instructions go in `developer_instructions`.
        "role.md": "You are an independent advisor.",
        "catalog.json": json.dumps(models),
        "schema.json": json.dumps(call.schema),
    }
    for name, content in files.items():
        (call.folder / name).write_text(content, "utf-8")
    keys = _LOCKDOWN | {
        "model_reasoning_effort": call.seat.effort,
        "model_instructions_file": str(call.folder / "role.md"),
        "model_catalog_json": str(call.folder / "catalog.json"),
        "developer_instructions": call.instructions,
        "skills.config": skills.to_disable(call.prompt),
        **_without(servers),
        **{f"features.{n}": False for n in _OPT_IN_FEATURES if n in traces.table(user, "features")},
        **({"model_provider": call.seat.provider} if call.seat.provider else {}),
    }
    thread = ["resume", call.resume] if call.resume else ["--thread-source", "advisor"]
    argv = [program, "exec", *thread, "--json", "--skip-git-repo-check", "-m", call.seat.model]
    argv += ["--output-schema", str(call.folder / "schema.json"), *_overrides(keys), "-"]
    return Launch(argv, env, call.prompt.encode())


def _servers(
    program: str, known: Iterable[str], call: Call, env: dict[str, str], watch: process.Watch
) -> list[str]:
    """Every MCP server that the child would start, from all of Codex's layers of settings.

    Those that we know of are disabled already, or the listing would wait for each silent one.
    """
    keys = _overrides({"features.plugins": False, **_without(known)})
    done = process.run(
        [program, "mcp", "list", "--json", *keys], cwd=call.empty_folder, env=env, watch=watch
    )
    if done.status:
        raise host.failure(host.last_words(done.stderr))
    try:
        return [str(server["name"]) for server in json.loads(done.stdout)]
    except (ValueError, TypeError, KeyError):
        raise failures.unsupported("Codex", "it cannot list its MCP servers.") from None


def _without(servers: Iterable[str]) -> Json:
    # One table, because a dotted key cannot spell every name.
    return {"mcp_servers": {name: {"enabled": False} for name in servers}}


def _overrides(keys: Json) -> list[str]:
    return [word for key, value in keys.items() for word in ("-c", f"{key}={_inline(value)}")]


def _inline(value: object) -> str:
    """TOML on one line, which `tomli_w` does not write and `tomlkit` is slow to load for."""
    if isinstance(value, dict):
        return "{" + ",".join(f"{_inline(k)}={_inline(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_inline, value)) + "]"
    return json.dumps(value, ensure_ascii=False).replace("\x7f", r"\u007f")
